//! The manual's page of template variables and filters.

use super::errors::{AreaView, ErrorView, LinkView};
use super::record::{Field, View};
use super::registries::{AttributeView, CurrencyView, SettingsView};
use super::types::MemberView;
use super::{GLOBALS, SnippetView, TargetView};
use crate::emit::render::filters::FILTERS;

const INTRODUCTION: &str = "\
<!-- Generated from codegen/src/emit/view/. Refresh it with `OVERWRITE=1 cargo test --test pipeline template_reference`. -->

# Template reference

What the templates of a [target](targets.md) can use. Beside the variables below, each sees its [`target`](#target), the
item of its `each` and the variables of its `with`. With `snippets: true` it also sees each [snippet](#snippet) of its
error, as `snippets`.
";

/// Every variable, field and filter that templates have, as a page of Markdown.
pub fn template_reference() -> String {
    let sections = [
        section("Variables", rows(GLOBALS)),
        section("Filters", FILTERS.iter().map(|filter| row(filter.name, filter.about))),
        section("Settings", rows(SettingsView::FIELDS)),
        section("Target", rows(TargetView::FIELDS)),
        section("Error", rows(ErrorView::FIELDS)),
        section("Member", rows(MemberView::FIELDS)),
        section("Link", rows(LinkView::FIELDS)),
        section("Area", rows(AreaView::FIELDS)),
        section("Snippet", rows(SnippetView::FIELDS)),
        section("Attribute", rows(AttributeView::FIELDS)),
        section("Currency", rows(CurrencyView::FIELDS)),
    ];
    INTRODUCTION.to_owned() + &sections.concat()
}

fn section(title: &str, rows: impl Iterator<Item = String>) -> String {
    format!("\n## {title}\n\n| Name | Is |\n|---|---|\n{}", rows.collect::<String>())
}

fn rows<T>(fields: &[Field<T>]) -> impl Iterator<Item = String> {
    fields.iter().map(|field| row(field.name, field.about))
}

fn row(name: &str, about: &str) -> String {
    format!("| `{name}` | {} |\n", about.trim())
}
