//! docs/: a Markdown page for each code, an index, and a page each for currencies and attributes.

use std::collections::HashMap;

use minijinja::value::Serde;
use minijinja::{Value, context};
use rayon::prelude::*;

use super::example::Example;
use super::related::Related;
use super::{File, Templates, markdown};
use crate::diagnostic::Failure;
use crate::model::{Catalogue, ErrorEntry};

pub(super) fn emit(catalogue: &Catalogue, templates: &Templates) -> Result<Vec<File>, Failure> {
    let page = |path: &str, template: &str, context: Value| {
        Ok(File::new(format!("docs/{path}.md"), templates.render(&format!("docs/{template}.md.jinja"), context)?))
    };
    let related = Related::new(catalogue);
    let own = catalogue.errors.par_iter().map(|entry| (entry.code.as_str(), link(entry, true)));
    let included = catalogue.included.par_iter().map(|entry| (entry.code.as_str(), link(entry, false)));
    let links: HashMap<_, _> = own.chain(included).collect();
    let links_to = |entries: &[&ErrorEntry]| Value::from_iter(entries.iter().map(|to| links[to.code.as_str()].clone()));

    let code_page = |entry: &ErrorEntry| {
        let example = Example::of(entry);
        let context = context! {
            error => Serde(entry),
            replacement => entry.replaced_by.as_deref().and_then(|code| links.get(code).cloned()),
            related => links_to(&related.to(entry)),
            example => example.response(),
            samples => Value::from_iter(example.members().map(|(_, sample)| sample.to_string())),
        };
        page(&format!("errors/{}", entry.code), "error", context)
    };
    let mut pages: Vec<_> = catalogue.errors.par_iter().map(code_page).collect();

    let areas = related.areas.iter().map(|(name, entries)| context!(name => *name, errors => links_to(entries)));
    let index = context! {
        areas => Value::from_iter(areas),
        included => links_to(&Vec::from_iter(&catalogue.included)),
        has_currencies => !catalogue.currencies.is_empty(),
        has_events => !catalogue.events.is_empty() && catalogue.settings.targets.contains(&"events"),
        has_attributes => !catalogue.attributes.is_empty(),
    };
    pages.push(page("README", "index", index));
    if !catalogue.currencies.is_empty() {
        let context = context! {
            accepted => Serde(Vec::from_iter(catalogue.accepted_currencies().map(|(currency, _)| currency))),
            rejected => Serde(Vec::from_iter(catalogue.rejected_currencies())),
            withdrawn => Serde(&catalogue.withdrawn_currencies),
            pin => Serde(&catalogue.pin),
        };
        pages.push(page("currencies", "currencies", context));
    }
    if !catalogue.attributes.is_empty() {
        pages.push(page("attributes", "attributes", context!(attributes => Serde(&catalogue.attributes))));
    }
    pages.into_iter().collect()
}

/// What a list shows of a code. `href` is from errors/, and `title` is already Markdown.
fn link(entry: &ErrorEntry, has_page: bool) -> Value {
    context! {
        code => entry.code.as_str(),
        status => entry.status,
        title => markdown::escape(&entry.title),
        is_retired => entry.retired.is_some(),
        href => if has_page { format!("{}.md", entry.code) } else { entry.type_url.clone() },
    }
}
