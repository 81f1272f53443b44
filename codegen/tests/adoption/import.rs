//! What `import` promises for every source, tried on CSV, JSON and YAML.

use hephkit_codegen::model::{Catalogue, ErrorEntry};
use serde_json::{Value, json};

use crate::adoption::INIT;
use crate::project::{Project, assert_has};

const SHEET: &str = "\
code,status,title,detail_hint,guidance
ACME-PAY-402,402,Declined,\"Try again, or see step #2\",\"The café said \"\"no\"\".

Ask: another card?\"
ACME-USR-001,404,no,null,true
";

/// A new catalogue from a file of this name, and what was printed.
#[track_caller]
pub fn init_from(name: &str, contents: impl AsRef<[u8]>, exit_code: i32) -> (Project, String) {
    let team = Project::empty().with(name, contents);
    let printed = team.run(&format!("{INIT} --from {name}"), exit_code);
    (team, printed)
}

#[track_caller]
pub fn load(team: &Project) -> Catalogue {
    hephkit_codegen::Project::new(team.path("")).load().unwrap_or_else(|failure| panic!("{failure}"))
}

/// Each entry as `code|statuses|title|hint|guidance`, with the code as JSON, and only the texts that are written.
pub fn entries(team: &Project) -> Vec<String> {
    let line = |entry: &ErrorEntry| {
        let title = if entry.has_title { &entry.title } else { "" };
        let hint = if entry.has_detail_hint { &entry.detail_hint } else { "" };
        format!("{}|{:?}|{title}|{hint}|{}", entry.code_json(), entry.statuses, entry.guidance)
    };
    load(team).errors.iter().map(line).collect()
}

fn codes(team: &Project) -> Value {
    load(team).errors.iter().map(ErrorEntry::code_json).collect()
}

#[test]
fn a_sheet_reads_the_same_however_it_was_saved() {
    let expected = [
        "\"ACME-PAY-402\"|[402]|Declined|Try again, or see step #2|The café said \"no\".\n\nAsk: another card?",
        "\"ACME-USR-001\"|[404]|no|null|true",
    ];
    let separated = |by: &str| SHEET.replace(',', by).replace(&format!("again{by}"), "again,");
    let utf16 = |text: String| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let variants = [
        SHEET.into(),
        format!("\u{feff}{}", SHEET.replace('\n', "\r\n")).into_bytes(),
        format!("sep=;\n{}", separated(";")).into_bytes(),
        utf16(separated("\t")),
        format!("Our codes,,,,\n,,,,\n\n{SHEET},,,,\n\n").into_bytes(),
        SHEET.replace("code,status,title,detail_hint", " Error Code ,HTTP status,TITLE,Message").into_bytes(),
        SHEET.replace(",402,", ",402.0,").replace(",404,", ", 404 Not Found ,").into_bytes(),
        SHEET.replace(",402,", ",4.02E+02,").into_bytes(),
        SHEET.trim_end().into(),
    ];
    for variant in variants {
        let (team, _) = init_from("codes.csv", &variant, 0);
        assert_eq!(entries(&team), expected, "{}", String::from_utf8_lossy(&variant));
        assert!(load(&team).settings.code_pattern.is_none());
    }
}

#[test]
fn no_code_is_ever_changed() {
    let sheet = "code,title\nPAY_402,A\npay-402,B\ncard_declined,C\n400-09,D\nurn:acme:gone,E\n007,F\nno,G\nSelf,H\n";
    let (team, _) = init_from("codes.csv", sheet, 0);
    assert_eq!(
        codes(&team),
        json!(["PAY_402", "pay-402", "card_declined", "400-09", "urn:acme:gone", "007", "no", "Self"])
    );
    team.run("generate", 0);

    let (team, _) =
        init_from("codes.yaml", "- {code: 0x1F, title: A}\n- {code: 1.10, title: B}\n- {code: 1e3, title: C}", 0);
    assert_eq!(codes(&team), json!(["0x1F", "1.10", "1e3"]));
}

