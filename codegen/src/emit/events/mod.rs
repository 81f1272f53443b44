//! What is generated from the event registry, other than Rust.

pub(crate) mod example;
pub(crate) mod outline;
pub(crate) mod schema;

use minijinja::context;
use minijinja::value::Serde;

use super::{File, Templates, notice, pretty_json, rust};
use crate::diagnostic::Failure;
use crate::model::Catalogue;

/// The target `events`: pages, schemas, examples and tests.
pub(crate) fn emit(catalogue: &Catalogue, templates: &Templates) -> Result<Vec<File>, Failure> {
    let Catalogue { events, settings, .. } = catalogue;
    if events.is_empty() {
        return Ok(Vec::new());
    }
    let schema_file = |name: &str, mut schema: serde_json::Value| {
        schema["$comment"] = notice(settings).into();
        schema.sort_all_objects();
        File::new(format!("schemas/events/{name}.schema.json"), pretty_json(&schema))
    };
    let mut files = vec![schema_file("event", schema::event(events))];
    for form in events.forms() {
        files.push(schema_file(&form.name(), schema::data(form)));
        files.push(File::new(format!("examples/events/{}.json", form.name()), pretty_json(&example::event(form))));
    }

    let pages = Vec::from_iter(events.pages());
    let index = templates.render("events/index.md.jinja", context! { events => Serde(&pages) })?;
    files.push(File::new("docs/events/README.md", index));
    for page in &pages {
        let text = templates.render("events/type.md.jinja", context! { event => Serde(page) })?;
        files.push(File::new(format!("docs/events/{}.md", page.name), text));
    }

    files.extend(rust::events::tests_file(catalogue));
    Ok(files)
}
