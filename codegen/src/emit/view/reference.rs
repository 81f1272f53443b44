//! The manual's page of template variables and filters.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::body::BodyView;
use super::errors::{AliasView, ErrorView, LinkView};
use super::groups::{AreaView, StatusView};
use super::record::{Field, View};
use super::registries::{AttributeView, CurrencyView, EventView, SettingsView};
use super::types::{MemberView, TypeView, ValueView};
use super::uses::Uses;
use super::{GLOBALS, SnippetView, TargetView};
use crate::emit::render::filters::FILTERS;
use crate::model::{Attribute, ErrorEntry, Settings};

const INTRODUCTION: &str = "\
<!-- Generated from codegen/src/emit/view/. Refresh it with `OVERWRITE=1 cargo test --test generator reference_is_up_to_date`. -->

# Template reference

What the templates of a [target](../catalogue/targets.md) can use. Beside the variables below, each sees its [`target`](#target), the
item of its `each` and the variables of its `with`. With `snippets: true` it also sees each [snippet](#snippet) of its
error, as `snippets`. A member and an attribute also have the fields of their [type](#type).
";

/// Every variable, field and filter that templates have, as a page of Markdown.
pub fn template_reference() -> String {
    // The other settings are about the run, and not about the catalogue.
    let is_shown = |name: &str| SettingsView::FIELDS.iter().any(|field| field.name == name);
    let settings = Vec::from_iter(Settings::FIELDS.iter().copied().filter(|(name, _)| is_shown(name)));
    let attribute = Vec::from_iter(Attribute::FIELDS.iter().copied().filter(|(name, _)| *name != "value_type"));
    let sections = [
        section("Variables", rows(GLOBALS, &[])),
        section("Filters", FILTERS.iter().map(|filter| row(filter.name, filter.about)).collect()),
        section("Settings", rows(SettingsView::FIELDS, &settings)),
        section("Body", rows(Arc::<BodyView>::FIELDS, &[])),
        section("Target", rows(TargetView::FIELDS, &[])),
        section("Uses", rows(Arc::<Uses>::FIELDS, &[])),
        section("Error", rows(ErrorView::FIELDS, ErrorEntry::FIELDS)),
        section("Alias", rows(AliasView::FIELDS, &[])),
        section("Link", rows(LinkView::FIELDS, &[])),
        section("Area", rows(AreaView::FIELDS, &[])),
        section("Status", rows(StatusView::FIELDS, &[])),
        section("Snippet", rows(SnippetView::FIELDS, &[])),
        section("Member", rows(MemberView::FIELDS, &[])),
        section("Type", rows(TypeView::FIELDS, &[])),
        section("Value", rows(ValueView::FIELDS, &[])),
        section("Attribute", rows(AttributeView::FIELDS, &attribute)),
        section("Currency", rows(CurrencyView::FIELDS, &[])),
        section("Event", rows(EventView::FIELDS, &[])),
    ];
    INTRODUCTION.to_owned() + &sections.concat()
}

fn section(title: &str, rows: String) -> String {
    format!("\n## {title}\n\n| Name | Is |\n|---|---|\n{rows}")
}

/// Sorted by name. A view's words come before those of the `model` that it shows.
fn rows<T>(fields: &[Field<T>], model: &[(&'static str, &'static str)]) -> String {
    let mut about = BTreeMap::from_iter(model.iter().copied());
    for field in fields {
        if !field.about.is_empty() || !about.contains_key(field.name) {
            about.insert(field.name, field.about);
        }
    }
    about.into_iter().map(|(name, about)| row(name, about)).collect()
}

fn row(name: &str, about: &str) -> String {
    format!("| `{name}` | {} |\n", about.trim())
}
