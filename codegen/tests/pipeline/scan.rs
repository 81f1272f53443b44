//! `scan`, on small trees of source in several languages.

use manual::Session;
use serde_json::Value;

use crate::pipeline::support::{Project, SETTINGS, assert_has, entry, expect, hephgen};

/// ACME-PAY-402 and ACME-CARD-402, and ACME-OLD-402, which the first replaces.
fn acme() -> Project {
    let retired = entry("ACME-OLD-402") + "  retired: 1.0.0\n  replaced_by: ACME-PAY-402\n";
    Project::new().with("spec/errors.yaml", entry("ACME-PAY-402") + &entry("ACME-CARD-402") + &retired)
}

fn with_pattern(pattern: &str, entries: &str) -> Project {
    Project::new().with_settings(&format!("code_pattern: '{pattern}'")).with("spec/errors.yaml", entries)
}

/// Each finding outside the registry, as `file:line:column message | help`.
#[track_caller]
fn findings(project: &Project, exit_code: i32) -> Vec<String> {
    let report: Value = serde_json::from_str(&project.run("scan --format json", exit_code)).unwrap();
    let describe = |fault: &Value| {
        let text = |key: &str| fault[key].as_str().unwrap();
        format!("{}:{}:{} {} | {}", text("file"), fault["line"], fault["column"], text("message"), text("help"))
    };
    report["diagnostics"].as_array().unwrap().iter().map(describe).filter(|it| !it.starts_with("spec/")).collect()
}

#[test]
fn unknown_codes_fail_and_retired_and_unused_ones_warn() {
    let project = acme().with("app/pay.rb", "raise Problem, 'ACME-PAY-402'\n\nfail \"é\", \"ACME-OLD-402\"\n");
    let expected = [
        "`ACME-CARD-402` is unused",
        "app/pay.rb:3:12",
        "use `ACME-PAY-402`",
        "1 file: 0 unknown, 1 retired, 1 unused",
    ];
    assert_has(&project.run("scan", 0), &expected);
    assert_has(&project.run("scan --strict", 1), &["error: `ACME-OLD-402` was retired in 1.0.0"]);

    project.write("app/card.sql", "-- See https://acme.example/errors/ACME-CRAD-402.\n");
    let expected = "app/card.sql:1:36 `ACME-CRAD-402` is not a registered code | did you mean `ACME-CARD-402`?";
    assert_eq!(findings(&project, 1)[1], expected);
    assert_has(
        &project.run("scan --format github", 1),
        &["::error file=app/card.sql,line=1,col=36::", "::warning file=app/pay.rb"],
    );
    expect(&mut hephgen(&project.path("app"), "scan pay.rb"), 0);
    assert_has(&project.run("scan absent", 2), &["cannot read absent"]);
}

#[test]
fn every_generated_language_is_read_by_its_names() {
    for (file, stem, [pay, card, old, slip]) in [
        ("main.rs", "ErrorCode::", ["Pay402", "Card402", "Old402", "Pay403"]),
        ("main.tsx", "ErrorCode.", ["Pay402", "Card402", "Old402", "Pay403"]),
        ("main.py", "ErrorCode.", ["PAY_402", "CARD_402", "OLD_402", "PAY_403"]),
        ("main.go", "Code", ["Pay402", "Card402", "Old402", "Pay403"]),
    ] {
        let project = acme().with(file, format!("a({stem}{pay}, {stem}{card})\n"));
        project.run("scan --strict", 0);
        project.write(file, format!("a({stem}{old})\n"));
        assert_has(&findings(&project, 0)[0], &["was retired", &format!("`{stem}{pay}` here")]);
        project.write(file, format!("a({stem}{slip})\n"));
        assert_has(&findings(&project, 1)[0], &[&format!("did you mean `{stem}{pay}`?")]);
    }
}

#[test]
fn a_teams_own_target_is_read_too() {
    let manifest = "files: []\nextensions: [kt]\nreferences: ['Codes.{{ error.constant }}']\n";
    let project = acme().with("spec/targets/kotlin/target.yaml", manifest);
    project.write("Main.kt", "f(Codes.PAY_402, Codes.CARD_402, Codes.CARD_499)");
    assert_has(&project.run("scan", 1), &["`Codes.CARD_499` is not", "0 unused"]);
}

