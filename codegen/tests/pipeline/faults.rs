//! What an editor is told about a registry with faults.

use serde_json::{Value, json};

use crate::pipeline::support::{Project, SETTINGS, assert_has, entry};

/// Asserts that `file` has exactly one fault, which holds each of the `|`-separated parts of `expected`.
#[track_caller]
fn assert_one_fault(file: &str, text: &str, expected: &str) {
    let faults = Project::new().with(&format!("spec/{file}.yaml"), text).faults();
    assert_eq!(faults.len(), 1, "{text}\n{faults:#?}");
    assert_has(&faults[0], &Vec::from_iter(expected.split('|')));
}

#[test]
fn each_fault_of_an_error_has_its_place_and_its_fix() {
    let cases = [
        ("status: 402", "status: 399", ":2:11 `status` cannot be 399|400 to 599"),
        ("status: 402", "status: 600", ":2:11 `status` cannot be 600"),
        ("status: 402", "status: '402'", ":2:12 `status` must be a whole number|without quotes"),
        ("status: 402", "status: 99999999999999999999999", ":2:11 `status` must be a whole number"),
        ("status: 402", "staus: 402", ":2:3 unknown key `staus`|did you mean `status`?"),
        ("status: 402", "status: 402\n  status: 403", ":3:3 the key `status` is written twice"),
        ("status: 402", "status: 402\n  owner: me", ":3:3 unknown key `owner`|the keys are `code`, `status`"),
        ("  title: Declined\n", "", ":1:3 missing key `title`"),
        ("title: Declined", "title:", ":3:3 `title` is blank"),
        ("title: Declined", "title: '  '", "`title` is blank"),
        ("title: Declined", "title: 404", ":3:10 `title` must be text|quotes"),
        ("title: Declined", "title: [a]", ":3:3 `title` must be text"),
        ("title: Declined", "title: \"a\\nb\"", ":3:11 `title` has several lines"),
        ("title: Declined", "title: \"C:\\bin\"", "control character U+0008"),
        ("title: Declined", "title: Declined: again", ":3:18 invalid YAML|quote text"),
        ("title: Declined", "title:\u{a0}Declined", "invalid YAML|no-break space"),
        ("  title", "<<<<<<< HEAD\n  title", ":3:1 the file has an unresolved merge conflict|each side"),
        ("  title", ">>>>>>> theirs\n  title", ":3:1|merge conflict"),
        ("  title", "=======\n  title", "invalid YAML|merge conflict"),
        ("- code", "```yaml\n- code", "invalid YAML|Markdown fence"),
        ("- code", "-\0 \0code", "invalid YAML|save it as UTF-8"),
        ("title: Declined", "title: !secret x", "invalid YAML|tag"),
        ("  title", "\ttitle", ":3:1 invalid YAML|spaces, not tabs"),
        ("hint: Pay.", "hint: See step #2 first", ":5:25 a `#` cuts `detail_hint` short|quote the whole text"),
        ("hint: Pay.", "hint: Order # is missing", ":5:22 a `#` cuts"),
        ("hint: Pay.", "hint: See no. #2 first", ":5:24 a `#` cuts"),
        ("hint: Pay.", "hint: See\n    step #2 first", ":6:10 a `#` cuts"),
        ("Ask the bank.", "Pay.", ":6:13 `guidance` is the same as `detail_hint`"),
        ("code: ACME-PAY-402", "code: >\n    ACME-PAY-402", ":1:9 `ACME-PAY-402\\n` is not a code|line break"),
        ("PAY-402", "PAY-４０２", ":1:9 `ACME-PAY-４０２` is not a code|ASCII digits"),
        ("PAY-402", "pay-402", "is not a code"),
        ("PAY-402", "PAYMENT-402", "is not a code"),
        ("PAY-402", "PAY-4020", "is not a code"),
        ("ACME-", "HEPH-", "does not start with the catalogue's prefix|write `ACME-PAY-402`"),
        ("area: PAY", "area: CARD", ":4:9 the area `CARD` is not the middle|write `area: PAY`"),
        ("bank.", "bank.\n  retryable: yes", ":7:14 `retryable` must be a boolean"),
        ("bank.", "bank.\n  retired: true", ":7:12 `true` is not a version"),
        ("bank.", "bank.\n  retired: 1.0.0\n  replaced_by: ACME-PAY-402", ":8:16|itself retired"),
        ("bank.", "bank.\n  members: [{name: traceId, type: string, description: x}]", "standard member `trace_id`"),
        ("bank.", "bank.\n  members: [{name: a-b, type: string, description: x}]", ":7:20|not a member name"),
        ("bank.", "bank.\n  members: [{name: due, type: strng, description: x}]", "did you mean `string`?"),
        ("bank.", "bank.\n  members: [7]", ":7:13 a member must be a map"),
        ("bank.", "bank.\n- 42", ":7:3 an error must be a map"),
        ("bank.", "bank.\n---\n- more", ":7:1 invalid YAML|`---`"),
        ("bank.", "bank.\n- <<: {status: 402}", ":7:3 the merge key `<<`|write each key out"),
        ("- code", "  code", "the file must be a list"),
    ];
    for (from, to, expected) in cases {
        assert_one_fault("errors", &entry("ACME-PAY-402").replacen(from, to, 1), expected);
    }
}

