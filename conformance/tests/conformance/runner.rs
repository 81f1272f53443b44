use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{command, run};

fn file(suite: &str, cases: &[(&str, Value, Value)]) -> String {
    let cases: Vec<_> =
        cases.iter().map(|(name, input, expect)| json!({ "name": name, "input": input, "expect": expect })).collect();
    format!("{:#}", json!({ "suite": suite, "spec": "9.9.9", "cases": cases }))
}

fn passing() -> String {
    file("hashing.jcs", &[("accent", json!({ "json": " \"é\"" }), json!({ "canonical": "\"é\"" }))])
}

fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    folder
}

/// Runs `contents` beside a file that passes.
#[track_caller]
fn assert_fails(contents: &str, message: &str) {
    let folder = folder(&[("a.json", contents.as_bytes()), ("b.json", passing().as_bytes())]);
    let (code, output) = run(&[folder.path()]);
    assert!(output.contains("a.json") && output.contains(message), "{output}");
    assert!(output.ends_with("\n1 passed, 1 failed\n"), "{output}");
    assert_eq!(code, 1);
}

#[test]
fn a_failing_case_shows_what_was_expected_and_what_happened() {
    let case = ("gold", json!({ "code": "XAU" }), json!({ "exponent": 0 }));
    let shown = "a.json: gold\n  expected {\"exponent\":0}\n  actual   {\"error\":\"HEPH-MONEY-422\"}\n";
    assert_fails(&file("money.currency", &[case]), shown);
}

#[test]
fn an_unknown_suite_or_a_file_without_cases_fails() {
    assert_fails(&file("money.divide", &[]), r#"unknown suite "money.divide""#);
    assert_fails(&file("money.parse", &[]), "no cases");
}

#[test]
fn a_case_with_bad_input_fails_even_though_it_expects_an_error() {
    let refusal = json!({ "error": "HEPH-MONEY-422" });
    assert_fails(&file("money.currency", &[("typo", json!({ "cod": "XAU" }), refusal.clone())]), "`code`");
    let one_operand = json!({ "op": "add", "a": null });
    assert_fails(&file("money.arith", &[("half", one_operand, refusal)]), "`b_text`");
}

#[test]
fn a_repeated_case_name_fails() {
    let case = || ("usd", json!({ "code": "USD" }), json!({ "exponent": 2 }));
    let (code, output) = run(&[folder(&[("a.json", file("money.currency", &[case(), case()]).as_bytes())]).path()]);
    assert!(code == 1 && output.ends_with("an earlier case has this name\n1 passed, 1 failed\n"), "{output}");
}

#[test]
fn a_file_that_is_not_vectors_fails() {
    assert_fails("{\n\"suite\": ", "line 2");
    assert_fails(r#"{"suite": "money.parse"}"#, "`cases`");
}

#[test]
fn an_unreadable_file_is_named_and_the_rest_still_runs() {
    let (code, output) = run(&[Path::new("no-such-file.json"), folder(&[("a.json", passing().as_bytes())]).path()]);
    assert!(code == 2 && output.starts_with("FAIL no-such-file.json\n  cannot be read"), "{output}");
    assert!(output.ends_with("\n1 passed, 1 failed\n"), "{output}");
}

#[test]
fn a_folder_without_cases_fails_even_beside_one_that_passes() {
    let empty = folder(&[("README.md", b"")]);
    let full = folder(&[("deep/er/a.json", passing().as_bytes())]);
    assert_eq!(run(&[full.path()]), (0, "1 passed, 0 failed\n".to_owned()));
    let (code, output) = run(&[full.path(), empty.path()]);
    assert!(code == 1 && output.ends_with("no cases\n1 passed, 1 failed\n"), "{output}");
}

#[test]
fn a_file_may_have_a_byte_order_mark_crlf_or_utf_16() {
    let text = format!("\u{feff}{}\r\n", passing().replace('\n', "\r\n"));
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = folder(&[("utf8.json", text.as_bytes()), ("utf16.JSON", &utf16), ("._utf8.json", b"\0\x05")]);
    assert_eq!(run(&[folder.path()]), (0, "2 passed, 0 failed\n".to_owned()));
}

#[test]
fn inputs_are_held_against_the_outputs_of_their_names() {
    let pairs = [("input/a.json", "[1.0]"), ("output/a.json", "[1]"), ("input/b.json", "1"), ("output/b.json", "1\n")];
    let (code, output) = run(&[folder(&pairs.map(|(name, text)| (name, text.as_bytes()))).path()]);
    assert!(code == 1 && output.contains("b.json") && output.ends_with("1 passed, 1 failed\n"), "{output}");
}

#[test]
fn inputs_and_outputs_hide_no_other_file_from_the_run() {
    let failing = file("money.divide", &[]);
    let files =
        [("input/a.json", "1.0"), ("input/.DS_Store", ""), ("output/a.json", "1"), ("more/b.json", failing.as_str())];
    let (code, output) = run(&[folder(&files.map(|(name, text)| (name, text.as_bytes()))).path()]);
    assert!(code == 1 && output.contains("money.divide") && output.ends_with("1 passed, 1 failed\n"), "{output}");
}

#[test]
fn a_closed_pipe_changes_neither_the_run_nor_its_exit_code() {
    let folder = folder(&[("a.json", file("money.parse", &[]).as_bytes())]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = command(&[folder.path()]).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), vec![]));
}

#[test]
#[cfg(target_os = "linux")]
fn a_report_that_cannot_be_written_is_exit_2() {
    let folder = folder(&[("a.json", passing().as_bytes())]);
    let output = command(&[folder.path()]).stdout(fs::File::create("/dev/full").unwrap()).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stderr).unwrap().contains("cannot write to standard output"));
}

#[test]
fn a_file_past_the_limit_is_unreadable() {
    let folder = folder(&[]);
    fs::File::create(folder.path().join("a.json")).unwrap().set_len((64 << 20) + 1).unwrap();
    let (code, output) = run(&[folder.path()]);
    assert!(code == 2 && output.contains("a.json\n  cannot be read: it is larger than 64 MiB"), "{output}");
}

#[test]
fn no_path_is_wrong_usage() {
    assert_eq!(run(&[]), (2, String::new()));
}

#[test]
fn the_file_that_the_manual_shows_passes() {
    let folder = folder(&[("example.json", manual::block("docs/reference/vectors.md", "json").as_bytes())]);
    assert_eq!(run(&[folder.path()]), (0, "2 passed, 0 failed\n".to_owned()));
}