#[test]
fn other_libraries_names_and_the_generated_codes_other_items_are_not_unknown() {
    let project = acme()
        .with("json.rs", "use serde_json::error::ErrorCode;\nfn f() { g(ErrorCode::EofWhileParsing, ErrorCode::Io) }")
        .with("own.ts", "enum ErrorCode { Http404 }\nf(ErrorCode.Http404)")
        .with("kit.rs", "use hephkit::ErrorCode;\nconst C: ErrorCode = ErrorCode::Val422;")
        .with("text.go", "var a, b = charmap.CodePage437, ast.CodeBlock")
        .with("all.rs", "use acme_generated::ErrorCode::{self, *};\nuse acme_generated::ErrorCode::*;\nfn f() { g(ErrorCode::ALL, ErrorCode::from_str, Pay402, Card402) }")
        .with("notes.txt", "XACME-NEW-402 ACME-NEW-4021 ACME-NEW-{n} OTHER-NEW-402\nACME-FAKE-400 hephgen:ignore\n");
    assert_has(&project.run("scan --strict", 0), &["6 files: 0 unknown, 0 retired, 0 unused"]);

    project.append("all.rs", "\nconst C: ErrorCode = ErrorCode::Whatever;");
    assert_has(&findings(&project, 1)[0], &["all.rs:4:22 `ErrorCode::Whatever` is not"]);
}

#[test]
fn ignored_files_the_registries_and_our_output_are_not_source() {
    let project = acme()
        .with(".gitignore", "build/\n")
        .with("build/app.js", "'ACME-NEW-402'")
        .with("logo.png", "\0ACME-NEW-402")
        .with("other/spec/hephgen.yaml", SETTINGS)
        .with("other/spec/errors.yaml", entry("ACME-NEW-402"))
        .with("spec/pay_spec.rb", "'ACME-PAY-402'");
    for command in ["release 1.0.0", "site --out public"] {
        project.run(command, 0);
    }
    project.write("vendor/errors.ts", project.read("generated/typescript/errors.ts"));
    assert_has(&project.run("scan", 0), &["1 file: 0 unknown, 0 retired, 1 unused"]);
    assert_has(&project.run("scan generated/vectors spec spec/pay_spec.rb", 0), &["1 file:"]);
}

#[test]
fn a_bare_number_or_word_is_never_unknown() {
    let entries = "- {code: 404, title: A}\n- {code: 21211, title: B}\n- {code: 50000, title: C, retired: 1.0.0}\n";
    let project = with_pattern("[0-9]{3,5}", entries).with("sms.js", "sleep(50000); f(12345, 121211, 404)\n");
    assert_has(&project.run("scan", 0), &["`21211` is unused", "0 unknown, 0 retired, 1 unused"]);
    project.write("sms.js", "if (error.code === 50000) throw ErrorCode.E21299;\n");
    assert_has(&project.run("scan", 1), &["`50000` was retired", "`ErrorCode.E21299` is not"]);

    let project = with_pattern("[a-z_]+", "- {code: card_declined, title: A, aliases: [declined_card]}\n");
    project.write("pay.py", "some_name = 'declined_card' or 'card_decline'\n");
    project.run("scan --strict", 0);
}

#[test]
fn text_that_fits_a_pattern_with_a_fixed_prefix_is_unknown() {
    let entries =
        "- {code: 'urn:acme:input', title: A}\n- {code: 'urn:acme:input:missing', title: B}\n- {code: PAY_1, title: C}";
    let project = with_pattern("urn:acme:[a-z:]+|(PAY|SHIP)_[0-9]+|[0-9]+", entries);
    project.write(
        "a.java",
        "urn:acme:input: urn:acme:input:missing. urn:acme:input:{} PAY_1 PAY_DAY 77\nurn:acme:input:mising SHIP_2",
    );
    let found = findings(&project, 1);
    assert_eq!(found.len(), 2, "{found:?}");
    assert_has(&found[0], &["a.java:2:1", "did you mean `urn:acme:input:missing`?"]);
    assert_has(&found[1], &["`SHIP_2`"]);
}

#[test]
fn a_file_gives_the_same_place_however_it_was_saved_and_however_long_it_is() {
    let text = "\r\n// é ACME-NEW-402\r\n";
    let utf16 = Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [text.into(), format!("\u{feff}{text}").into(), utf16, b"\n// \xe9 ACME-NEW-402".to_vec()] {
        assert_has(&findings(&acme().with("a.cs", bytes), 1)[0], &["a.cs:2:6 "]);
    }
    let long = "ACME-PAY-402\n".repeat(400_000) + "ACME-NEW-402";
    assert_eq!(
        findings(&acme().with("a.log", long), 1).iter().filter(|it| it.starts_with("a.log:400001:1 ")).count(),
        1
    );
}

#[test]
fn the_manuals_commands_run() {
    acme()
        .with("src/main.rs", "f(ErrorCode::Pay402, ErrorCode::Card402)")
        .follow(Session::of("docs/catalogue/scan.md"));
}
