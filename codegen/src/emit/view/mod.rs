//! The catalogue as templates see it.
//!
//! docs/reference/template-reference.md is generated from the fields that are declared here.

mod body;
mod errors;
mod groups;
mod record;
pub(super) mod reference;
mod registries;
mod types;
mod uses;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

pub(super) use errors::{example_body, example_members};
use minijinja::value::Serde;
use minijinja::{Value, context};
use record::{Field, View, fields, lazy_list};

use super::notice;
use super::related::Related;
use crate::model::{Catalogue, ErrorEntry, Language, ValueType};

/// What every target of a run is made from. The engine's values cannot borrow, so they share this.
pub(crate) struct Subject {
    pub catalogue: Arc<Catalogue>,
    pub related: Related,
    /// About how many entries there are, long prose counting as more.
    pub size: u64,
    statuses: Vec<groups::StatusGroup>,
    bare_statuses: BTreeMap<u16, usize>,
    /// Each alias as the index of its error, and its own index there.
    aliases: Vec<(usize, usize)>,
    uses: Arc<uses::Uses>,
    body: Arc<body::BodyView>,
}

impl Subject {
    pub fn new(catalogue: Arc<Catalogue>) -> Arc<Self> {
        let aliases = catalogue.all_errors().enumerate();
        let aliases = aliases.flat_map(|(error, entry)| (0..entry.aliases.len()).map(move |alias| (error, alias)));
        Arc::new(Self {
            related: Related::new(&catalogue),
            size: size(&catalogue) as u64,
            statuses: groups::by_status(&catalogue),
            bare_statuses: catalogue.codes_for_bare_statuses(),
            aliases: aliases.collect(),
            uses: Arc::new(uses::Uses::of(&catalogue)),
            body: Arc::new(body::BodyView::new(&catalogue.settings.body)),
            catalogue,
        })
    }

    /// The entry at `index` of [`Catalogue::all_errors`].
    pub fn entry(&self, index: usize) -> &ErrorEntry {
        let Catalogue { errors, included, .. } = &*self.catalogue;
        errors.get(index).unwrap_or_else(|| &included[index - errors.len()])
    }
}

fn size(catalogue: &Catalogue) -> usize {
    const PROSE_PER_ENTRY: usize = 2048;
    fn of_type(value_type: &ValueType) -> usize {
        let item = value_type.item();
        1 + item.values().len() + item.members().iter().map(|member| of_type(&member.value_type)).sum::<usize>()
    }
    let errors = catalogue.all_errors().map(|entry| {
        let prose = entry.title.len() + entry.detail_hint.len() + entry.guidance.len();
        let members: usize = entry.members.iter().map(|member| of_type(&member.value_type)).sum();
        1 + entry.statuses.len() / 2 + entry.aliases.len() + members + prose / PROSE_PER_ENTRY
    });
    let attributes =
        catalogue.attributes.iter().map(|it| of_type(&it.value_type) + it.description.len() / PROSE_PER_ENTRY);
    let events = catalogue.events.forms().flat_map(|form| &form.data.members).map(|member| of_type(&member.value_type));
    errors.chain(attributes).chain(events).sum::<usize>() + catalogue.currencies.len()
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
    areas: scope.list(scope.subject.related.areas.len(), groups::area),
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
    events: scope.list(scope.catalogue().events.types.len(), registries::event),
    /// Each named [type](#type) that an error's member has, after those that it holds.
    member_types: types::all(scope, scope.catalogue().member_types.iter().cloned()),
    /// Each named [type](#type) within the events' data.
    event_types: types::all(scope, event_types(scope.catalogue())),
    /// The errors of each [status](#status), sorted, and last those that have none.
    statuses: scope.list(scope.subject.statuses.len(), groups::status),
    /// The `status` and the `error` for each status that has [a code of its own](../catalogue/adapters.md#the-code-for-a-status), sorted.
    bare_statuses: scope.subject.bare_statuses.keys().map(|status| groups::bare_status(scope, &[*status])).collect::<Value>(),
    /// The items of `bare_statuses` that serve any other status: `client` for a 4xx, `server` for a 5xx. Each may be none.
    fallbacks: context! { client => groups::bare_status(scope, &[400, 422]), server => groups::bare_status(scope, &[500]) },
    /// Every [alias](#alias) of any error.
    aliases: scope.list(scope.subject.aliases.len(), |scope, at| errors::alias(scope, scope.subject.aliases[at])),
    /// What the catalogue [uses](#uses), so that a template can leave out code that it has no need of.
    uses: Arc::clone(&scope.subject.uses).into_value(),
};

/// Not through serde, where a number is a map once any crate in the build turns on serde_json's `arbitrary_precision`.
fn data(json: &serde_json::Value) -> Value {
    use serde_json::Value as Json;
    match json {
        Json::Null => Value::from(()),
        Json::Bool(value) => Value::from(*value),
        Json::Number(number) => number.as_i64().map_or_else(|| number.as_f64().into(), Value::from),
        Json::String(text) => Value::from(text),
        Json::Array(items) => items.iter().map(data).collect(),
        Json::Object(members) => Value::from_pairs(members.iter().map(|(name, value)| (name, data(value)))),
    }
}

fn event_types(catalogue: &Catalogue) -> impl Iterator<Item = ValueType> {
    let choices = catalogue.events.choices.iter().cloned().map(ValueType::Choice);
    choices.chain(catalogue.events.objects.iter().cloned().map(ValueType::Object))
}

/// The variables of every template.
pub(super) fn globals(scope: &Arc<Scope>) -> impl Iterator<Item = (&'static str, Value)> {
    GLOBALS.iter().map(|field| (field.name, (field.get)(scope)))
}

struct TargetView {
    name: Value,
    package: Value,
    is_packaged: bool,
}

impl View for TargetView {
    const FIELDS: &'static [Field<Self>] = fields! { view =>
        /// The name of its folder.
        name: &view.name,
        /// Its name in `packages`, else the manifest's `package`, else the prefix in lower case.
        package: &view.package,
        /// Whether `packages` names it, and so asks for a package's manifest.
        is_packaged: view.is_packaged,
    };
}

pub(super) fn target(name: &str, package: String, is_packaged: bool) -> Value {
    TargetView { name: name.into(), package: package.into(), is_packaged }.into_value()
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
