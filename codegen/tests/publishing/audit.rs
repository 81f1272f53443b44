use base64::Engine;
use manual::Session;
use serde_json::{Value, json};

use crate::project::{Project, outcome};

pub const PROBLEM: &str = "application/problem+json";

pub fn declined() -> Value {
    json!({
        "type": "https://acme.example/errors/ACME-CARD-402",
        "title": "Card declined",
        "status": 402,
        "detail": "The card's issuer declined the payment.",
        "code": "ACME-CARD-402",
        "trace_id": "4bf92f3577b34da6a3ce929d0e0e4736",
    })
}

pub fn declined_with(name: &str, value: impl Into<Value>) -> Value {
    let mut body = declined();
    body[name] = value.into();
    body
}

fn as_code(code: &str, title: &str) -> Value {
    let mut body = declined_with("code", code);
    (body["type"], body["title"]) = (format!("https://acme.example/errors/{code}").into(), title.into());
    body
}

pub fn curl(status: u16, media_type: &str, body: impl ToString) -> String {
    format!("HTTP/2 {status} \r\ncontent-type: {media_type}\r\n\r\n{}", body.to_string())
}

pub fn har_entry(method: &str, status: i32, content: Value) -> Value {
    json!({
        "request": {"method": method, "url": "https://user:hunter2@api.acme.example/v1/pay?token=hunter2"},
        "response": {"status": status, "headers": [{"name": "Content-Type", "value": PROBLEM}], "content": content},
    })
}

/// The exit code and the JSON report.
pub fn audit(acme: &Project, recording: impl AsRef<[u8]>) -> (i32, Value) {
    acme.write("recording", recording);
    let (code, printed) = outcome(&mut acme.command("--format json audit recording"));
    (code, serde_json::from_str(&printed).unwrap_or_else(|_| panic!("{printed}")))
}

pub fn messages(report: &Value) -> Vec<&str> {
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
        "Error: no\n    at pay (https://deno.example/pay.ts:10:5)",
        "Error: no at file:///app/pay.mjs:3",
    ];
    let recording = traces.map(|trace| curl(402, PROBLEM, declined_with("detail", trace))).concat();
    let (_, report) = audit(&Project::acme(), recording);
    assert_eq!(messages(&report), ["`detail` holds a stack trace (1.7)"; 10]);
}

