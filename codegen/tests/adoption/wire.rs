//! Loading a catalogue whose codes, types and body are already on the wire.

use hephkit_codegen::BuiltIn;
use hephkit_codegen::diagnostic::Failure;
use hephkit_codegen::model::{Catalogue, CodeIndex, Role, TemplatePart};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::project::{Project, assert_has};

const HEPH: &str = "prefix: ACME\ntype_base: https://acme.example/errors/\nversion: 1.0.0\n";
const ANY_CODE: &str = "code_pattern: '.+'\n";
const ERRORS: &str = "spec/errors.yaml";

fn in_folder(folder: impl Into<std::path::PathBuf>) -> hephkit_codegen::Project {
    hephkit_codegen::Project::new(folder).with_heph(BuiltIn::At(env!("CARGO_MANIFEST_DIR").into()))
}

fn try_load(settings: &str, errors: &str) -> Result<Catalogue, Failure> {
    let project = in_folder("/nonexistent").with_file("spec/hephgen.yaml", format!("{HEPH}{settings}"));
    project.with_file(ERRORS, errors).load()
}

#[track_caller]
fn load(settings: &str, errors: &str) -> Catalogue {
    try_load(settings, errors).unwrap_or_else(|failure| panic!("{failure}"))
}

#[track_caller]
fn assert_one_fault(loaded: Result<Catalogue, Failure>, expected: &str) {
    let Err(failure) = loaded else { panic!("no fault, where `{expected}` was expected") };
    assert_eq!(failure.diagnostics().len(), 1, "{failure}");
    assert_has(&failure.to_string(), &Vec::from_iter(expected.split('|')));
}

fn heph_entry(code: &str, status: u16, more: &str) -> String {
    let area = code.split('-').nth(1).unwrap();
    format!("- {{ code: {code}, status: {status}, title: T, area: {area}, detail_hint: H, guidance: G, {more} }}\n")
}

#[test]
fn a_code_keeps_its_form_and_gets_a_name_a_page_and_a_type() {
    let cases = [
        ("card_declined", json!("card_declined"), "CardDeclined CARD_DECLINED card_declined card_declined"),
        ("21211", json!(21211), "E21211 E_21211 21211 21211"),
        ("'21211'", json!("21211"), "E21211 E_21211 21211 21211"),
        ("007", json!("007"), "E007 E_007 007 007"),
        ("-32600", json!(-32600), "Minus32600 MINUS_32600 32600 -32600"),
        ("400-09", json!("400-09"), "E400_09 E_400_09 400-09 400-09"),
        ("ACME-BILLING-001", json!("ACME-BILLING-001"), "Billing001 BILLING_001 ACME-BILLING-001 ACME-BILLING-001"),
        (
            "'urn:x:badRequest'",
            json!("urn:x:badRequest"),
            "UrnXBadRequest URN_X_BAD_REQUEST urn-x-badRequest urn:x:badRequest",
        ),
        ("auth/no-user", json!("auth/no-user"), "AuthNoUser AUTH_NO_USER auth-no-user auth/no-user"),
        ("../../etc", json!("../../etc"), "Etc ETC etc ..%2F..%2Fetc"),
        ("'a b?c#d'", json!("a b?c#d"), "ABCD A_B_C_D a-b-c-d a%20b%3Fc%23d"),
        ("self", json!("self"), "ESelf E_SELF self self"),
        ("NUL", json!("NUL"), "Nul NUL code-NUL NUL"),
    ];
    for (written, on_the_wire, expected) in cases {
        let entry = &load(ANY_CODE, &format!("- {{ code: {written}, title: T }}")).errors[0];
        let below_base = entry.type_url.strip_prefix("https://acme.example/errors/").unwrap();
        assert_eq!(entry.code_json(), on_the_wire);
        assert_eq!([&entry.variant, &entry.constant, &entry.page, below_base].join(" "), expected);
    }
}