#[test]
fn a_number_stays_a_number_and_text_stays_text() {
    let (team, _) = init_from("a.json", r#"[{"code": 21211, "message": "A"}, {"code": "404", "message": "B"}]"#, 0);
    assert_eq!(codes(&team), json!([21211, "404"]));

    let (team, printed) = init_from("a.csv", "code,title\n21211,A\n404,B\n", 0);
    assert_eq!(codes(&team), json!([21211, 404]));
    assert_has(&printed, &["--text-codes"]);
    team.run(&format!("-C other {INIT} --from a.csv --text-codes"), 0);
    assert_has(&team.read("other/spec/errors.yaml"), &["code: \"21211\""]);

    assert_eq!(codes(&init_from("a.csv", "code,title\n007,A\n404,B\n", 0).0), json!(["007", "404"]));
}

#[test]
fn json_and_yaml_may_be_a_list_or_a_map_wrapped_or_in_groups() {
    let sources = [
        (
            "a.json",
            r#"[{"errorCode": "gone", "message": "It is \ud83d\udeab."}, {"errorCode": "busy", "message": "Wait."}]"#,
        ),
        ("a.json", "{\n\t\"$schema\": \"s.json\",\n\t\"gone\": \"It is 🚫.\",\n\t\"busy\": \"Wait.\"\n}"),
        ("a.json", r#"{"gone": {"message": ["It is ", "🚫."]}, "busy": {"message": ["Wait."]}}"#),
        (
            "a.json",
            r#"{"gone": {"message": {"en": "It is 🚫.", "fr": "Parti."}}, "busy": {"message": {"en": "Wait."}}}"#,
        ),
        ("a.yaml", "version: 3\ninfo: {title: Ours}\nerrors:\n  gone: It is 🚫.\n  busy: [Wait.]\n"),
        ("a.yaml", "data:\n  items:\n    - {code: gone, detail: It is 🚫.}\n    - {code: busy, message: Wait.}\n"),
        ("a.yaml", "files:\n  - {code: gone, message: It is 🚫.}\nqueue:\n  - {code: busy, message: Wait.}\n"),
        ("a.yaml", "files:\n  gone: It is 🚫.\nqueue:\n  busy: {message: Wait.}\n"),
        ("a.txt", "- gone: It is 🚫.\n- busy: Wait.\n"),
        ("a.yaml", "gone: &base {message: It is 🚫., owner: ops}\nbusy: {<<: *base, message: Wait.}\n"),
    ];
    for (name, text) in sources {
        assert_eq!(entries(&init_from(name, text, 0).0), ["\"gone\"|[]||It is 🚫.|", "\"busy\"|[]||Wait.|"], "{text}");
    }
}

#[test]
fn the_key_of_a_map_is_the_code_unless_the_entry_has_one() {
    let (team, _) = init_from("a.yaml", "NOT_FOUND: {code: 404, message: A}\nNO_USER: {code: 404, message: B}\n", 0);
    assert_eq!(entries(&team), ["\"NOT_FOUND\"|[404]||A|", "\"NO_USER\"|[404]||B|"]);

    let (team, _) = init_from("a.yaml", "NO_USER: {code: 1001, http_code: 404, message: A}\n", 0);
    assert_eq!(entries(&team), ["1001|[404]||A|"]);
    assert_eq!(load(&team).errors[0].variant, "NoUser");

    assert_eq!(codes(&init_from("a.yaml", "gone: {id: 7, message: A}\n", 0).0), json!(["gone"]));
    assert_eq!(codes(&init_from("a.yaml", "errors: {retry: A, b: B, c: C}\n", 0).0), json!(["retry", "b", "c"]));
}

#[test]
fn each_row_is_imported_or_reported_at_its_place() {
    let sheet = "code,status,title,retired,replaced by\n\
                 paid,402,Declined\n\
                 paid,402,Twice\n\
                 ,400,No code\n\
                 typo,40o,Unsure\n\
                 stray,409,Stray,,,comma\n\
                 gone,410,Gone,0.1,typo\n\
                 fine,200,No error\n\
                 bare,400\n\
                 either,400 or 422,Two\n\
                 none,n/a,None\n";
    let (team, printed) = init_from("codes.csv", sheet, 1);
    assert_has(&printed, &["imported 3 of 10 codes; 7 left out"]);
    for line in 3..=9 {
        assert_has(&printed, &[&format!("--> codes.csv:{line}:")]);
    }
    assert_eq!(entries(&team), ["\"paid\"|[402]|Declined||", "\"either\"|[400, 422]|Two||", "\"none\"|[]|None||"]);
    team.run("generate", 0);

    let report: Value = serde_json::from_str(&team.run("import codes.csv --format json", 1)).unwrap();
    let totals = ["found", "imported", "unchanged", "left_out"].map(|total| report[total].as_u64().unwrap());
    assert_eq!(totals, [10, 0, 3, 7]);
}

#[test]
fn a_source_that_cannot_be_read_for_sure_writes_nothing() {
    let cases: [(&str, &[u8], &str); 11] = [
        ("a.csv", b"a,b\n1,2\n", "no row has the headings"),
        ("a.csv", b"code,status,title\n", "no rows"),
        ("a.csv", b"code,status,title\na,402,\"Declined\nb,409,Conflict\n", "not closed"),
        ("a.csv", b"code,title\na,\"One\nb,Two\nc,\"Three\nd,Four\n", "not closed"),
        ("a.csv", b"code,status,title\na,400,\"One\nb,401,Two\nc,402,Longer than 5\"\n", "not closed"),
        ("a.csv", b"code,status,title\nPAY-402,402,Caf\xe9\n", "not valid UTF-8"),
        ("a.csv", b"code,title\n,Nameless\n", "no code"),
        ("a.csv", b"code,title\n21211.0,A\n404.0,B\n", "ends in `.0`"),
        ("a.csv", b"code,title\n<<<<<<< ours\na,A\n=======\na,B\n>>>>>>> theirs\n", "merge conflict"),
        ("a.json", b"[{\"code\": 1,}]", "invalid JSON"),
        ("a.yaml", b"just a text", "no rows"),
    ];
    for (name, text, cause) in cases {
        let (team, printed) = init_from(name, text, 1);
        assert_has(&printed, &[cause, &format!("{name}:")]);
        assert!(!team.has("spec"));
    }
}

#[test]
fn other_fields_become_annotations_whatever_they_hold() {
    let awkward = json!({
        "owner": "Ops\n- code: X",
        "status": "Active",
        "type": "card_error",
        "<<": ["no", "a: b", " lead", "# c", 1.5, {"on": [{}], "text": "one\n  two\n\nthree"}],
        "indented": "  a\nb\n",
    });
    let mut entry = awkward.clone();
    entry["code"] = "gone".into();
    entry["title"] = "Gone".into();
    let (team, _) = init_from("a.json", json!([entry]).to_string(), 0);
    assert_eq!(Value::from(load(&team).errors[0].annotations.clone()), awkward);
}

#[test]
fn a_description_never_becomes_text_for_the_wire() {
    let (team, printed) = init_from("a.csv", "Code,Description\ncard_declined,See table cards_v2\n", 0);
    assert_eq!(entries(&team), ["\"card_declined\"|[]|Card declined||See table cards_v2"]);
    assert_has(&printed, &["`Description` as `guidance`", "no title for 1 code"]);
}

#[test]
fn a_retired_column_may_say_yes_no_or_since_when() {
    let (team, _) = init_from("a.csv", "code,title,retired,replacement\n1,A,Yes,2\n2,B,FALSE\n3,C,0.0.9\n", 0);
    let errors = load(&team).errors;
    let retired = Vec::from_iter(errors.iter().map(|error| error.retired));
    assert_eq!(retired, ["0.1.0".parse().ok(), None, "0.0.9".parse().ok()]);
    assert_eq!(errors[0].replaced_by.as_deref(), Some("2"));
}

#[test]
fn problems_without_a_code_are_told_apart_by_their_type() {
    let sheet = "type,status,title\nurn:a:gone,410,Gone\nurn:a:x:busy,503,Busy\nurn:a:y:busy,429,Slow down\n";
    let (team, _) = init_from("a.csv", sheet, 0);
    assert_eq!(codes(&team), json!(["gone", "urn:a:x:busy", "urn:a:y:busy"]));
    let body = r#"{"type": "urn:a:gone", "title": "Gone", "status": 410, "detail": "It is."}"#;
    team.write("seen.txt", format!("HTTP/2 410\ncontent-type: application/problem+json\n\n{body}"));
    assert_has(&team.run("audit seen.txt", 0), &["1  gone"]);
}

#[test]
fn an_entry_is_never_altered_and_a_second_run_changes_nothing() {
    let (team, _) = init_from("a.csv", "code,status,title\ngone,410,Gone\n", 0);
    team.edit("spec/errors.yaml", "title: Gone", "title: Edited  # by us");
    let settings = team.read("spec/hephgen.yaml");
    let before = team.read("spec/errors.yaml");

    team.write("a.csv", "code,status,title\ngone,404,Gone\nbusy,503,Busy\n");
    assert_has(&team.run("import a.csv", 0), &["imported 1 of 2 codes; 1 already", "another `status`"]);
    let after = team.read("spec/errors.yaml");
    assert!(after.starts_with(&before));
    assert_eq!(entries(&team), ["\"gone\"|[410]|Edited||", "\"busy\"|[503]|Busy||"]);

    assert!(!team.run("import a.csv", 0).contains("wrote"));
    assert_eq!([team.read("spec/errors.yaml"), team.read("spec/hephgen.yaml")], [after, settings]);
}

#[test]
fn a_catalogue_with_entries_is_loosened_only_when_told() {
    let team = Project::empty().with("a.csv", "code,status,title\ngone,410,Gone\nACME-NEW-001,400,New\n");
    team.run(INIT, 0);
    let settings = team.read("spec/hephgen.yaml");
    assert_has(&team.run("import a.csv", 1), &["a.csv:2:", "--loosen", "imported 1 of 2"]);
    assert_eq!(team.read("spec/hephgen.yaml"), settings);

    team.run("import a.csv --loosen", 0);
    team.write("b.csv", "code,title\nurn:a:b,Other\n");
    team.run("import b.csv", 1);
    team.run("import b.csv --loosen", 0);
    assert!(team.read("spec/hephgen.yaml").starts_with(&settings));
    assert_has(&team.read("spec/errors.yaml"), &["code: gone", "code: urn:a:b"]);
    team.run("generate", 0);
}

#[test]
fn entries_are_added_to_a_registry_however_it_is_laid_out() {
    let registries = [
        "# None yet\n[]\n",
        "---\n  - code: old\n    title: |\n      Old",
        "- code: old\r\n  title: Old\r\n...\r\n",
        "types: {}\nerrors:\n  - {code: old, title: Old}\n",
    ];
    for registry in registries {
        let (team, _) = init_from("a.csv", "code,title\nnew,New\n", 0);
        team.write("spec/errors.yaml", registry);
        team.run("import a.csv", 0);
        assert_eq!(entries(&team).last().unwrap(), "\"new\"|[]|New||");
        assert_eq!(team.read("spec/errors.yaml").contains("New\r\n"), registry.contains('\r'));
    }

    let (team, _) = init_from("a.csv", "code,title\nnew,New\n", 0);
    team.write("spec/errors.yaml", r#"[{"code": "old", "title": "Old"}]"#);
    assert_has(&team.run("import a.csv", 2), &["--into"]);
    assert_has(&team.run("import a.csv --into elsewhere.yaml", 2), &["would not read"]);
    team.run("import a.csv --into spec/errors/billing.yaml", 0);
    assert_eq!(entries(&team).len(), 2);
}

#[test]
fn a_repository_with_registries_and_no_settings_is_adopted() {
    let registry = "- {code: card_declined, title: Declined}\n";
    for command in [INIT, "import . --prefix ACME --type-base urn:acme:"] {
        let team = Project::empty().with("spec/errors.yaml", registry);
        assert_has(&team.run("import .", 2), &["--prefix"]);
        team.run(command, 0);
        assert_eq!(team.read("spec/errors.yaml"), registry);
        team.run("generate", 0);
    }
}

#[test]
fn attributes_come_from_both_of_opentelemetrys_formats() {
    let groups = "\
groups:
  - id: registry.shop
    type: attribute_group
    brief: The shop.
    attributes:
      - {id: shop.buyer.id, type: string, stability: stable, brief: The buyer., note: This is PII., examples: b1}
      - id: shop.buyer_id
        type: string
        brief: The buyer.
        deprecated: {reason: renamed, renamed_to: shop.buyer.id}
      - id: shop.till
        brief: Its names are case-sensitive.
        type:
          members:
            - {id: old, value: c++, deprecated: {reason: renamed, renamed_to: cpp}}
            - {id: cpp, value: c++, brief: Plus.}
            - {id: a_b, value: a_b, deprecated: Gone.}
            - {id: a.b, value: a.b}
      - ref: shop.tag
";
    let second = "file_format: definition/2\nattributes:\n  - {key: shop.tag, type: 'template[string[]]', brief: Tags., examples: [a, b]}\n";
    let team =
        Project::empty().with("model/a.yaml", groups).with("model/b/c.yaml", second).with("model/x.yaml", "name: x");
    assert_has(
        &team.run(&format!("{INIT} --from model"), 0),
        &["imported 4 of 4 attributes", "the rest need a review"],
    );

    let [live, renamed, till, tag] = &load(&team).attributes[..] else { panic!() };
    assert_eq!([live.pii, renamed.pii, till.pii, tag.pii], [true, true, false, false]);
    assert_eq!(live.constant, "SHOP_BUYER_ID");
    assert_eq!(live.annotations["stability"], "stable");
    assert_eq!(live.examples, [json!("b1")]);
    assert_eq!(renamed.replaced_by.as_deref(), Some("shop.buyer.id"));
    assert!(tag.is_template && tag.examples == [json!(["a", "b"])]);
    assert_has(&team.read("spec/attributes.yaml"), &["- value: c++\n      description: Plus.\n      name: Cpp\n"]);
    assert_has(&team.read("spec/attributes.yaml"), &["name: ABDeprecated\n    - value: a.b\n  description"]);
    assert_has(&team.run("import model", 0), &["imported 0 of 4 attributes; 4 already"]);
    team.run("generate", 0);
}

#[test]
fn a_code_is_found_under_the_headings_that_published_lists_use() {
    let sources = [
        ("a.json", r#"[{"error": "bad_grant", "error_description": "Old.", "status": 0}]"#),
        ("a.json", r#"{"version": 3, "bad_grant": {"desc": "Old."}}"#),
        ("a.yaml", "- { error: It is too old., key: bad_grant, desc: Old. }"),
        ("a.csv", "Reason,Meaning,HTTP\nbad_grant,Old.,0\n"),
    ];
    for (name, text) in sources {
        assert_eq!(entries(&init_from(name, text, 0).0), ["\"bad_grant\"|[]|Bad grant||Old."], "{text}");
    }
}

#[test]
fn a_numbered_code_is_called_what_the_source_calls_it() {
    let sheet = "errno,name\n1,InvalidToken\n2,ER_DUP_KEY\n3,Not found\n4,Gone\nfive,OtherName\n";
    let variants = load(&init_from("a.csv", sheet, 0).0).errors.into_iter().map(|entry| entry.variant);
    assert_eq!(Vec::from_iter(variants), ["InvalidToken", "ErDupKey", "E3", "E4", "Five"]);
}
