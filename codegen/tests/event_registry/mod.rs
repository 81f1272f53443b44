//! The event registry: its faults, what is generated from it, and its permanence.

mod compiled;
mod faults;
mod permanence;

use crate::project::Project;

/// The registry that the manual shows.
fn documented_registry() -> String {
    manual::block("docs/catalogue/event-registry.md", "yaml")
}

const SETTINGS: &str = "prefix: ACME\ntype_base: https://acme.example/errors/\nversion: 1.0.0\nkit: true\n";

fn project(registry: &str) -> Project {
    Project::empty().with("spec/hephgen.yaml", SETTINGS).with("spec/events.yaml", registry)
}

#[test]
fn a_type_gets_its_page_schema_and_example_and_loses_them_with_its_name() {
    let folder = project(&documented_registry());
    folder.run("generate", 0);
    let paths = ["docs/events/NAME.md", "schemas/events/NAME.schema.json", "examples/events/NAME.json"];
    let [page, schema, example] =
        paths.map(|path| format!("generated/{}", path.replace("NAME", "unit.minibar_restocked")));
    let row = "| `items[].quantity` | count | with its parent | How many. | `events/catalogue` |";
    assert!(folder.read(&page).contains(row));

    folder.write("spec/events.yaml", documented_registry().replace("restocked", "filled"));
    assert!(folder.has(&schema) && folder.has(&example));
    folder.run("generate", 0);
    assert!(!folder.has(&page) && !folder.has(&schema) && !folder.has(&example));
}

#[test]
fn the_site_has_a_searchable_page_for_each_type_on_which_prose_stays_text() {
    let folder = project(&documented_registry().replace("How many.", "How many <script>."));
    folder.run("site", 0);
    let read = |path| folder.read(&format!("site/{path}"));
    let page = read("events/unit.minibar_restocked/index.html");
    assert!(page.contains("<code>items[].quantity</code>") && page.contains("How many &lt;script&gt;."), "{page}");
    assert!(read("events/index.html").contains(r#"href="../events/unit.minibar_restocked/""#));
    assert!(read("assets/search-index.js").contains("items[].quantity"));
}
