use base64::Engine;
use manual::Session;
use serde_json::{Value, json};

use crate::project::{Project, outcome};

const PROBLEM: &str = "application/problem+json";

fn declined() -> Value {
    json!({
        "type": "https://acme.example/errors/ACME-CARD-402",
        "title": "Card declined",
        "status": 402,
        "detail": "The card's issuer declined the payment.",
        "code": "ACME-CARD-402",
        "trace_id": "4bf92f3577b34da6a3ce929d0e0e4736",
    })
}

fn declined_with(name: &str, value: impl Into<Value>) -> Value {
    let mut body = declined();
    body[name] = value.into();
    body
}

fn as_code(code: &str, title: &str) -> Value {
    let mut body = declined_with("code", code);
    (body["type"], body["title"]) = (format!("https://acme.example/errors/{code}").into(), title.into());
    body
}

fn curl(status: u16, media_type: &str, body: impl ToString) -> String {
    format!("HTTP/2 {status} \r\ncontent-type: {media_type}\r\n\r\n{}", body.to_string())
}

fn har_entry(method: &str, status: i32, content: Value) -> Value {
    json!({
        "request": {"method": method, "url": "https://user:hunter2@api.acme.example/v1/pay?token=hunter2"},
        "response": {"status": status, "headers": [{"name": "Content-Type", "value": PROBLEM}], "content": content},
    })
}

/// The exit code and the JSON report.
fn audit(acme: &Project, recording: impl AsRef<[u8]>) -> (i32, Value) {
    acme.write("recording", recording);
    let (code, printed) = outcome(&mut acme.command("--format json audit recording"));
    (code, serde_json::from_str(&printed).unwrap_or_else(|_| panic!("{printed}")))
}

fn messages(report: &Value) -> Vec<&str> {
    report["diagnostics"].as_array().unwrap().iter().map(|fault| fault["message"].as_str().unwrap()).collect()
}

#[test]
fn each_breach_of_section_1_is_reported_once() {
    let with = |name, value: Value| curl(402, PROBLEM, declined_with(name, value));
    let without_detail = declined().to_string().replace("\"detail\"", "\"message\"");
    let repeated = declined().to_string().replace('{', "{\"status\":402,");
    let mut mistyped = as_code("ACME-PAY-402", "Insufficient funds");
    let lacking = curl(402, PROBLEM, &mistyped);
    mistyped["balance"] = "30".into();
    let cases = [
        (curl(402, "application/json", declined()), "the media type is \"application/json\""),
        (format!("HTTP/1.1 402 Payment Required\r\n\r\n{}", declined()), "no `Content-Type`"),
        (curl(400, PROBLEM, declined()), "the status line says 400"),
        (curl(200, PROBLEM, declined()), "the status line says 200"),
        (curl(402, &format!("{PROBLEM}\r\nno header"), declined()), "not a JSON object"),
        (curl(402, PROBLEM, "[]"), "not a JSON object"),
        (curl(402, PROBLEM, "[".repeat(100_000)), "not a JSON object"),
        (format!("HTTP/2 402\ncontent-type: {PROBLEM}\ncontent-length: 0\n\n"), "the body is empty"),
        (curl(402, PROBLEM, without_detail), "lacks `detail`"),
        (curl(402, PROBLEM, repeated), "\"status\" is repeated"),
        (with("code", json!("ACME-CARD-403")), "is not registered"),
        (with("code", json!(402)), "not text"),
        (with("type", json!("about:blank")), "`type` is \"about:blank\""),
        (with("title", json!("Declined")), "`title` is \"Declined\""),
        (with("status", json!("402")), "`status` is \"402\""),
        (with("trace_id", json!("0".repeat(32))), "not a W3C trace id"),
        (with("trace_id", json!("A".repeat(32))), "not a W3C trace id"),
        (with("trace_id", Value::Null), "not a W3C trace id"),
        (with("detail", json!(" ")), "`detail` is blank"),
        (with("detail", json!("No. never retry a refusal\nwithout the cardholder's consent")), "guidance"),
        (with("hint", json!("The acquirer passed on a refusal.")), "`hint` quotes the code's guidance"),
        (with("detail", json!("SELECT id FROM cards WHERE id = 7")), "holds SQL"),
        (with("detail", json!("cannot open /etc/acme/keys.pem")), "holds a file path"),
        (lacking, "lacks `balance`"),
        (curl(402, PROBLEM, mistyped), "`balance` is not of the type"),
    ];
    let acme = Project::acme();
    for (recording, expected) in cases {
        let (code, report) = audit(&acme, &recording);
        assert!(
            code == 1 && matches!(messages(&report)[..], [only] if only.contains(expected)),
            "{expected}: {report}"
        );
    }
}

