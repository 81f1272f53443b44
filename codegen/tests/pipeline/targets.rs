//! A project's own targets, and the rule that the generator's Rust knows no other language.

use std::fs;

use manual::Session;

use crate::pipeline::support::{Project, assert_has, entry, repository};

const SQL: &str = "files:
  - { template: seed.sql.jinja, path: seed.sql }
  - { template: page.txt.jinja, path: \"codes/{{ error.constant }}.txt\", each: errors }
";

fn with_sql() -> Project {
    Project::new()
        .with_settings("targets: [vectors]")
        .with("spec/errors.yaml", entry("ACME-PAY-402") + &entry("ACME-CARD-402"))
        .with("spec/targets/sql/target.yaml", SQL)
        .with(
            "spec/targets/sql/seed.sql.jinja",
            "{% for error in errors %}\n{{ error.code }} {{ error.status }}\n{% endfor %}",
        )
        .with("spec/targets/sql/page.txt.jinja", "{{ error.title }}\n")
}

fn seeding(template: &str) -> Project {
    with_sql().with("spec/targets/sql/seed.sql.jinja", template)
}

#[test]
fn a_folder_is_a_target_that_is_checked_and_cleaned_up() {
    let project = with_sql();
    project.run("generate", 0);
    assert_eq!(project.read("generated/sql/seed.sql"), "ACME-PAY-402 402\nACME-CARD-402 402\n");
    assert_eq!(project.read("generated/sql/codes/CARD_402.txt"), "Declined\n");

    project.write("spec/errors.yaml", entry("ACME-PAY-402"));
    assert_has(&project.run("check --only sql", 1), &["sql/seed.sql is stale", "sql/codes/CARD_402.txt is orphaned"]);
    assert_has(&project.run("generate --only sql", 0), &["removed generated/sql/codes/CARD_402.txt"]);

    fs::remove_dir_all(project.path("spec/targets/sql")).unwrap();
    project.run("generate", 0);
    assert!(!project.path("generated/sql").exists());
}

#[test]
fn a_copy_of_a_built_in_target_writes_the_same_files() {
    for name in ["openapi", "typescript", "python", "go", "java"] {
        let project = Project::new().with_settings(&format!("targets: [{name}]\ninclude: [heph]"));
        for (path, template) in project.files(repository().join("templates").join(name).to_str().unwrap()) {
            project.write(&format!("spec/targets/copy/{}", path.display()), template);
        }
        project.run("generate", 0);
        assert!(!project.files("generated/copy").is_empty());
        assert_eq!(project.files("generated/copy"), project.files(&format!("generated/{name}")));
    }
}

#[test]
fn a_folder_takes_the_place_of_a_built_in_target_made_of_templates_only() {
    let named = |name: &str| {
        Project::new()
            .with(&format!("spec/targets/{name}/target.yaml"), "files: [{ template: a, path: a }]")
            .with(&format!("spec/targets/{name}/a"), "Ours")
    };
    let project = named("go");
    project.run("generate", 0);
    assert_eq!(project.files("generated/go").len(), 1);
    for name in ["rust", "site"] {
        assert_has(&named(name).run("generate", 1), &["belongs to a built-in target"]);
    }
}

#[test]
fn every_fault_of_a_manifest_has_its_place() {
    let manifest = "files:\n  - { template: sead.sql.jinja, path: a }\n  - { template: page.txt.jinja, path: b, each: error }\nkeyword: []\n";
    let faults = with_sql().with("spec/targets/sql/target.yaml", manifest).faults();
    assert_has(&faults[0], &["spec/targets/sql/target.yaml:2:17", "did you mean `seed.sql.jinja`?"]);
    assert_has(&faults[1], &["target.yaml:3:48", "did you mean `errors`?"]);
    assert_has(&faults[2], &["target.yaml:4:1", "did you mean `keywords`?"]);

    for wrong in ["path: '{{ eror.code }}'", "path: a, when: erors", "path: a, with: { a: 1 + }"] {
        let project = with_sql().with("spec/targets/sql/target.yaml", SQL.replace("path: seed.sql", wrong));
        assert_has(&project.faults()[0], &["spec/targets/sql/target.yaml:2:", "cannot render"]);
    }
    assert_has(&seeding("a\n{{ errors[0].titel }}").faults()[0], &["spec/targets/sql/seed.sql.jinja:2:"]);
}

#[test]
fn what_no_target_would_read_is_named() {
    assert_has(&Project::new().with("spec/targets/sql/target.yml", SQL).run("generate", 1), &["has no target.yaml"]);
    assert_has(&Project::new().with("spec/targets/sql.yaml", SQL).run("generate", 1), &["belongs to no target"]);
}

#[test]
fn files_as_editors_save_them_give_the_same_output() {
    let project = seeding("\u{feff}{% for error in errors %}\r\n{{ error.code }}\r\n{% endfor %}\r\n")
        .with("spec/targets/sql/target.yaml", format!("\u{feff}{}", SQL.replace('\n', "\r\n")))
        .with("spec/targets/sql/logo.png", b"\x89PNG\xff")
        .with("spec/targets/.DS_Store", b"\xff");
    project.run("generate", 0);
    assert_eq!(project.read("generated/sql/seed.sql"), "ACME-PAY-402\nACME-CARD-402\n");
}

#[test]
fn a_target_writes_only_in_its_folder_and_each_file_once() {
    for path in
        ["../src/lib.rs", "/seed.sql", "'{{ \"..\" }}/a'", r"'..\a'", "'C:a'", "a/", "codes", "codes/PAY_402.txt"]
    {
        let project = with_sql().with("spec/targets/sql/target.yaml", SQL.replace("seed.sql }", &format!("{path} }}")));
        assert_has(&project.faults()[0], &["spec/targets/sql/target.yaml:", "path"]);
    }
}

#[test]
fn a_target_reads_only_in_its_folder() {
    let project = seeding("{% include 'parts/head.sql' %}").with("spec/targets/sql/parts/head.sql", "BEGIN;");
    project.run("generate", 0);
    assert_eq!(project.read("generated/sql/seed.sql"), "BEGIN;");

    let absolute = project.path("spec/errors.yaml").display().to_string();
    for name in ["../../errors.yaml", &absolute, "docs/error.md.jinja"] {
        let faults = seeding(&format!("{{% include {name:?} %}}")).faults();
        assert_has(&faults[0], &["seed.sql.jinja:1:", "only the files of its target's folder"]);
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../../errors.yaml", project.path("spec/targets/sql/link")).unwrap();
        assert_has(&project.run("generate", 1), &["leads out of its target's folder"]);
    }
}

#[test]
fn a_template_that_runs_away_is_stopped() {
    let cases = [
        (
            "{% for a in range(9999) %}{% for b in range(9999) %}{% set c = a | string * 999 %}{% endfor %}{% endfor %}",
            "steps",
        ),
        ("{% set a = namespace(b='x') %}{% for _ in range(99) %}{% set a.b = a.b ~ a.b %}{% endfor %}", "steps"),
        ("{% for a in range(70) %}{{ 'x' * 1000000 }}{% endfor %}", "MiB"),
        ("{% macro again() %}{{ again() }}{% endmacro %}{{ again() }}", "recursion"),
        ("{% include 'seed.sql.jinja' %}", "recursion"),
    ];
    for (template, cause) in cases {
        assert_has(&seeding(template).faults()[0], &["spec/targets/sql/seed.sql.jinja:1:", "was stopped", cause]);
    }
}

#[test]
fn a_manifest_spells_names_types_and_text_and_gives_the_pages_a_snippet() {
    let manifest = r#"
files: [{ template: seed.sql.jinja, path: seed.sql }]
snippet: { label: SQL, template: page.txt.jinja, comment: -- }
case: snake
keywords: [order, select]
types: { integer: bigint, list: "{} array", optional: "{} null" }
escapes:
  quoted: { replace: { "'": "''" }, before: "'", after: "'" }
"#;
    let members = "  members: [{ name: Order, type: 'integer[]', description: It's }]\n";
    let template = "{% for it in errors[0].members %}{{ it.identifier }} {{ it.spelling }} {{ it.description | quoted }}{% endfor %}";
    let project = seeding(template)
        .with_settings("targets: [docs]")
        .with("spec/errors.yaml", entry("ACME-PAY-402") + members)
        .with("spec/targets/sql/target.yaml", manifest)
        .with("spec/targets/sql/page.txt.jinja", "select {{ error.status }} < 500 -- Why\n");
    project.run("generate", 0);
    assert_eq!(project.read("generated/sql/seed.sql"), "order_ bigint array null 'It''s'");
    let page = project.read("generated/docs/errors/ACME-PAY-402.md");
    assert_has(&page, &["## In SQL\n\n```sql\nselect 402 < 500 -- Why\n```"]);
    assert!(!page.contains("Rust"));
    project.run("site", 0);
    let page = project.read("site/errors/ACME-PAY-402/index.html");
    assert_has(&page, &[">SQL</label>", "<b>select</b> <i>402</i> &lt; <i>500</i> <span>-- Why</span>"]);
}

#[test]
fn the_target_docs_writes_the_event_pages_and_every_target_sees_events() {
    let project = seeding("{{ events | map(attribute='name') | first }}")
        .with_settings("targets: [docs, events]")
        .with("spec/events.yaml", fs::read(repository().join("spec/events.yaml")).unwrap());
    project.run("generate --only docs,sql", 0);
    let name = project.read("generated/sql/seed.sql");
    assert!(project.path(&format!("generated/docs/events/{name}.md")).exists(), "{name}");
}

#[test]
fn the_manuals_target_runs() {
    let project = Project::new();
    project.follow(Session::of("docs/catalogue/targets.md"));
    assert_has(&project.read("generated/sql/seed.sql"), &["VALUES ('ACME-PAY-402', 402, 'Declined');"]);
}

#[test]
fn the_template_reference_is_up_to_date() {
    let path = repository().join("docs/reference/template-reference.md");
    let reference = hephkit_codegen::emit::template_reference();
    if std::env::var_os("OVERWRITE").is_some() {
        fs::write(&path, &reference).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap().replace("\r\n", "\n") == reference, "run this test with OVERWRITE=1");
}

#[test]
fn every_field_in_the_reference_is_described_and_can_be_read() {
    let reference = hephkit_codegen::emit::template_reference();
    assert!(!reference.contains("|  |"), "{reference}");
    let holders = [
        ("Variables", ""),
        ("Settings", "settings."),
        ("Error", "errors[0]."),
        ("Attribute", "attributes[0]."),
        ("Event", "events[0]."),
        ("Member", "events[0].data.members[0]."),
        ("Type", "events[0].data.members[0]."),
    ];
    let mut template = String::new();
    for (title, holder) in holders {
        let section = reference.split("\n## ").find(|section| section.starts_with(&format!("{title}\n"))).unwrap();
        for name in section.lines().filter_map(|row| row.strip_prefix("| `")?.split('`').next()) {
            template += &format!("{{{{ {holder}{name} | literal }}}}\n");
        }
    }
    let project = seeding(&template);
    for registry in ["spec/events.yaml", "spec/attributes.yaml"] {
        project.write(registry, fs::read(repository().join(registry)).unwrap());
    }
    project.run("generate --only sql", 0);
    assert!(project.read("generated/sql/seed.sql").lines().count() > 80);
}

#[test]
fn annotations_reach_templates_and_no_built_in_target_publishes_them() {
    let notes = "  annotations: { owner: team-zebra, grpc: { status: 9 } }\n";
    let attribute = "- { name: a.b, type: string, description: D, pii: false, annotations: { owner: team-zebra } }";
    let project = seeding("{{ errors[0].annotations.grpc.status + 1 }} {{ attributes[0].annotations.owner }}")
        .with_settings("")
        .with("spec/errors.yaml", entry("ACME-PAY-402") + notes)
        .with("spec/attributes.yaml", attribute);
    project.run("generate", 0);
    project.run("site --out generated/site", 0);
    assert_eq!(project.read("generated/sql/seed.sql"), "10 team-zebra");
    for (path, bytes) in project.files("generated") {
        assert_eq!(String::from_utf8(bytes).unwrap().contains("zebra"), path.starts_with("sql/seed.sql"), "{path:?}");
    }
}

#[test]
fn only_a_target_in_packages_gets_a_manifest() {
    let project = Project::new().with_settings("packages: { go: example.com/acme/errors, python: acme-errors }");
    project.run("generate", 0);
    assert_has(&project.read("generated/go/go.mod"), &["module example.com/acme/errors\n"]);
    assert_has(&project.read("generated/python/pyproject.toml"), &["name = \"acme-errors\"", "version = \"1.0.0\""]);
    assert!(project.has("generated/python/acme_errors/errors.py") && !project.has("generated/typescript/package.json"));

    for (packages, fault) in [("{ pyton: a }", "did you mean `python`?"), ("{ python: '@acme/a' }", "cannot have")] {
        assert_has(
            &Project::new().with_settings(&format!("packages: {packages}")).faults()[0],
            &["hephgen.yaml:4:", fault],
        );
    }
}

/// Fetching List One from PyPI and recognising a leaked stack trace have nothing to do with what is generated.
#[test]
fn no_rust_file_of_the_pipeline_names_another_language() {
    let mut pending =
        Vec::from_iter(["emit", "load", "model", "site", "write"].map(|it| repository().join("codegen/src").join(it)));
    let mut checked = 0;
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        checked += 1;
        let text = fs::read_to_string(&path).unwrap().replace("A Python package", "").replace("a Python package", "");
        for word in text.split(|c: char| !c.is_alphanumeric()) {
            let names = ["typescript", "python", "golang", "java", "kotlin", "openapi", "jsdoc", "docstring"];
            assert!(word != "Go" && !names.contains(&word.to_lowercase().as_str()), "{path:?} names {word}");
        }
        assert!(!text.contains("\"go\"") && !text.contains(" go_"), "{path:?} names Go");
    }
    assert!(checked > 50);
}
