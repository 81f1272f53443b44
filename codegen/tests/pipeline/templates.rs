//! Templates overridden from a folder.

use crate::pipeline::support::{Project, assert_has, entry};

fn overriding(name: &str, template: &str) -> Project {
    Project::new().with_settings("templates: look").with(&format!("look/{name}"), template)
}

#[test]
fn an_override_replaces_one_template_and_may_include_partials() {
    let project = overriding("docs/error.md.jinja", "{{ error.code }}\r\n{% include 'partials/foot.md' %}")
        .with("look/partials/foot.md", "By {{ settings.name }}\n")
        .with("look/.DS_Store", b"\xff");
    project.run("generate", 0);
    assert_eq!(project.read("generated/docs/errors/ACME-PAY-402.md"), "ACME-PAY-402\nBy ACME\n");
    assert_has(&project.read("generated/docs/README.md"), &["## Error codes"]);
}

#[test]
fn a_fault_in_an_override_has_its_place() {
    for template in ["Title\n{{ error.titel }}", "Title\n{% if %}"] {
        assert_has(&overriding("docs/error.md.jinja", template).faults()[0], &["look/docs/error.md.jinja:2:"]);
    }
}

#[test]
fn an_override_of_nothing_is_a_fault() {
    for name in ["docs/errors.md.jinja", "docs/error.md"] {
        assert_has(&overriding(name, "").faults()[0], &["did you mean `docs/error.md.jinja`?"]);
    }
}

#[test]
fn overrides_keep_the_variables_that_0_1_0_gave_them() {
    let overrides = [
        ("docs/error.md.jinja", "{{ error.code }} {{ replacement }} {{ related[0].href }} {{ samples }} {{ example }}"),
        ("docs/index.md.jinja", "{{ areas[0].errors[0].title }} {{ included }} {{ has_events or has_attributes }}"),
        ("openapi/components.yaml.jinja", "{% for name, json in codes[0] | example %}{{ name | literal }}{% endfor %}"),
        ("typescript/errors.ts.jinja", "{{ codes[0].title | jsdoc }}{% include 'typescript/problem.ts.jinja' %}"),
        ("python/errors.py.jinja", "{{ codes[0].title | docstring }} {{ codes[0].retirement }}"),
        (
            "site/code.html.jinja",
            "{{ code.code }} {{ languages[0][1] }} {{ replaces }} {{ nearby[0].title }} {{ status.name }}",
        ),
    ];
    let project =
        overriding("partials/none", "").with("spec/errors.yaml", entry("ACME-PAY-402") + &entry("ACME-PAY-403"));
    for (name, template) in overrides {
        project.write(&format!("look/{name}"), template);
    }
    project.run("generate", 0);
    project.run("site", 0);
    assert_has(&project.read("generated/docs/errors/ACME-PAY-402.md"), &["ACME-PAY-403.md", "HTTP/1.1 402"]);
    assert_has(&project.read("site/errors/ACME-PAY-402/index.html"), &["ACME-PAY-402 Rust [] Declined 402 Payment"]);
}
