//! Templates overridden from a folder.

use crate::support::{Project, assert_has};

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