#[test]
fn a_replacement_must_be_a_live_code() {
    let with = |keys: &str| format!("{}{keys}\n{}", entry("ACME-OLD-402"), entry("ACME-PAY-402"));
    let misspelt = with("  retired: 1.0.0\n  replaced_by: ACME-PAY-420");
    assert_one_fault("errors", &misspelt, ":8:16|not registered|did you mean `ACME-PAY-402`?");
    assert_one_fault("errors", &with("  replaced_by: ACME-PAY-402"), "only a retired code|add `retired: 1.0.0`");
}

#[test]
fn each_fault_of_an_attribute_has_its_place_and_its_fix() {
    let attribute = |name: &str| format!("- name: {name}\n  type: string\n  description: Text.\n  pii: true\n");
    let cases = [
        (attribute("a").replace("true", "yes"), ":4:8 `pii` must be a boolean|`true` or `false`"),
        (attribute("a").replace("pii", "pi"), ":4:3 unknown key `pi`|did you mean `pii`?"),
        (attribute("a").replace("  pii: true\n", ""), "missing key `pii`"),
        (attribute("userId"), "not an attribute name"),
        (attribute("a..b"), "not an attribute name"),
        (attribute("otel.x"), "reserves"),
        (attribute("self"), "`Attribute::Self`"),
        (attribute("a.l.l"), "`Attribute::ALL`"),
        (attribute("a") + &attribute("a"), ":5:9 the attribute `a` is written twice"),
        (attribute("a.b_c") + &attribute("a.b.c"), ":5:9 `a.b_c` and `a.b.c` would both be `A_B_C`"),
        (attribute("a.1") + &attribute("a1"), "`a.1` and `a1` would both be `A1`"),
    ];
    for (text, expected) in cases {
        assert_one_fault("attributes", &text, expected);
    }
}

#[test]
fn each_fault_of_the_settings_has_its_place_and_its_fix() {
    let cases = [
        (SETTINGS.replace("ACME", "acme"), ":1:9 `acme` is not a prefix"),
        (SETTINGS.replace("https://", ""), ":2:12|not a web address"),
        (SETTINGS.replace("errors/", "errors?code="), "has a query"),
        (SETTINGS.replace("1.0.0", "v1"), "not a version"),
        (format!("{SETTINGS}targets: [rust, dosc]"), ":4:17|did you mean `docs`?"),
        (format!("{SETTINGS}targets:"), ":4:1 `targets` must be a list"),
        (format!("{SETTINGS}output: /srv/generated"), "not a relative path"),
        (format!("{SETTINGS}crate: self"), "not a crate name"),
        (format!("{SETTINGS}kit: yes"), "`kit` cannot be `yes`"),
        (format!("{SETTINGS}registries:\n  currencies: money.yaml"), "money.yaml does not exist|transcribe"),
        (String::new(), "the settings must be a map"),
    ];
    for (text, expected) in cases {
        assert_one_fault("hephgen", &text, expected);
    }
}

#[test]
fn one_run_reports_every_fault_in_every_file() {
    let broken = entry("ACME-PAY-402").replace("status: 402", "status: 200").replace("Declined", "''");
    let project = Project::new()
        .with_settings("serde: 1")
        .with("spec/errors.yaml", broken + &entry("ACME-PAY-402"))
        .with("spec/attributes.yaml", "- [")
        .with("spec/currencies.yaml", "- {code: usd, numeric: 36, name: x, minor_units: NA}");
    let places = Vec::from_iter(project.faults().into_iter().map(|fault| fault.split(' ').next().unwrap().to_owned()));
    let expected = "attributes.yaml:1:4 currencies.yaml:1:10 currencies.yaml:1:24 currencies.yaml:1:50 \
                    errors.yaml:2:11 errors.yaml:3:11 errors.yaml:7:9 hephgen.yaml:4:8";
    assert_eq!(places.join(" ").replace("spec/", ""), expected);
}