#[test]
fn stack_traces_of_every_common_language_are_found() {
    let traces = [
        "Traceback (most recent call last):\n  File \"app.py\", line 3, in pay",
        "java.lang.NullPointerException\n\tat com.acme.Pay.run(Pay.java:17)",
        "System.Exception: no\n   at Acme.Pay.Run()",
        "TypeError: x is undefined\n    at pay (/app/pay.js:10:5)",
        "goroutine 1 [running]:\nmain.pay()",
        "thread 'main' panicked at src/main.rs:2:5",
        "app/pay.rb:4:in 'run'",
        "#0 /www/pay.php(12): run()",
    ];
    let recording = traces.map(|trace| curl(402, PROBLEM, declined_with("detail", trace))).concat();
    let (_, report) = audit(&Project::acme(), recording);
    assert_eq!(messages(&report), ["`detail` holds a stack trace (1.7)"; 8]);
}

#[test]
fn ordinary_details_pass() {
    let details = [
        "Select a card from your wallet, at least one (see /v1/cards).",
        "Try again at 12:30:00, or write to help.acme.example:8443.",
        "Line 3 of the file \"march.csv\" has no amount; update it or delete from /home/feed.",
        "The bank said HTTP/1.1 502 Bad Gateway",
    ];
    let responses =
        details.map(|detail| curl(402, "Application/Problem+JSON; charset=utf-8", declined_with("detail", detail)));
    let (code, report) = audit(&Project::acme(), responses.join("\n"));
    assert_eq!((code, messages(&report), &report["error_responses"]), (0, vec![], &json!(4)));
}