#[test]
fn a_type_base_is_any_absolute_uri() {
    let cases = [
        ("urn:problem-type:acme", "urn:problem-type:acme:gone"),
        ("urn:problem-type:acme:", "urn:problem-type:acme:gone"),
        ("tag:acme.example,2027:errors/v1", "tag:acme.example,2027:errors/v1/gone"),
        ("https://acme.example/errors#", "https://acme.example/errors#gone"),
        ("https://acme.example/help?code=", "https://acme.example/help?code=gone"),
    ];
    let with_base = |base: &str| {
        let settings = format!("prefix: ACME\ntype_base: '{base}'\nversion: 1\n{ANY_CODE}");
        in_folder("/nonexistent")
            .with_file("spec/hephgen.yaml", settings)
            .with_file(ERRORS, "- { code: gone, title: T }")
    };
    for (base, expected) in cases {
        assert_eq!(with_base(base).load().unwrap().errors[0].type_url, expected);
    }
    for base in ["errors/", "javascript:alert", "https://", "urn:a b"] {
        assert_one_fault(with_base(base).load(), "absolute URI");
    }
}

#[test]
fn each_fault_of_a_live_entry_says_what_to_do() {
    let member = |keys: &str| format!("{{ code: a, title: T, members: [{{ name: m, description: D, {keys} }}] }}");
    let template =
        |text: &str, keys: &str| member(keys).replace("title: T", &format!("title: T, detail_template: '{text}'"));
    let cases = [
        ("{ code: a }".to_owned(), "neither `title` nor `detail_hint`"),
        ("{ code: a, titel: T }".into(), "did you mean `title`?"),
        ("{ code: 1.10, title: T }".into(), "`1.10` is neither text nor a plain whole number|quotes"),
        ("{ code: 0x1F, title: T }".into(), "neither text nor a plain whole number"),
        ("{ code: 9007199254740992, title: T }".into(), "below 2^53"),
        ("{ code: 'a\"b', title: T }".into(), "a code cannot have `\"`"),
        ("{ code: 'a*/b', title: T }".into(), "a code cannot have `*/`"),
        ("{ code: \"a\\u202Eb\", title: T }".into(), "U+202E"),
        ("{ code: '..', title: T }".into(), "only punctuation"),
        ("{ code: 错误, title: T }".into(), "no ASCII letter|add a `name`"),
        ("{ code: a, title: T, name: Self }".into(), "cannot use `Self`"),
        ("{ code: a_b, title: T }, { code: A-B, title: T }".into(), "`a_b` and `A-B` would both be `AB`|`name`"),
        ("{ code: a, title: T, name: IoError }, { code: b, title: T, name: IOError }".into(), "both be `IO_ERROR`"),
        ("{ code: 1, title: T }, { code: '1', title: T }".into(), "the code `1` is written twice"),
        ("{ code: a, title: T, aliases: [b] }, { code: b, title: T }".into(), "the alias `b` is also a code"),
        (
            "{ code: a, title: T, aliases: [c] }, { code: b, title: T, aliases: [c] }".into(),
            "alias `c` is written twice",
        ),
        ("{ code: a, title: T, status: [400, 400] }".into(), "the status `400` is written twice"),
        ("{ code: a, title: T, headers: ['Retry-After: 5'] }".into(), "give only the name"),
        ("{ code: a, title: T, headers: [Link, link] }".into(), "the header `link` is written twice"),
        ("{ code: a, title: T, type: 'javascript:x' }".into(), "absolute URI"),
        ("{ code: a, title: T, annotations: [x] }".into(), "`annotations` must be a map"),
        (member("type: object"), "an object needs `members`"),
        (member("members: { a: string }"), "`members` must be a list"),
        (member("type: id"), "unknown type `id`"),
        (member("type: date, values: [x]"), "both give a type"),
        (member("values: [1, 2]"), "only an attribute can have numbers"),
        (member("values: [a-b, a_b]"), "would both be `AB`"),
        (member("type: 'date[][][][][][][][][]'"), "nests more than 8"),
        (template("{n}", "type: string, required: true"), "names `n`, which is not a member|did you mean `m`?"),
        (template("{m}", "type: string"), "may be absent|`required: true`"),
        (template("{m}", "type: money, required: true"), "is of type `money`"),
        (template("{m", "type: string"), "left open"),
        (template("m}", "type: string"), "closes nothing"),
    ];
    for (entries, expected) in cases {
        assert_one_fault(try_load(ANY_CODE, &format!("[{entries}]")), expected);
    }
}

