//! `hos validate` and `hos conformance producer`, run as a user runs them.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

const EVENT: &str = include_str!("../../../generated/examples/events/stay.checked_in.json");

/// A folder with the manifest of the docs page, an event, and a stream of it.
struct Folder(TempDir);

struct Run {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Run {
    fn json(&self) -> Value {
        self.stdout.parse().unwrap()
    }
}

fn line() -> String {
    format!("{}\n", EVENT.parse::<Value>().unwrap())
}

impl Folder {
    fn new() -> Self {
        let manifest = manual::block("docs/hos/manifests.md", "json");
        Self(TempDir::new().unwrap())
            .with("manifest.json", manifest)
            .with("event.json", EVENT)
            .with("events.jsonl", line())
    }

    fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::write(self.0.path().join(name), content).unwrap();
        self
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hos"));
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, arguments: &str) -> Run {
        self.pipe(arguments, "")
    }

    fn pipe(&self, arguments: &str, input: &str) -> Run {
        let mut child = self.command(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

#[test]
fn the_commands_on_the_docs_page_print_what_it_shows() {
    let bad = EVENT.replace(r#""unit_id": "unit_1""#, r#""unit_id": "Room 1""#);
    let folder = Folder::new().with("bad.json", bad).with("events.jsonl", line().repeat(2)).with("again.jsonl", line());
    manual::Session::of("docs/hos/validate.md").follow(&folder.0, env!("CARGO_BIN_EXE_hos"));
}

#[test]
fn json_has_one_result_for_each_file() {
    let folder = Folder::new()
        .with("mixed.NDJSON", format!("{}\n[]\n", line()))
        .with("empty.jsonl", "")
        .with("note.txt", "hello");
    let run = folder.run("validate --json event.json mixed.NDJSON empty.jsonl manifest.json note.txt");
    let mut report = run.json();
    for message in ["/results/1/issues/0/message", "/results/4/errors/0/message"] {
        assert!(report.pointer_mut(message).unwrap().take().is_string());
    }
    let results = json!([
        {"file": "event.json", "name": "stay.checked_in", "valid": true, "kind": "event", "errors": []},
        {"file": "mixed.NDJSON", "kind": "stream", "valid": false, "events": 1,
         "issues": [{"severity": "error", "line": 3, "path": "", "message": null}]},
        {"file": "empty.jsonl", "kind": "stream", "valid": true, "events": 0, "issues": []},
        {"file": "manifest.json", "name": "urn:hos:example", "valid": true, "kind": "manifest", "errors": []},
        {"file": "note.txt", "valid": false, "kind": null, "errors": [{"path": "", "message": null}]},
    ]);
    assert_eq!((run.code, report), (1, json!({"valid": false, "results": results})));
}

#[test]
fn standard_input_is_a_document_if_it_is_one_value_and_else_a_stream() {
    let result = |input: &str| Folder::new().pipe("validate --json -", input).json()["results"][0].clone();
    assert_eq!((&result(EVENT)["kind"], &result(EVENT)["file"]), (&json!("event"), &json!("<stdin>")));
    assert_eq!(result(&line().repeat(2))["kind"], "stream");
    let long = String::from_iter((0..3000).map(|number| line().replace("event_1", &format!("e{number}"))));
    assert_eq!(
        result(&long),
        json!({"file": "<stdin>", "kind": "stream", "valid": true, "events": 3000, "issues": []})
    );
}

#[test]
fn a_document_that_was_meant_as_a_stream_gets_a_hint() {
    let folder = Folder::new().with("two.json", line().repeat(2));
    for (arguments, code, hint) in [
        ("validate two.json", 1, "hos: two.json holds several documents; to check it as a stream, name it .jsonl\n"),
        (
            "validate -m manifest.json event.json",
            0,
            "hos: event.json was not checked against the manifests, which apply only to streams\n",
        ),
        ("validate -m manifest.json manifest.json events.jsonl", 0, ""),
    ] {
        let run = folder.run(arguments);
        assert_eq!((run.code, run.stderr.as_str()), (code, hint));
    }
}

#[test]
fn an_indented_event_in_a_stream_is_told_to_keep_to_one_line() {
    let folder = Folder::new().with("indented.jsonl", EVENT);
    for command in ["validate", "replay", "ingest --store memory:"] {
        let Run { code, stdout, stderr } = folder.run(&format!("{command} -m manifest.json indented.jsonl"));
        let text = stdout + &stderr;
        assert!(code == 1 && text.contains("one whole event on each line") && !text.contains("line 1"), "{text}");
    }
}

#[test]
fn an_unreadable_file_exits_2_after_the_others_are_reported() {
    let run = Folder::new().run("validate --json missing.json . event.json");
    assert_eq!((run.code, &run.json()["results"][0]["valid"], &run.json()["valid"]), (2, &json!(true), &json!(false)));
    assert!(run.stderr.contains("cannot read missing.json") && run.stderr.contains("cannot read ."), "{}", run.stderr);
}

#[test]
fn a_manifest_that_is_not_json_exits_2_at_once_and_an_invalid_one_exits_1() {
    let folder = Folder::new().with("broken.json", "{").with("bare.json", r#"{"hosmanifestversion": "0.1"}"#);
    for arguments in
        ["validate -m broken.json event.json", "conformance producer --manifest broken.json --stream events.jsonl"]
    {
        let run = folder.run(arguments);
        assert_eq!((run.code, run.stdout.as_str()), (2, ""));
        assert!(run.stderr.contains("broken.json is not JSON"), "{}", run.stderr);
    }
    assert_eq!(folder.run("validate -m bare.json events.jsonl").code, 1);
    assert_eq!(folder.run("validate -m bare.json event.json").code, 0);
    assert_eq!(folder.run("conformance producer --manifest bare.json --stream events.jsonl").code, 1);
}

#[test]
fn a_byte_order_mark_or_utf_16_changes_nothing() {
    let utf16 = |text: &str| Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    let expected = Folder::new().run("validate event.json events.jsonl").stdout;
    let marked = Folder::new()
        .with("event.json", format!("\u{feff}{EVENT}"))
        .with("events.jsonl", format!("\u{feff}{}", line()));
    let wide =
        Folder::new().with("event.json", utf16(EVENT)).with("events.jsonl", utf16(&line().replace('\n', "\r\n")));
    for folder in [marked, wide] {
        assert_eq!(folder.run("validate event.json events.jsonl").stdout, expected);
    }
}

#[test]
fn bytes_that_are_not_utf_8_are_refused_not_replaced() {
    let (before, after) = EVENT.split_once("event_1").unwrap();
    let folder = Folder::new()
        .with("event.json", ["\u{feff}".as_bytes(), before.as_bytes(), b"caf\xE9", after.as_bytes()].concat());
    assert_eq!(folder.run("validate event.json").code, 1);
}

#[test]
fn a_document_cannot_drive_the_terminal() {
    let run =
        Folder::new().with("event.json", EVENT.replace("\"unit_id\"", r#""\u001b[2J\n""#)).run("validate event.json");
    assert!(run.stdout.contains(r"/data/\u{1b}[2J\n:"), "{}", run.stdout);
}

#[test]
fn a_closed_pipe_leaves_the_exit_code_true() {
    let folder = Folder::new().with("events.jsonl", "nonsense\n".repeat(5000));
    let mut child = folder.command("validate events.jsonl").spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), vec![]));
}

#[test]
fn wrong_usage_exits_2_and_the_version_names_the_standard() {
    let folder = Folder::new();
    for arguments in ["", "frobnicate", "validate", "conformance", "conformance producer --manifest manifest.json"] {
        assert_eq!(folder.run(arguments).code, 2, "{arguments}");
    }
    assert!(folder.run("-v").stdout.ends_with(" (HOS 0.1.0-draft.2)\n"));
}

#[test]
#[ignore = "needs util-linux's script, for a terminal"]
fn a_long_stream_shows_progress_on_a_terminal_only() {
    let folder = Folder::new().with("events.jsonl", line().repeat(8000));
    assert_eq!(folder.run("validate events.jsonl").stderr, "");

    let mut script = Command::new("script");
    script.args(["-qec", r#"stty cols 80 rows 24; "$HOS" validate events.jsonl"#, "/dev/null"]).current_dir(&folder.0);
    let screen = script
        .env("HOS", env!("CARGO_BIN_EXE_hos"))
        .env("TERM", "xterm")
        .env_remove("NO_COLOR")
        .output()
        .unwrap()
        .stdout;
    let screen = String::from_utf8(screen).unwrap();
    assert!(screen.contains(" left") && screen.trim_end().ends_with("8000 events, 7999 repeats"), "{screen}");
}