#[test]
fn a_fault_between_entries_shows_both_places_in_each_format() {
    let project = Project::new().with("spec/errors.yaml", entry("ACME-PAY-402").repeat(2));
    let human = "\
error: the code `ACME-PAY-402` is written twice
 --> spec/errors.yaml:7:9
  |
7 | - code: ACME-PAY-402
  |         ^^^^^^^^^^^^ written again here
  |
 ::: spec/errors.yaml:1:9
  |
1 | - code: ACME-PAY-402
  |         ------------ first written here
  |
  = help: remove or rename one of them
";
    assert_eq!(project.run("generate", 1), human);

    let github = "::error file=spec/errors.yaml,line=7,col=9::the code `ACME-PAY-402` is written twice%0A\
                  spec/errors.yaml:7:9: written again here%0Aspec/errors.yaml:1:9: first written here%0A\
                  help: remove or rename one of them\n";
    assert_eq!(project.run("--format github check", 1), github);

    let report: Value = serde_json::from_str(&project.run("check --format json", 1)).unwrap();
    let first = json!({
        "file": "spec/errors.yaml", "line": 1, "column": 9, "length": 12,
        "source": "- code: ACME-PAY-402", "label": "first written here",
    });
    assert_eq!((&report["ok"], &report["diagnostics"][0]["places"][1]), (&json!(false), &first));
}

#[test]
fn a_registry_as_people_save_it_gives_the_same_output() {
    let plain = entry("ACME-PAY-402").replace("Ask the bank.", "|\n    Ask the café.\n\n    Twice.");
    let utf16 = |text: &str| Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    let output = |bytes: Vec<u8>| {
        let project = Project::new().with("spec/errors.yaml", bytes);
        project.run("generate", 0);
        project.files("generated")
    };
    let expected = output(plain.clone().into());
    for variant in [
        format!("\u{feff}{plain}").into(),
        plain.replace('\n', "\r\n").into(),
        utf16(&plain.replace('\n', "\r\n")),
        format!("---\n\n{}\n\n", plain.replace("Declined", "Declined  # reviewed")).into(),
        plain.replace("Pay.", ">\n    Pay.").replace("Declined", "'Declined' #reviewed").trim_end().into(),
    ] {
        assert!(output(variant) == expected);
    }
}

#[test]
fn an_emptied_registry_is_a_fault_and_not_an_order_to_remove_its_output() {
    assert_one_fault("errors", "", "spec/errors.yaml:1:1 the file is empty|`[]`");
    assert_one_fault("attributes", " \n", "the file is empty");
    assert_one_fault("currencies", "", "spec/currencies.yaml does not exist or is empty|transcribe");
    for deliberate in ["[]", "# None yet.\n"] {
        Project::new().with("spec/attributes.yaml", deliberate).run("generate", 0);
    }
}

#[test]
fn a_registry_named_yml_is_not_passed_over() {
    let project = Project::new().with("spec/attributes.yml", "- {name: a.b, type: int, description: B., pii: true}");
    project.run("generate", 0);
    assert_has(&project.read("generated/src/attribute.rs"), &["a.b"]);
}

#[test]
fn registries_written_by_hand_with_block_scalars_and_comments_load() {
    let errors = "# Codes.\n\n- code: ACME-PAY-402 # First.\n  status: 402 # Sic.\n  title: >\n    Declined\n  \
                  area: PAY\n  detail_hint: Pay. # Reviewed.\n  guidance: >- # Long.\n    See step #2\n    first.\n";
    let currencies = "- code: AUD\n  numeric: 036\n  name: Dollar # Australia\n  minor_units: 2\n\
                      - {code: XAU, numeric: 959, name: Gold, minor_units: N.A.}\n";
    let pin = format!(
        "standard: ISO 4217 # List One\npublisher: |\n  SIX,\n  for ISO\nurl: https://list.example/one.xml\n\
         published: 2026-01-01\namendment: 180\nsha256: {}\nbytes: 9\n",
        "a".repeat(64)
    );
    let project = Project::new()
        .with("spec/errors.yaml", errors)
        .with("spec/currencies.yaml", currencies)
        .with("spec/currencies.source.yaml", pin);
    project.run("generate", 0);
    assert_has(&project.read("generated/src/error_code.rs"), &["\"Declined\"", "\"Pay.\"", "2 first."]);
    assert_has(&project.read("generated/src/currency.rs"), &["\"036\"", "\"Dollar\""]);
    assert_has(&project.read("generated/docs/currencies.md"), &["| ISO 4217 |", "[SIX, for ISO]"]);
}

#[test]
fn text_in_another_encoding_is_refused_at_its_place() {
    let faults = Project::new().with("spec/errors.yaml", b"- code: x\n  title: caf\xe9\n").faults();
    assert_eq!(faults, ["spec/errors.yaml:2:13 the file is not valid UTF-8 | save it as UTF-8"]);
}

#[test]
fn deep_nesting_and_runaway_aliases_are_refused() {
    assert_one_fault("errors", &("[".repeat(100_000) + &"]".repeat(100_000)), "nest");
    assert_one_fault("errors", &"- ".repeat(200), "nest more than 128 deep");
    let doubling = (1..40).map(|level| format!("- &a{level} [*a{0}, *a{0}]\n", level - 1));
    assert_one_fault("errors", &format!("- &a0 x\n{}", doubling.collect::<String>()), "repetition limit");
}