#[test]
fn each_fault_of_the_settings_for_a_live_api_says_what_to_do() {
    let cases = [
        ("code_pattern: '[a-z'", "not a regular expression"),
        ("code_pattern: 'x)|(y'", "not a regular expression"),
        ("code_pattern: 'g|x'", "`gone` does not match `code_pattern`|hephgen.yaml:4"),
        ("code_pattern: .+\nkit: true", "exactly one status|remove `kit`"),
        ("code_pattern: .+\nbody: { detail: /message }", "add `code` or `type`"),
        ("code_pattern: .+\nbody: { code: error.code }", "not a JSON Pointer"),
        ("code_pattern: .+\nbody: { code: /error, detail: /error/message }", "no body can hold both"),
        ("code_pattern: .+\nbody: { code: /e/0/code, detail: /e/message }", "no body can hold both"),
        ("code_pattern: .+\nbody: { code: /e/1/code }", "only at its first item"),
        ("code_pattern: .+\nbody: { code: /code, media_type: 'text/json; x=1' }", "not a media type"),
        ("code_pattern: .+\nbody: { code: /e/code, detail: /e/m }", "`m` clashes with the standard member `detail`"),
        ("code_pattern: .+\npackages: { go: ../up }", "not a package's name"),
        ("code_pattern: .+\npackages: { rust: a }\ncrate: b", "another name"),
    ];
    for (settings, expected) in cases {
        let errors = "- { code: gone, title: T, members: [{ name: m, type: string, description: D }] }";
        assert_one_fault(try_load(settings, errors), expected);
    }
    assert_one_fault(try_load("kit: true\nbody: { code: /code }", "[]"), "`kit` cannot go with `body`");
    let one_type = "[{ code: a, title: T, type: 'urn:x' }, { code: b, title: T, type: 'urn:x' }]";
    assert_one_fault(try_load("code_pattern: .+\nbody: { type: /type }", one_type), "have one `type`");
    load(ANY_CODE, one_type);
}

#[test]
fn without_a_pattern_a_catalogue_is_held_to_the_standard() {
    let entry = heph_entry("ACME-PAY-402", 402, "");
    assert_one_fault(try_load("", &entry.replace("status: 402", "status: [402]")), "a whole number");
    assert_one_fault(try_load("", &entry.replace("guidance: G,", "")), "missing key `guidance`");
    assert_one_fault(try_load("", &entry.replace("ACME-PAY-402", "card_declined")), "not a code|`code_pattern`");
}

#[test]
fn the_kit_needs_one_status_for_an_included_code_too() {
    let team = Project::empty()
        .with("spec/hephgen.yaml", format!("{HEPH}kit: true\ninclude: [sms]"))
        .with("sms/spec/hephgen.yaml", HEPH.replace("ACME", "SMS") + ANY_CODE)
        .with("sms/spec/errors.yaml", "- { code: 21211, title: T }");
    assert_one_fault(in_folder(team.path("")).load(), "exactly one status|sms/spec/errors.yaml:1");
}

#[test]
fn a_title_and_a_hint_stand_in_for_each_other() {
    let catalogue = load(ANY_CODE, "- { code: a, title: Gone }\n- { code: b, detail_hint: \"Gone.\\nFor good.\" }");
    let texts = catalogue.errors.iter().map(|entry| [entry.title.as_str(), entry.detail_hint.as_str()]);
    assert_eq!(Vec::from_iter(texts), [["Gone", "Gone"], ["Gone.", "Gone.\nFor good."]]);
}

#[test]
fn a_template_is_parsed_once() {
    let errors = "- code: a\n  title: T\n  detail_template: '{{{m}}} of {m}'\n  \
                  members: [{ name: m, type: integer, required: true, description: D }]";
    let text = |text: &str| TemplatePart::Text(text.into());
    let member = || TemplatePart::Member("m".into());
    let parts = load(ANY_CODE, errors).errors.remove(0).detail_template.unwrap().parts;
    assert_eq!(parts, [text("{"), member(), text("} of "), member()]);
}

