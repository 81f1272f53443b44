//! `hephgen audit`: one recording gets one verdict, however it is saved and whichever tool made it.

#![no_main]

use std::path::Path;
use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use hephkit_codegen::Project;
use hephkit_codegen::audit::{Audit, Report};
use hephkit_codegen::model::Catalogue;
use serde_json::{Value, json};

const PROBLEM: &str = "application/problem+json";

static CATALOGUE: LazyLock<Catalogue> =
    LazyLock::new(|| Project::new(concat!(env!("CARGO_MANIFEST_DIR"), "/..")).load().unwrap());

libfuzzer_sys::fuzz_target!(|recording: &[u8]| {
    let report = audit(recording);
    report.iter().for_each(is_consistent_and_printable);

    let Ok(text) = str::from_utf8(recording) else { return };
    // Lengths count bytes, which other line ends change, and an archive is not text.
    let counts_bytes =
        ["content-length", "chunked", "content-encoding"].iter().any(|it| text.to_lowercase().contains(it));
    if !text.starts_with(['\u{feff}', 'P']) && !text.contains('\r') && !counts_bytes {
        let as_windows_saves_it = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf_16 = Vec::from_iter(as_windows_saves_it.encode_utf16().flat_map(u16::to_le_bytes));
        assert_eq!(json!(audit(&utf_16)), json!(report));
    }
    if report.is_some() && text.starts_with("HTTP/") {
        let followed =
            audit(format!("{text}\n\nHTTP/2 599\ncontent-type: {PROBLEM}\n\n{{\"code\":\"LAST\"}}").as_bytes());
        assert!(followed.unwrap().seen.iter().any(|seen| seen.code == "LAST"), "a response passed unseen");
    }
    if let Some((_, body)) = text.split_once("\n\n") {
        curl_and_har_agree(body);
    }
});

fn audit(recording: &[u8]) -> Option<Report<'static>> {
    let mut audit = Audit::new(&CATALOGUE);
    audit.add(Path::new("recording"), recording).map_err(|failure| is_printable(&failure.to_string())).ok()?;
    Some(audit.finish())
}

fn is_consistent_and_printable(report: &Report<'_>) {
    assert!(report.failed <= report.error_responses && report.error_responses <= report.responses);
    assert_eq!(report.ok, report.diagnostics.iter().all(|fault| json!(fault)["severity"] != "error"));
    report.diagnostics.iter().for_each(|fault| is_printable(&fault.to_string()));
}

fn is_printable(text: &str) {
    assert!(!text.contains(|it: char| it.is_control() && it != '\n'), "a recording drives the terminal: {text:?}");
}

fn curl_and_har_agree(body: &str) {
    // In curl's output these could be the next response, curl's own styling or a line end, and blank is no body.
    if body.contains("HTTP/") || body.contains(['\x1b', '\r']) || body.trim().is_empty() {
        return;
    }
    // So could whatever follows a whole JSON value.
    let mut values = serde_json::Deserializer::from_str(body).into_iter::<serde::de::IgnoredAny>();
    if values.next().is_some_and(|first| first.is_ok()) && !body[values.byte_offset()..].trim_ascii().is_empty() {
        return;
    }
    let verdict = |recording: String| {
        let report = audit(recording.as_bytes()).unwrap();
        (report.responses, report.failed, report.diagnostics.len(), json!(report.seen))
    };
    let har = |content: Value| {
        let headers = json!([{"name": "content-type", "value": PROBLEM}]);
        json!({"log": {"entries": [{"response": {"status": 422, "headers": headers, "content": content}}]}})
    };
    assert_eq!(
        verdict(format!("HTTP/2 422\ncontent-type: {PROBLEM}\n\n{body}")),
        verdict(har(json!({"encoding": "base64", "text": BASE64.encode(body)})).to_string()),
    );
}
