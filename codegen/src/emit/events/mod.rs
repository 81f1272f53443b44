//! What is generated from the event registry, other than Rust.

pub(crate) mod example;
pub(crate) mod outline;
pub(crate) mod schema;

use super::{File, notice, pretty_json, rust};
use crate::model::Catalogue;

/// The target `events`: schemas, examples and tests.
pub(crate) fn emit(catalogue: &Catalogue) -> Vec<File> {
    let Catalogue { events, settings, .. } = catalogue;
    if events.is_empty() {
        return Vec::new();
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

    files.extend(rust::events::tests_file(catalogue));
    files
}