#[test]
fn members_take_every_type_and_files_share_the_named_ones() {
    let team = Project::empty().with("spec/hephgen.yaml", format!("{HEPH}{ANY_CODE}"));
    team.write(
        "spec/errors/cards.yaml",
        "- code: declined\n  title: T\n  members:\n\
         \x20   - { name: fields, type: 'field[]', description: D }\n\
         \x20   - { name: first, type: field }\n\
         \x20   - { name: reasons, type: 'string[]', values: [lost, HTTP/1.1], description: D }\n\
         \x20   - { name: limits, list: { members: [{ name: on, list: date, description: D }] }, description: D }\n",
    );
    team.write(
        "spec/errors/shared/types.yml",
        "types:\n  field: { description: A field., members: [{ name: kind, values: [a], description: D }] }",
    );
    team.write("spec/errors/.#cards.yaml", "an editor's");
    team.write(ERRORS, "- { code: old, title: T, retired: 1.0.0, replaced_by: declined }");

    let catalogue = in_folder(team.path("")).load().unwrap();
    let members = catalogue.errors[1].members.iter().map(|member| member.value_type.name());
    assert_eq!(Vec::from_iter(members), ["object[]", "object", "string[]", "object[]"]);
    assert_eq!(catalogue.errors[1].members[1].description, "A field.");
    let names = catalogue.member_types.iter().filter_map(|value_type| value_type.type_name());
    assert_eq!(Vec::from_iter(names), ["FieldKind", "Field", "DeclinedReasons", "DeclinedLimits"]);
    assert!(catalogue.warnings.is_empty());

    team.write("spec/errors/sms.yaml", "- { code: declined, title: T }");
    assert_one_fault(in_folder(team.path("")).load(), "written twice|sms.yaml:1|cards.yaml:1");
}

#[test]
fn a_type_that_is_written_in_place_can_be_shared() {
    let errors = "- { code: a, title: T, members: [{ name: why, values: [x], shared_as: cause, description: D }] }\n\
                  - { code: b, title: T, members: [{ name: causes, list: cause, description: D }] }";
    let catalogue = load(&format!("{ANY_CODE}include: [heph]"), errors);
    let names = catalogue.member_types.iter().filter_map(|value_type| value_type.type_name());
    assert_eq!(Vec::from_iter(names), ["Cause", "HephRequestFault"]);
    assert_one_fault(
        try_load(ANY_CODE, &errors.replace("list: cause", "values: [y], shared_as: cause")),
        "already defined",
    );
}

#[test]
fn an_error_can_use_a_type_that_the_events_share() {
    let events = "types:\n\
                  \x20 state: { description: A state., values: [clean, dirty] }\n\
                  \x20 spell: { description: D, members: { state: state, until?: { type: date, description: D } } }\n\
                  \x20 room: { description: D, members: { room_id: { type: id, description: D } } }\n\
                  events: { unit.cleaned: { description: D, data: { spell: spell, room: room } } }";
    let with_type = |name: &str| {
        let errors =
            format!("- {{ code: a, title: T, members: [{{ name: now, type: state }}, {{ name: b, type: {name} }}] }}");
        let settings = format!("{HEPH}{ANY_CODE}");
        Project::empty().with("spec/hephgen.yaml", settings).with("spec/events.yaml", events).with(ERRORS, errors)
    };
    let team = with_type("spell");
    team.run("generate", 0);
    assert_has(&team.read("generated/src/member_types.rs"), &["/// A state.", "pub enum State", "pub struct Spell"]);
    assert_one_fault(in_folder(with_type("room").path("")).load(), "errors.yaml:1|`room`, because of the type `id`");
}

#[test]
fn a_registry_that_is_not_read_is_named() {
    let attribute = |name| format!("- {{ name: {name}, type: string, description: D, pii: false }}");
    let team = Project::empty().with("spec/hephgen.yaml", format!("{HEPH}targets: [schemas]\n"));
    team.write("conventions/attributes.yaml", attribute("a"));
    team.write("spec/openapi.yaml", "openapi: 3.1.0");
    assert_eq!(in_folder(team.path("")).load().unwrap().attributes.len(), 1);
    assert!(!team.run("generate", 0).contains("warning"));

    team.write("spec/attributes.yaml", attribute("b"));
    let strays = ["spec/errors.shipping.yaml", "spec/error.yaml", "spec/errors.yml", "spec/billing-errors.yaml"];
    strays.into_iter().chain([ERRORS]).for_each(|path| team.write(path, "[]"));
    let report = team.run("check", 0);
    for path in strays.into_iter().chain(["conventions/attributes.yaml"]) {
        assert_has(&report, &[&format!("warning: {path} looks like a registry")]);
    }

    team.write("spec/errors/cards.yaml", "[]");
    team.append("spec/hephgen.yaml", "registries: { errors: [./spec/errors.yaml, spec/errors.shipping.yaml] }");
    let report = team.run("check", 0);
    assert_has(&report, &["spec/errors/cards.yaml looks like"]);
    team.write("spec/events.yaml.txt", "events: {}");
    assert_has(&team.run("release 1.0.0", 0), &["rename it to spec/events.yaml"]);
    team.edit("spec/hephgen.yaml", "./spec/errors.yaml", "spec/teams/");
    assert_has(&team.run("check", 2), &["cannot read spec/teams"]);
    assert!(!report.contains("shipping") && !report.contains("spec/errors.yaml"), "{report}");
}

