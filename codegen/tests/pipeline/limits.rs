//! The generator's rows of docs/reference/limits.md, each on both sides of its boundary.

use std::fs::File;

use hephkit_codegen::diagnostic::Source;

use crate::pipeline::support::{Project, SETTINGS, assert_has, entry};

const INIT: &str = "init --prefix ACME --type-base https://acme.example/errors/ --from codes.csv";

/// `diff` loads everything and writes nothing.
#[track_caller]
fn assert_boundary(limit: usize, message: &str, project: impl Fn(usize) -> Project) {
    project(limit).run("diff", 0);
    assert_has(&project(limit + 1).run("diff", 1), &[message]);
}

/// What the parser finds wrong with `text`, a list whose items are no registry's entries.
fn refusal(text: &str) -> Option<String> {
    let project = Project::new().with("spec/errors.yaml", text);
    let failure = hephkit_codegen::Project::new(project.path("")).load().unwrap_err();
    Some(failure.diagnostics()[0].message().to_owned()).filter(|message| !message.contains("must be a map"))
}

fn events(types: &str, data: &str) -> Project {
    let registry = format!(
        "types:\n  t0: {{type: count, description: D.}}\n{types}events:\n  unit.used: {{description: D., data: {{{data}}}}}\n"
    );
    Project::new().with("spec/events.yaml", registry)
}

fn members(count: usize, of_type: &str) -> String {
    (0..count).map(|index| format!("m{index}: {of_type}, ")).collect()
}

#[test]
fn a_file_far_past_its_limit_is_refused_unread() {
    let project = Project::new();
    File::create(project.path("large")).unwrap().set_len((1 << 30) + 1).unwrap();
    assert_has(&project.run("audit large", 2), &["cannot read large: it is larger than 1024 MiB"]);
    assert_has(&project.run("transcribe large", 2), &["cannot read large: it is larger than 64 MiB"]);
    project.write("generated/src/lib.rs", "");
    std::fs::rename(project.path("large"), project.path("generated/src/lib.rs")).unwrap();
    assert_has(&project.run("check", 1), &["the generator did not write this file", "generated/src/lib.rs"]);
    File::create(project.path("large")).unwrap().set_len(64 << 20).unwrap();
    assert_eq!(Source::read_bytes(&project.path("large")).unwrap().len(), 64 << 20);
}

#[test]
fn yaml_nests_128_deep() {
    assert_eq!(refusal(&("- ".repeat(128) + "x")), None);
    assert_eq!(refusal(&("- ".repeat(129) + "x")).unwrap(), "lists and maps nest more than 128 deep");
}

#[test]
fn an_alias_counts_as_all_the_text_that_it_stands_for() {
    let repeated = |times: usize| format!("- &a {}\n{}", "x".repeat(1 << 18), "- *a\n".repeat(times - 1));
    assert_eq!(refusal(&repeated(256)), None);
    assert_has(&refusal(&repeated(257)).unwrap(), &["more than 64 MiB of text"]);
}

#[test]
fn an_alias_counts_as_all_the_values_that_it_stands_for() {
    let square = format!("- &a [{}]\n{}", "x,".repeat(1415), "- *a\n".repeat(1415));
    assert_has(&refusal(&square).unwrap(), &["more than 2000000 keys and values"]);
}

#[test]
fn a_file_is_given_up_after_1000_faults() {
    let faults = |count| Project::new().with("spec/errors.yaml", "- x\n".repeat(count)).faults();
    assert_has(faults(1000).last().unwrap(), &[":1000:3 an error must be a map"]);
    let given_up = faults(5000);
    assert_eq!(given_up.len(), 1001);
    assert_has(&given_up[1000], &[":1001:3 this file has more than 1000 faults"]);
}

#[test]
fn a_code_is_suggested_for_100_unknown_replacements() {
    let retired = |number| entry(&format!("ACME-OLD-{number}")) + "  retired: 0.1.0\n  replaced_by: ACME-PAY-403\n";
    let entries = entry("ACME-PAY-402") + &(100..201).map(retired).collect::<String>();
    let printed = Project::new().with("spec/errors.yaml", entries).run("diff --format github", 1);
    assert_eq!(["which is not registered", "did you mean"].map(|text| printed.matches(text).count()), [101, 100]);
}

#[test]
fn a_release_is_recorded_only_if_its_lock_can_be_read_again() {
    let catalogue = |hint: &str| {
        let entries = (100..400).map(|number| entry(&format!("ACME-PAY-{number}")).replace("Pay.", hint));
        Project::new().with_settings("targets: []").with("spec/errors.yaml", entries.collect::<String>())
    };
    let ordinary = catalogue("Use a ratio in [0, 1).");
    ordinary.run("release 1.0.0", 0);
    ordinary.run("check", 0);

    let like_yaml = catalogue("'Range: [0, 1).'");
    assert_has(&like_yaml.run("release 1.0.0", 1), &["brackets nest more than 256 deep"]);
    assert!(!like_yaml.has("spec/released.lock"));
}

#[test]
fn includes_nest_32_deep() {
    assert_boundary(32, "includes nest more than 32 deep", |depth| {
        (1..=depth).fold(Project::new().with_settings("include: [c1]"), |project, level| {
            let next = if level < depth { format!("include: [../c{}]", level + 1) } else { String::new() };
            project.with(&format!("c{level}/spec/hephgen.yaml"), format!("{SETTINGS}{next}"))
        })
    });
}

