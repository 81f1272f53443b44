//! `audit` passes nothing that it did not read, and does not blame a service for its recorder.

use std::io::{Cursor, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::{DeflateEncoder, GzEncoder, ZlibEncoder};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::{Value, json};

use crate::project::{Project, assert_has};
use crate::publishing::audit::{PROBLEM, audit, curl, declined, declined_with, har_entry, messages};
use crate::publishing::support::{browser_script, succeed};

const TRACE: &str = "Traceback (most recent call last): KeyError";

fn har(entries: &[Value]) -> String {
    json!({"log": {"entries": entries}}).to_string()
}

fn har_with(headers: &[(&str, &str)], content: Value) -> String {
    let mut entry = har_entry("POST", 402, content);
    let all = entry["response"]["headers"].as_array_mut().unwrap();
    all.extend(headers.iter().map(|(name, value)| json!({"name": name, "value": value})));
    har(&[entry])
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap()
}

fn compressed(bytes: &[u8]) -> Vec<(&'static str, Vec<u8>)> {
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::fast());
    let mut raw = DeflateEncoder::new(Vec::new(), Compression::fast());
    // RFC 7932, 9.2: a block that is stored as it is, and an empty last one.
    let block = ((bytes.len() as u32 - 1) << 4 | 1 << 20).to_le_bytes();
    let brotli = [&block[..3], bytes, &[3]].concat();
    vec![
        ("gzip", gzip(bytes)),
        ("deflate", zlib.write_all(bytes).and_then(|()| zlib.finish()).unwrap()),
        ("deflate", raw.write_all(bytes).and_then(|()| raw.finish()).unwrap()),
        ("zstd", compress_to_vec(bytes, CompressionLevel::Fastest)),
        ("br, GZIP", gzip(&brotli)),
        ("br", brotli),
        ("identity", gzip(bytes)),
        ("deflate", bytes.to_vec()),
    ]
}

/// One body, as many recorders leave it.
fn recordings(body: &Value) -> Vec<Vec<u8>> {
    let text = body.to_string();
    let encoded = STANDARD.encode(&text);
    let wrapped = Vec::from_iter(encoded.as_bytes().chunks(76)).join(&b"\r\n"[..]);
    let with = |header: &str, printed: String| curl(402, &format!("{PROBLEM}\r\n{header}"), printed);
    let chunked = "Transfer-Encoding: chunked";
    let texts = [
        har_with(&[], json!({"text": text, "encoding": "base64"})),
        har_with(&[], json!({"text": String::from_utf8(wrapped).unwrap(), "encoding": "base64"})),
        har_with(&[], json!({"text": encoded.trim_end_matches('='), "encoding": "BASE64"})),
        har_with(&[], json!({"text": encoded, "size": text.len()})),
        with(chunked, format!("{text}Server-Timing: total;dur=3\r\n")),
        with(
            chunked,
            format!("5\r\n{}\r\n{:x}\r\n{}\r\n0\r\nX-Sum: 1\r\n\r\n", &text[..5], text.len() - 5, &text[5..]),
        ),
        with("X: y", format!("{text}402")),
        with("X: y", format!("{text}\n{{\"http_code\":402,\"time_total\":0.01}}\n")),
        with("X: y", format!("{text}\nHTTP/2 402\n")),
        with(&format!("Content-Length: {}", text.len()), format!("{text}<402 in 0.01 s>")),
    ];
    let mut all = Vec::from_iter(texts.map(String::into_bytes));
    all.push(gzip(&all[0]));
    for (coding, bytes) in compressed(text.as_bytes()) {
        let content = json!({"text": STANDARD.encode(&bytes), "encoding": "base64"});
        all.push(har_with(&[("Content-Encoding", coding)], content).into());
        all.push([with(&format!("Content-Encoding: {coding}"), String::new()).as_bytes(), &bytes, b"\n402\n"].concat());
    }
    all
}

#[test]
fn a_body_gets_one_verdict_however_it_was_recorded() {
    let acme = Project::acme();
    for (body, expected) in [(declined(), vec![]), (declined_with("detail", TRACE), vec!["holds a stack trace"])] {
        for recording in recordings(&body) {
            let (code, report) = audit(&acme, &recording);
            let found = messages(&report);
            let is_expected = found.len() == expected.len() && found.iter().zip(&expected).all(|(a, b)| a.contains(b));
            assert!(is_expected && code == found.len() as i32, "{}\n{report}", String::from_utf8_lossy(&recording));
            assert_eq!(report["seen"][0]["count"], 1);
        }
    }
}