#[test]
fn an_entry_replaces_a_heph_code_by_saying_so_or_by_its_name() {
    let errors = heph_entry("ACME-BAD-422", 422, "replaces: [HEPH-VAL-422, HEPH-MONEY-422]")
        + &heph_entry("HEPH-NF-404", 404, "");
    for settings in ["", "include: [heph]"] {
        let catalogue = load(settings, &errors);
        assert_eq!(catalogue.entry_for(Role::InvalidMoney).unwrap().code, "ACME-BAD-422");
        assert_eq!(catalogue.sent_for("HEPH-NF-404").unwrap().detail_hint, "H");
        assert_eq!(catalogue.errors[1].replaces, ["HEPH-NF-404"]);
        assert_eq!(catalogue.sent_for("HEPH-GEN-500").is_some(), !settings.is_empty());
        assert!(catalogue.included.iter().all(|entry| entry.code != "HEPH-VAL-422" && entry.code != "HEPH-NF-404"));
    }

    let required = "replaces: HEPH-NF-404, members: [{ name: m, type: string, required: true, description: D }]";
    let cases = [
        (heph_entry("ACME-NF-404", 410, "replaces: HEPH-NF-404"), "that has the status 404"),
        (heph_entry("HEPH-NF-404", 410, ""), "that has the status 404"),
        (heph_entry("HEPH-PAY-402", 402, ""), "does not start with the catalogue's prefix"),
        (heph_entry("ACME-NF-404", 404, "replaces: HEPH-NF-440"), "never sends|did you mean `HEPH-NF-404`?"),
        (heph_entry("ACME-NF-404", 404, "replaces: ACME-OLD-404"), "not a HEPH code|`aliases`"),
        (heph_entry("ACME-NF-404", 404, "replaces: HEPH-NF-404, retired: 1.0.0"), "this is retired"),
        (heph_entry("ACME-NF-404", 404, required), "no value for its member `m`"),
        (errors + &heph_entry("ACME-NF-404", 404, "replaces: HEPH-NF-404"), "`HEPH-NF-404` is replaced twice"),
    ];
    for (errors, expected) in cases {
        assert_one_fault(try_load("include: [heph]", &errors), expected);
    }
}

#[test]
fn attributes_have_values_templates_examples_and_successors() {
    let with = |attributes: &str| {
        in_folder("/nonexistent")
            .with_file("spec/hephgen.yaml", HEPH)
            .with_file("spec/attributes.yaml", attributes)
            .load()
    };
    let attribute = |keys: &str| format!("- {{ description: D, pii: false, {keys} }}\n");
    let registry = [
        "name: code.filepath, type: string, deprecated: Renamed., replaced_by: code.file.path",
        "name: code.file.path, type: any, examples: [a.rs, [1.5]]",
        "name: http.header, type: 'template[string[]]'",
        "name: otel.status, standard: true, values: [0, { value: 2, name: Failed }]",
    ];
    let attributes = with(&registry.map(attribute).concat()).unwrap().attributes;
    let summary = attributes.iter().map(|it| format!("{} {}", it.constant, it.type_name()));
    let expected = [
        "CODE_FILEPATH_DEPRECATED string",
        "CODE_FILE_PATH any",
        "HTTP_HEADER template[string[]]",
        "OTEL_STATUS integer",
    ];
    assert_eq!(Vec::from_iter(summary), expected);
    assert_eq!(attributes[1].examples, [json!("a.rs"), json!([1.5])]);
    assert_eq!(Vec::from_iter(attributes[3].value_type.values().iter().map(|it| &it.variant)), ["V0", "Failed"]);

    for (keys, expected) in [
        ("name: a", "this has no type"),
        ("name: a, values: [1, b]", "not of the same type"),
        ("name: a, type: string, replaced_by: b", "only a deprecated attribute"),
        ("name: a, type: 'template[strng]'", "did you mean `string`?"),
    ] {
        assert_one_fault(with(&attribute(keys)), expected);
    }
}