#[test]
fn names_have_a_greatest_length() {
    assert_boundary(255, "255", |length| {
        let attribute = format!("- {{name: a.{}, type: string, description: D., pii: false}}", "b".repeat(length - 2));
        Project::new().with("spec/attributes.yaml", attribute)
    });
    assert_boundary(64, "up to 63", |length| {
        let member = format!("  members: [{{name: {}, type: string, description: D.}}]", "m".repeat(length));
        Project::new().with("spec/errors.yaml", entry("ACME-PAY-402") + &member)
    });
    assert_boundary(64, "64", |length| events("", &format!("{}: t0", "m".repeat(length))));
    assert_boundary(100, "100", |length| {
        let project = events("", "a: t0");
        project.edit("spec/events.yaml", "unit.used", &format!("{}.{}", "a".repeat(49), "b".repeat(length - 50)));
        project
    });
}

#[test]
fn event_data_has_a_greatest_width_depth_and_size() {
    assert_boundary(127, "1 to 127 members", |count| events("", &members(count, "t0")));
    assert_boundary(8, "more than 8 lists and objects", |depth| {
        let list = |level| format!("  t{level}: {{list: t{}, description: D.}}\n", level - 1);
        events(&(1..=depth).map(list).collect::<String>(), &format!("a: t{depth}"))
    });
    assert_boundary(1000, "more than 1000 members", |count| {
        let object = |name, members| format!("  {name}: {{members: {{{members}}}, description: D.}}\n");
        let outer = members(10, "inner") + &"extra: t0".repeat(count - 1000);
        events(&(object("inner", members(99, "t0")) + &object("outer", outer)), "a: outer")
    });
}

#[test]
fn a_sheet_has_its_headings_near_the_top_and_at_most_100000_rows() {
    let sheet = |above, rows| "title\n".repeat(above) + "code,status,title\n" + &"PAY-402,402,No\n".repeat(rows);
    let init = |text, exit_code| Project::empty().with("codes.csv", text).run(INIT, exit_code);
    init(sheet(100, 1), 0);
    assert_has(&init(sheet(101, 1), 1), &["up to 100 rows"]);
    assert_has(&init(sheet(0, 100_001), 1), &["more than 100000 rows", "codes.csv:100002:1"]);
    assert_has(&init(sheet(0, 1100), 1), &["imported 1 of 1100 codes"]);
}

#[test]
#[cfg(target_os = "linux")]
fn the_empty_cells_of_a_wide_sheet_take_no_memory() {
    let headings: String = (0..16_000).map(|number| format!(",h{number}")).collect();
    let rows: String = (0..5000).map(|number| format!("c{number},T\n")).collect();
    let project = Project::empty().with("codes.csv", format!("code,title{headings}\n{rows}"));
    let mut capped = std::process::Command::new("sh");
    capped.args(["-c", &format!("ulimit -d 3000000 && \"$0\" {INIT}"), env!("CARGO_BIN_EXE_hephgen")]);
    let output = capped.current_dir(project.path("")).output().unwrap();
    assert_has(&String::from_utf8_lossy(&output.stdout), &["imported 5000 of 5000 codes"]);
}

#[test]
fn an_audit_shows_100_findings_of_one_response() {
    let body: String = (0..150).map(|index| format!(r#""m{index}":1,"m{index}":1,"#)).collect();
    let recording = format!("HTTP/1.1 400 Bad\ncontent-type: application/problem+json\n\n{{{body}\"z\":1}}");
    let report = Project::new().with("recording", recording).run("audit recording --format github", 1);
    assert_eq!(report.matches("::error").count(), 100);
}

#[test]
fn an_audit_suggests_a_code_for_100_unknown_ones() {
    let response = |number| format!("HTTP/1.1 402 No\n\n{{\"code\": \"ACME-PAY-{number}\"}}\n");
    let project = Project::new().with("recording", (100..201).map(response).collect::<String>());
    assert_eq!(project.run("audit recording --format github", 1).matches("did you mean").count(), 100);
}

#[test]
fn a_long_list_of_changes_and_a_long_diff_are_cut_short() {
    let entries: String = (100..350).map(|number| entry(&format!("ACME-PAY-{number}"))).collect();
    let project = Project::new().with_settings("targets: [docs]").with("spec/errors.yaml", entries);
    let printed = project.run("generate", 0);
    assert_eq!(printed.matches("wrote ").count(), 200);
    assert_has(&printed, &["... and 51 more"]);
    project.write("generated/docs/README.md", "");
    let printed = project.run("check --format github", 1);
    let diff = printed.split_once("--- on disk").unwrap().1.split_once("... and ").unwrap().0;
    assert_eq!(diff.matches("%0A").count(), 60);
}

#[test]
fn a_template_that_runs_away_is_stopped_at_its_place() {
    let endless = r#"{% include "docs/error.md.jinja" %}"#;
    for (template, cause) in [(endless, "recursion limit"), ("{{ range(100001) | length }}", "too many elements")] {
        let project = Project::new().with_settings("templates: own").with("own/docs/error.md.jinja", template);
        assert_has(&project.run("generate", 1), &["own/docs/error.md.jinja:1:", cause]);
    }
}