#[test]
fn ordinary_details_pass() {
    let details = [
        "Select a card from your wallet, at least one (see /v1/cards).",
        "Try again at 12:30:00, or write to help.acme.example:8443.",
        "Line 3 of the file \"march.csv\" has no amount; update it or delete from /home/feed.",
        "The bank said HTTP/1.1 502 Bad Gateway",
        "We could not reach https://shop.rs:8443/hook or api.shop.com.py:443.",
        "See https://acme.example/sdk/pay.js:10 and https://acme.example/go?to=/home/a.html",
    ];
    let responses =
        details.map(|detail| curl(402, "Application/Problem+JSON; charset=utf-8", declined_with("detail", detail)));
    let (code, report) = audit(&Project::acme(), responses.join("\n"));
    assert_eq!((code, messages(&report), &report["error_responses"]), (0, vec![], &json!(6)));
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
fn a_retired_code_only_warns() {
    let (code, report) = audit(&Project::acme(), curl(402, PROBLEM, as_code("ACME-PAY-410", "Payment declined")));
    assert_eq!((code, messages(&report)), (0, vec!["ACME-PAY-410 was retired in 1.0.0"]));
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
    assert!(acme.follow(Session::of("docs/catalogue/audit.md")).contains("2  ACME-CARD-402"));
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

/// An API that does not send RFC 9457, with one code of each kind.
fn live_api() -> Project {
    let settings = "prefix: ACME\ntype_base: 'urn:acme:'\nversion: 1.0.0\ncode_pattern: '[a-z_0-9]+'\n\
                    body: {media_type: application/json, code: /error/code, detail: /error/message}\n";
    let errors = "\
- {code: 21211, title: Bad number}
- {code: slow_down, status: [429, 503], title: Slow down, aliases: [too_fast], headers: [Retry-After]}
- {code: old, title: Old, retired: 1.0.0}
- code: declined
  status: 402
  title: Declined
  members:
    - {name: tries, type: integer, description: D}
    - {name: reason, values: [lost, stolen], description: D}
    - {name: until, type: date, description: D}
    - {name: at, type: timestamp, description: D}
    - {name: id, type: uuid, description: D}
    - {name: more, type: uri, description: D}
    - name: lines
      description: D
      list: {members: [{name: price, type: money, required: true, description: D}]}
";
    Project::empty().with("spec/hephgen.yaml", settings).with("spec/errors.yaml", errors)
}

fn enveloped(status: u16, mut error: Value) -> String {
    error["message"] = "No.".into();
    curl(status, "application/json", json!({"error": error}))
}

#[test]
fn a_body_of_another_shape_is_held_to_its_own_catalogue() {
    let waiting = |status, code| enveloped(status, json!({"code": code})).replacen("\r\n", "\r\nretry-after: 3\r\n", 1);
    let cases = [
        (enveloped(400, json!({"code": 21211})), 0, ""),
        (enveloped(500, json!({"code": 21211})), 0, ""),
        (waiting(503, "slow_down"), 0, ""),
        (waiting(429, "too_fast"), 0, "too_fast is an earlier code of slow_down"),
        (waiting(400, "slow_down"), 1, "slow_down is 429 or 503"),
        (enveloped(429, json!({"code": "slow_down"})), 1, "no `Retry-After` header"),
        (enveloped(400, json!({"code": "21211"})), 1, "registered as a number"),
        (enveloped(400, json!({"code": 21212})), 1, "the code 21212 is not registered"),
        (enveloped(400, json!({})), 1, "lacks `error.code`"),
        (enveloped(400, json!({"code": 21211})).replace("{\"code", "{\"code\":1,\"code"), 1, "is repeated"),
        (enveloped(400, json!({"code": 21211})).replace("No.", "panicked at a.rs:1"), 1, "`message` holds a stack"),
        (enveloped(400, json!({"code": 21211})).replace("application/json", PROBLEM), 1, "the media type"),
    ];
    let api = live_api();
    for (recording, exit_code, expected) in cases {
        let (code, report) = audit(&api, &recording);
        let found = messages(&report);
        let is_expected = found.len() == usize::from(!expected.is_empty()) && found.concat().contains(expected);
        assert!(code == exit_code && is_expected, "{recording}\n{report}");
    }
}

#[test]
fn members_are_held_to_their_types_at_any_depth() {
    let price = |amount: Value| json!([{"price": {"amount": "1", "currency": "USD"}}, {"price": amount}]);
    let cases = [
        ("tries", json!(30.0), json!(30.5)),
        ("reason", json!("lost"), json!("Lost")),
        ("until", json!("2028-02-29"), json!("2027-02-29")),
        ("at", json!("2027-01-02T03:04:05.678+01:00"), json!("2027-01-02T03:04:05")),
        ("id", json!("123e4567-e89b-12d3-a456-426614174000"), json!("123e4567")),
        ("more", json!("urn:acme:a%20b"), json!("see the docs")),
        ("lines", price(json!({"amount": "-5", "currency": "EUR"})), price(json!({"amount": "05", "currency": "EUR"}))),
        ("lines", json!([]), json!([{}])),
    ];
    let api = live_api();
    for (name, right, wrong) in cases {
        let recording = [right, wrong].map(|value| enveloped(402, json!({"code": "declined", name: value})));
        let (_, report) = audit(&api, recording.join("\n"));
        assert!(matches!(messages(&report)[..], [only] if only.contains(&format!("`{name}"))), "{report}");
        assert!(report["diagnostics"][0]["line"].as_u64() > Some(4), "{report}");
    }
}

#[test]
fn live_codes_that_no_response_had_are_listed() {
    let api = live_api();
    let (_, report) = audit(&api, enveloped(400, json!({"code": 21211})));
    assert_eq!(report["never_seen"], json!(["slow_down", "declined"]));
    assert!(api.run("audit recording", 0).contains("Codes never seen:\n  slow_down  declined\n"));
}