#[test]
fn a_recording_reads_the_same_however_it_was_saved() {
    let body = format!("{:#}", declined_with("detail", "Refusé."));
    let recording = [
        "  % Total    % Received\nHTTP/1.1 200 Connection established\r\n\r\nHTTP/1.1 100 Continue\r\n\r\n",
        "HTTP/1.1 302 Found\r\nLocation: /pay\r\nContent-Length: 40\r\n\r\n",
        &format!("HTTP/1.1 402 Payment Required\r\nContent-Type: {PROBLEM}\r\nContent-Length: {}\r\n\r\n", body.len()),
        &body,
        "\n$ curl -i https://api.acme.example/again\n",
        &curl(402, PROBLEM, declined()),
        &curl(200, "text/plain", "fine"),
    ]
    .concat();
    let utf16: Vec<u8> = format!("\u{feff}{recording}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = recording.replace("\r\n", "\n").replace('\n', "\r\n").into_bytes();
    let styled = recording.replace("Content-Type", "\x1b[1mContent-Type\x1b[0m").into_bytes();
    let acme = Project::acme();
    for saved in [styled, recording.clone().into(), recording.replace('\r', "").into(), windows, utf16] {
        let (code, report) = audit(&acme, saved);
        assert_eq!((code, &report["responses"], &report["seen"][0]["count"]), (0, &json!(6), &json!(2)), "{report}");
    }
}

#[test]
fn a_retired_code_and_a_missing_body_only_warn() {
    let head_only = format!("HTTP/1.1 402 Payment Required\r\nContent-Type: {PROBLEM}\r\nContent-Length: 90\r\n\r\n");
    let recording = head_only + &curl(402, PROBLEM, as_code("ACME-PAY-410", "Payment declined"));
    let (code, report) = audit(&Project::acme(), recording);
    let expected = vec!["the body was not recorded, so it was not checked", "ACME-PAY-410 was retired in 1.0.0"];
    assert_eq!((code, messages(&report)), (0, expected));
}

#[test]
fn a_har_is_read_without_showing_its_secrets() {
    let encoded = base64::engine::general_purpose::STANDARD.encode(declined().to_string());
    let entries = [
        har_entry("POST", 402, json!({"text": encoded, "encoding": "base64"})),
        har_entry("GET", 0, json!({})),
        har_entry("HEAD", 402, json!({"size": 0})),
        har_entry("POST", 402, json!({"text": declined_with("title", "No").to_string()})),
    ];
    let (code, report) = audit(&Project::acme(), format!("\u{feff}{}", json!({"log": {"entries": entries}})));
    let expected = "entry 4, POST /v1/pay: `title` is \"No\", not that of ACME-CARD-402 (1.5)";
    assert_eq!((code, messages(&report), &report["seen"][0]["count"]), (1, vec![expected], &json!(2)));
    assert!(!report.to_string().contains("hunter2"));
}

#[test]
fn the_report_points_at_the_line_then_lists_the_codes() {
    let acme = Project::acme();
    let unregistered = declined_with("code", "ACME-CRAD-402\u{1b}");
    acme.write("two.txt", curl(402, PROBLEM, declined()) + "\n" + &curl(402, PROBLEM, format!("{unregistered:#}")));
    let (code, printed) = outcome(acme.command("audit -").stdin(std::fs::File::open(acme.path("two.txt")).unwrap()));
    assert_eq!(code, 1);
    for expected in ["<stdin>:9:3", "did you mean `ACME-CARD-402`?", "1  ACME-CARD-402  ", "(not registered)"] {
        assert!(printed.contains(expected) && !printed.contains('\u{1b}'), "{expected}: {printed}");
    }
}

#[test]
fn a_recording_cannot_drive_the_terminal() {
    let acme = Project::acme();
    let body = declined_with("title", "\u{9b}2J");
    let entry = har_entry("\u{1b}[2J", 402, json!({"text": body.to_string()}));
    acme.write("curl", curl(402, PROBLEM, &body));
    acme.write("har", json!({"log": {"entries": [entry]}}).to_string());
    for format in ["human", "github"] {
        let printed = acme.run(&format!("--format {format} audit curl har"), 1);
        assert!(!printed.contains(['\u{1b}', '\u{9b}']), "{printed:?}");
    }
}

#[test]
fn what_is_no_recording_is_unusable_rather_than_clean() {
    let acme = Project::acme();
    let bare_body = declined().to_string();
    for (content, cause) in [("", "no HTTP response"), (&bare_body, "not a HAR"), ("{\"log\":", "line 1 column")] {
        let (code, report) = audit(&acme, content);
        assert!(code == 2 && messages(&report)[0].contains(cause), "{report}");
    }
    acme.run("audit absent.har", 2);
}

#[test]
fn the_documented_commands_run() {
    let acme = Project::acme();
    acme.write("responses.txt", curl(402, PROBLEM, declined()));
    let entry = har_entry("POST", 402, json!({"text": declined().to_string()}));
    acme.write("traffic.har", json!({"log": {"entries": [entry]}}).to_string());
    assert!(acme.follow(Session::of("docs/audit.md")).contains("2  ACME-CARD-402"));
}

#[test]
fn half_a_surrogate_pair_or_a_numeric_header_does_not_spoil_a_har() {
    let mut script = har_entry("GET", 200, json!({"text": "cut off at HALF"}));
    script["response"]["headers"] = json!([{"name": "Content-Length", "value": 12}]);
    let problem = har_entry("POST", 402, json!({"text": declined().to_string()}));
    let har = json!({"log": {"entries": [script, problem]}}).to_string().replace("HALF", "\\ud83d");
    let (code, report) = audit(&Project::acme(), har);
    assert_eq!((code, &report["responses"], &report["seen"][0]["count"]), (0, &json!(2), &json!(1)));
}