#[test]
fn what_the_service_sent_after_its_problem_is_not_taken_for_curls() {
    let text = declined().to_string();
    let acme = Project::acme();
    let recordings = [
        curl(402, &format!("{PROBLEM}\r\nContent-Length: {}", text.len() + 4), format!("{text}oops\n402")),
        curl(402, PROBLEM, format!("{text}\n{TRACE}")),
        curl(402, PROBLEM, format!("{text}{text}")),
        curl(402, PROBLEM, format!("{text}}}")),
        har_with(&[], json!({"text": format!("{text}402")})),
        har_with(&[], json!({"text": STANDARD.encode(&text), "size": STANDARD.encode(&text).len()})),
    ];
    for recording in recordings {
        let (code, report) = audit(&acme, &recording);
        assert!(code == 1 && messages(&report)[0].contains("not a JSON object"), "{recording}\n{report}");
    }
}

#[test]
fn a_body_that_was_not_read_neither_passes_nor_is_the_services_fault() {
    let text = declined().to_string();
    let zipped = |bytes: &[u8]| {
        har_with(&[("Content-Encoding", "gzip")], json!({"text": STANDARD.encode(bytes), "encoding": "base64"}))
    };
    let announced = format!("{PROBLEM}\r\nContent-Length: {}", text.len());
    let cases = [
        (curl(402, &announced, ""), "not recorded"),
        (curl(402, &announced, "402 in 0.1 s"), "less of it"),
        (har_with(&[], json!({"size": -1})), "not recorded"),
        (har_with(&[("Content-Length", "90")], json!({"size": 0})), "not recorded"),
        (har_with(&[], json!({"size": text.len(), "text": text[..40]})), "only the start"),
        (har_with(&[], json!({"text": "ey!", "encoding": "base64"})), "marks it as base64"),
        (har_with(&[], json!({"_file": "absent.json"})), "attached file"),
        (har_with(&[], json!({"_file": Project::acme().path("spec/hephgen.yaml")})), "attached file"),
        (zipped(&gzip(text.as_bytes())[..40]), "cannot be decompressed"),
        (zipped(&gzip(&vec![b' '; (16 << 20) + 1])), "grows past 16 MiB"),
    ];
    let acme = Project::acme();
    for (recording, cause) in cases {
        let (code, report) = audit(&acme, recording);
        assert!(code == 2 && matches!(messages(&report)[..], [only] if only.contains(cause)), "{cause}: {report}");
        assert_eq!(json!([report["ok"], report["failed"], report["unread"]]), json!([false, 0, 1]));
    }
}

#[test]
fn attached_bodies_are_read_from_beside_the_har_or_from_its_archive_and_nowhere_else() {
    let acme = Project::acme();
    let leaky = declined_with("detail", TRACE).to_string();
    let attached = har_with(&[], json!({"_file": "ab12.json"}));
    acme.write("run/traffic.har", &attached);
    acme.write("run/ab12.json", &leaky);
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [("ab12.json", &leaky), ("har.har", &attached)] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    acme.write("traffic.zip", archive.finish().unwrap().into_inner());
    assert_has(&acme.run("audit run/traffic.har traffic.zip", 1), &["2 at fault", "stack trace"]);

    acme.write("other/traffic.har", har_with(&[], json!({"_file": "../run/ab12.json"})));
    assert_has(&acme.run("audit other/traffic.har", 2), &["not a file in the HAR's folder"]);
}

#[test]
#[ignore = "needs .ci/setup/client-tools"]
fn what_playwright_and_curl_really_record_is_read() {
    let acme = Project::acme();
    succeed(browser_script("record.mjs").arg(declined().to_string()).current_dir(acme.path("")));
    let printed = acme.run("audit --path /pay embed.har attach.har attach.zip curl.txt", 0);
    assert_has(&printed, &["6  ACME-CARD-402"]);
}

#[test]
fn a_filter_leaves_out_other_hosts_and_paths() {
    let at = |url: &str, body: String| {
        let mut entry = har_entry("GET", 402, json!({"text": body}));
        entry["request"]["url"] = url.into();
        entry
    };
    let acme = Project::acme();
    let entries = [
        at("https://API.acme.example:8443/v1/pay", declined().to_string()),
        at("https://api.acme.example/v10", "No".to_owned()),
        at("https://api.acme.example@ads.example/v1?to=api.acme.example", "No".to_owned()),
    ];
    acme.write("all.har", har(&entries));
    assert_has(&acme.run("audit all.har --host api.acme.example --path /v1/", 0), &["the filter left out 2"]);
    assert_has(&acme.run("audit all.har --host *.acme.example", 1), &["1 at fault"]);
    assert_has(&acme.run("audit all.har --host acme.example", 2), &["no request"]);

    acme.write("curl.txt", curl(402, PROBLEM, "No"));
    assert_has(&acme.run("audit curl.txt --path /v1", 1), &["every response is checked"]);
}
