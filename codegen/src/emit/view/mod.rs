//! The catalogue as templates see it. docs/template-reference.md is generated from the fields that are declared here.

mod errors;
mod record;
pub(super) mod reference;
mod registries;
mod types;

use std::sync::{Arc, OnceLock};

pub(super) use errors::example_members;
use minijinja::Value;
use minijinja::value::Serde;
use record::{Field, View, fields, lazy_list};

use super::notice;
use super::related::Related;
use crate::model::{Catalogue, ErrorEntry, Language};

/// What every target of a run is made from. The engine's values cannot borrow, so this holds a copy of the catalogue.
pub(crate) struct Subject {
    pub catalogue: Catalogue,
    pub related: Related,
    /// About how many entries there are, long prose counting as more.
    pub size: u64,
    events: Value,
}

impl Subject {
    pub fn new(catalogue: &Catalogue) -> Arc<Self> {
        const PROSE_PER_ENTRY: usize = 2048;
        let errors = catalogue.all_errors().map(|entry| {
            let prose = entry.title.len() + entry.detail_hint.len() + entry.guidance.len();
            1 + entry.members.len() + prose / PROSE_PER_ENTRY
        });
        let attributes = catalogue.attributes.iter().map(|attribute| 1 + attribute.description.len() / PROSE_PER_ENTRY);
        let pages = Vec::from_iter(catalogue.events.pages());
        let events = pages.iter().flat_map(|page| &page.forms).map(|form| 1 + form.rows.len());
        let size = errors.chain(attributes).chain(events).sum::<usize>() + catalogue.currencies.len();
        Arc::new(Self {
            catalogue: catalogue.clone(),
            related: Related::new(catalogue),
            size: size as u64,
            events: Value::from(Serde(&pages)),
        })
    }

    /// The entry at `index` of [`Catalogue::all_errors`].
    pub fn entry(&self, index: usize) -> &ErrorEntry {
        let Catalogue { errors, included, .. } = &self.catalogue;
        errors.get(index).unwrap_or_else(|| &included[index - errors.len()])
    }
}

/// The catalogue, in one target's language.
pub(crate) struct Scope {
    pub subject: Arc<Subject>,
    pub language: Arc<Language>,
    attribute_identifiers: OnceLock<Vec<String>>,
}

impl Scope {
    pub fn new(subject: &Arc<Subject>, language: &Arc<Language>) -> Arc<Self> {
        let attribute_identifiers = OnceLock::new();
        Arc::new(Self { subject: Arc::clone(subject), language: Arc::clone(language), attribute_identifiers })
    }

    fn catalogue(&self) -> &Catalogue {
        &self.subject.catalogue
    }

    /// The entry at `index` of [`Catalogue::all_errors`].
    pub fn error(self: &Arc<Self>, index: usize) -> Value {
        errors::ErrorView { scope: Arc::clone(self), index }.into_value()
    }

    fn list(
        self: &Arc<Self>,
        length: usize,
        item: impl Fn(&Arc<Self>, usize) -> Value + Send + Sync + 'static,
    ) -> Value {
        let scope = Arc::clone(self);
        lazy_list(length, move |index| item(&scope, index))
    }
}

const GLOBALS: &[Field<Arc<Scope>>] = fields! { scope =>
    /// The [settings](#settings).
    settings: registries::SettingsView(Arc::clone(&scope.subject)).into_value(),
    /// The sentence that marks a file as generated, for a comment at its top.
    notice: notice(&scope.catalogue().settings),
    /// Every [error](#error) that a client may receive: the catalogue's own, then the included ones.
    errors: scope.list(scope.catalogue().errors.len() + scope.catalogue().included.len(), Scope::error),
    /// Each [area](#area) of the catalogue's own errors, sorted.
    areas: scope.list(scope.subject.related.areas.len(), errors::area),
    /// Each telemetry [attribute](#attribute).
    attributes: scope.list(scope.catalogue().attributes.len(), registries::attribute),
    /// Each [currency](#currency) that has a minor unit.
    currencies: registries::currencies(scope.catalogue().accepted_currencies().map(|(currency, _)| currency)),
    /// Each [currency](#currency) that ISO 4217 lists without a minor unit.
    rejected_currencies: registries::currencies(scope.catalogue().rejected_currencies()),
    /// Each [currency](#currency) that only earlier editions list. These also have `last_listed`, a date or none.
    withdrawn_currencies: Serde(&scope.catalogue().withdrawn_currencies),
    /// The keys of currencies.source.yaml, or none.
    currency_source: Serde(&scope.catalogue().pin),
    /// Each [event](#event) type.
    events: scope.subject.events.clone(),
};

/// The variables of every template.
pub(super) fn globals(scope: &Arc<Scope>) -> impl Iterator<Item = (&'static str, Value)> {
    GLOBALS.iter().map(|field| (field.name, (field.get)(scope)))
}

struct TargetView {
    name: Value,
    package: Value,
}

impl View for TargetView {
    const FIELDS: &'static [Field<Self>] = fields! { view =>
        /// The name of its folder.
        name: &view.name,
        /// Its name in `packages`, else the manifest's `package`, else the prefix in lower case.
        package: &view.package,
    };
}

pub(super) fn target(name: &str, package: String) -> Value {
    TargetView { name: name.into(), package: package.into() }.into_value()
}

/// A few lines that send or recognise one code in one language.
pub(crate) struct SnippetView {
    pub target: Value,
    pub label: Value,
    pub text: Value,
    pub comment: Option<String>,
    pub language: Arc<Language>,
}

impl View for SnippetView {
    const FIELDS: &'static [Field<Self>] = fields! { view =>
        /// The name of the target that it comes from.
        target: &view.target,
        /// The language's name for people.
        label: &view.label,
        /// The source text, with no line break at its end.
        text: &view.text,
    };
}

impl From<SnippetView> for Value {
    fn from(snippet: SnippetView) -> Self {
        snippet.into_value()
    }
}
