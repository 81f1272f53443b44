//! The event registry: its faults, what is generated from it, and its permanence.

mod compiled;
mod faults;
mod permanence;

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

/// The registry that the manual shows.
fn documented_registry() -> &'static str {
    let page = include_str!("../../../docs/event-registry.md");
    page.split_once("```yaml\n").unwrap().1.split_once("```").unwrap().0
}

fn write(root: &Path, path: &str, text: &str) {
    fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
    fs::write(root.join(path), text).unwrap();
}

const SETTINGS: &str = "prefix: ACME\ntype_base: https://acme.example/errors/\nversion: 1.0.0\nkit: true\n";

fn project(registry: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    write(folder.path(), "spec/hephgen.yaml", SETTINGS);
    write(folder.path(), "spec/events.yaml", registry);
    folder
}

/// Standard output if the command succeeds, and standard error if it exits with 1.
fn hephgen(root: &Path, arguments: &[&str]) -> Result<String, String> {
    let output = Command::new(env!("CARGO_BIN_EXE_hephgen")).arg("-C").arg(root).args(arguments).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    match output.status.code() {
        Some(0) => Ok(stdout),
        Some(1) => Err(stderr),
        code => panic!("exit code {code:?}: {stderr}"),
    }
}

#[test]
fn a_type_gets_its_page_schema_and_example_and_loses_them_with_its_name() {
    let folder = project(documented_registry());
    hephgen(folder.path(), &["generate"]).unwrap();
    let paths = ["docs/events/NAME.md", "schemas/events/NAME.schema.json", "examples/events/NAME.json"];
    let [page, schema, example] =
        paths.map(|path| folder.path().join("generated").join(path.replace("NAME", "unit.minibar_restocked")));
    let row = "| `items[].quantity` | count | yes | How many. | `events/catalogue` |";
    assert!(fs::read_to_string(&page).unwrap().contains(row));

    write(folder.path(), "spec/events.yaml", &documented_registry().replace("restocked", "filled"));
    assert!(schema.exists() && example.exists());
    hephgen(folder.path(), &["generate"]).unwrap();
    assert!(!page.exists() && !schema.exists() && !example.exists());
}

#[test]
fn the_site_has_a_searchable_page_for_each_type_on_which_prose_stays_text() {
    let folder = project(&documented_registry().replace("How many.", "How many <script>."));
    let site = folder.path().join("public");
    hephgen(folder.path(), &["site", "--out", site.to_str().unwrap()]).unwrap();
    let read = |path| fs::read_to_string(site.join(path)).unwrap();
    let page = read("events/unit.minibar_restocked/index.html");
    assert!(page.contains("<code>items[].quantity</code>") && page.contains("How many &lt;script&gt;."), "{page}");
    assert!(read("events/index.html").contains(r#"href="unit.minibar_restocked/""#));
    assert!(read("assets/search-index.js").contains("items[].quantity"));
}
