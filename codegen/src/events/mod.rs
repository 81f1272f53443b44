//! The event registry: its model, its loader, and everything that is generated from it.

mod example;
mod load;
mod model;
pub(crate) mod outline;
mod rust;
mod schema;

use minijinja::context;
use minijinja::value::Serde;

pub(crate) use self::load::keys::REGISTRY;
pub(crate) use self::load::read;
pub use self::model::Events;
use crate::diagnostic::Failure;
use crate::emit::rust::print;
use crate::emit::{File, Templates, notice, pretty_json};
use crate::model::{Catalogue, Runtime};

/// The crate that the generated event types are built on, if the catalogue has any.
fn runtime(catalogue: &Catalogue) -> Option<Runtime> {
    catalogue.settings.kit.filter(|_| !catalogue.events.is_empty())
}

/// The generated crate's `events` module, which the target `rust` writes.
pub(crate) fn rust_module(catalogue: &Catalogue) -> Option<File> {
    let items = rust::module(&catalogue.events, runtime(catalogue)?);
    Some(print::file("src/events.rs", &catalogue.settings, &items))
}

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

    if let Some(runtime) = runtime(catalogue).filter(|_| settings.targets.contains(&"rust")) {
        let tests = print::items(rust::tests::file(events, &settings.crate_path(), runtime));
        files.push(print::file("tests/events.rs", settings, &tests));
    }
    Ok(files)
}