#[test]
fn a_number_is_read_as_written_wherever_it_stands() {
    let errors = "\
- code: 1
  title: T
  aliases: [
    2,  # the first
    3
  ]
  annotations:
    404: [[1.5], { 7: 2.5 }, 3.5]
    text: |
      Two
      lines.
    true:
      - - 4.5
      - 5.5
    8: { a: [] }
    9: x
";
    let entry = load(ANY_CODE, errors).errors.remove(0);
    assert_eq!(Vec::from_iter(entry.aliases.iter().map(|alias| alias.code_json())), [2, 3]);
    let expected = json!({
        "404": [[1.5], {"7": 2.5}, 3.5], "text": "Two\nlines.\n", "true": [[4.5], 5.5], "8": {"a": []}, "9": "x",
    });
    assert_eq!(json!(entry.annotations), expected);
}

#[test]
fn the_examples_in_the_manual_load() {
    let yaml = |page| Vec::from_iter(manual::blocks(page).into_iter().map(|block| block.text));
    assert_eq!(load("", &yaml("docs/catalogue/types.md")[0]).member_types[0].type_name(), Some("FieldFaultRule"));

    let [settings, errors] = &yaml("docs/catalogue/existing-codes.md")[..] else { panic!("the page has two blocks") };
    let project = in_folder("/nonexistent").with_file("spec/hephgen.yaml", settings).with_file(ERRORS, errors);
    assert_eq!(project.load().unwrap().errors[1].type_url, "urn:acme:problem:21211");
}

#[test]
fn prose_mentions_a_code_but_not_a_bare_word_or_number() {
    let errors =
        "[{ code: card.declined, title: T, aliases: [old_card] }, { code: 404, title: T }, { code: gone, title: T }]";
    let catalogue = load(ANY_CODE, errors);
    let prose = "A 404 is gone: see card.declined. Not xcard.declined or card.declined.twice, but (old_card).";
    let index = CodeIndex::new(&catalogue);
    let found = index.mentions(prose).map(|(place, entry)| format!("{} {}", &prose[place], entry.code));
    assert_eq!(Vec::from_iter(found), ["card.declined card.declined", "old_card card.declined"]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(15),
        failure_persistence: None,
        ..ProptestConfig::with_cases(200)
    })]

    #[test]
    fn codes_that_load_have_pages_and_types_of_their_own(
        codes in prop::collection::btree_set("(con|index|[aAb1é]|[-_./:#%? ]|\\.\\.){1,4}", 1..12),
    ) {
        let entry = |(index, code)| format!("- {{ code: '{code}', title: T, name: N{index}x }}\n");
        let usable = codes.iter().filter(|code| code.trim() == *code && code.contains(char::is_alphanumeric));
        let catalogue = load(ANY_CODE, &format!("# Codes\n{}", String::from_iter(usable.enumerate().map(entry))));
        let mut seen = std::collections::HashSet::new();
        for entry in &catalogue.errors {
            let below_base = entry.type_url.strip_prefix("https://acme.example/errors/").unwrap();
            prop_assert!(seen.insert(entry.page.to_lowercase()) && seen.insert(entry.type_url.clone()));
            prop_assert!(entry.page.starts_with(|c: char| c.is_ascii_alphanumeric()) && !entry.page.ends_with('.'));
            prop_assert!(entry.page.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c)));
            prop_assert!(!below_base.contains(['?', '#', ' ']) && below_base.split('/').all(|step| step != ".."));
        }
    }
}

#[test]
#[ignore = "needs HEPHKIT_REFERENCE"]
fn reference_registries_of_the_standard_load_beside_ours() {
    let published = std::path::PathBuf::from(std::env::var("HEPHKIT_REFERENCE").unwrap()).join("heph-registries");
    let settings =
        "prefix: HEPH\ntype_base: https://heph.example/errors/\nversion: 0.6.0\ninclude: [heph]\nkit: true\n";
    let catalogue = in_folder(published).with_file("spec/hephgen.yaml", settings).load().unwrap();
    assert_eq!([catalogue.errors.len(), catalogue.included.len(), catalogue.attributes.len()], [17, 33, 7]);
    assert_eq!(catalogue.sent_for("HEPH-NF-404").unwrap().detail_hint, "The requested resource was not found.");
    assert_has(catalogue.warnings[0].message(), &["`registry_sha256`"]);
}
