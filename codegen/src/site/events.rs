//! The pages of the event types.

use minijinja::value::Serde;
use minijinja::{Value, context};
use serde_json::json;

use super::{SearchEntry, Section, Site};
use crate::diagnostic::Failure;
use crate::emit::File;
use crate::emit::events::outline::{Outline, OutlineRow, Page};
use crate::model::Catalogue;

pub(super) const SECTION: Section = Section {
    name: "Events",
    href: "events/",
    is_present: |catalogue| !catalogue.events.is_empty(),
    pages,
    search: |site| site.catalogue.events.pages().map(searchable).collect(),
};

fn pages(site: &Site<'_>) -> Result<Vec<File>, Failure> {
    let events = Vec::from_iter(site.catalogue.events.pages());
    let names = Value::from_iter(events.iter().map(|event| event.name));
    let descriptions = Value::from_iter(events.iter().map(|event| site.prose(SECTION.href, event.description)));
    let index = context! { names => names.clone(), descriptions };
    let page = |event: &Page<'_>| {
        let folder = folder(event);
        let forms = Value::from_iter(event.forms.iter().map(|outline| form(site, &folder, outline)));
        site.page(
            &SECTION,
            &folder,
            "site/event.html.jinja",
            context! { name => event.name, names => names.clone(), forms },
        )
    };
    events.iter().map(page).chain([site.page(&SECTION, SECTION.href, "site/events.html.jinja", index)]).collect()
}

fn form(site: &Site<'_>, folder: &str, outline: &Outline<'_>) -> Value {
    context! {
        outline => Value::from(Serde(outline)),
        description => site.prose(folder, outline.description),
        meanings => Value::from_iter(outline.rows.iter().map(|row| site.prose(folder, row.description))),
        rules => Value::from_iter(outline.rules.iter().map(|rule| site.prose(folder, rule))),
    }
}

/// The event types as catalogue.json has them. Keys are in alphabetical order, so no feature of serde_json moves them.
pub(super) fn published(catalogue: &Catalogue) -> Vec<serde_json::Value> {
    let member = |row: &OutlineRow<'_>| {
        json!({
            "description": row.description,
            "path": row.path,
            "required": row.is_required,
            "type": row.kind,
            "values": row.choices,
        })
    };
    let event = |event: Page<'_>| {
        let mut forms = event.forms.iter().map(|form| Vec::from_iter(form.rows.iter().map(member)));
        json!({"data": forms.next(), "description": event.description, "name": event.name, "snapshot": forms.next()})
    };
    catalogue.events.pages().map(event).collect()
}

fn folder(event: &Page<'_>) -> String {
    format!("{}{}/", SECTION.href, event.name)
}

fn searchable(event: Page<'_>) -> SearchEntry {
    let members = event.forms.iter().flat_map(|form| &form.rows).map(|row| row.path.as_str());
    SearchEntry {
        href: folder(&event),
        name: event.name.to_owned(),
        title: event.name.to_owned(),
        badge: "HOS".to_owned(),
        summary: event.description.to_owned(),
        more: Vec::from_iter(members).join(" "),
        other_names: event.forms.iter().map(|form| form.rust_name.to_owned()).collect(),
        identifies_message: true,
        caution: None,
    }
}
