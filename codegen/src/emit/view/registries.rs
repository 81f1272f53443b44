//! The settings, attributes, currencies and events.

use std::sync::Arc;

use minijinja::Value;
use minijinja::value::Serde;

use super::record::{Field, View, field, fields, stored};
use super::types::TypeView;
use super::{Scope, Subject};
use crate::emit::events::outline::Outline;
use crate::emit::spelling;
use crate::model::{Attribute, Currency, EventType, Object, Settings, ValueType};

pub(super) struct SettingsView(pub Arc<Subject>);

impl SettingsView {
    fn settings(&self) -> &Settings {
        &self.0.catalogue.settings
    }
}

impl View for SettingsView {
    const FIELDS: &'static [Field<Self>] = fields! { view =>
        name: &view.settings().name,
        prefix: &view.settings().prefix,
        version: view.settings().version.to_string(),
        type_base: &view.settings().type_base,
        /// The names of the targets that are turned on.
        targets: view.settings().targets.iter().collect::<Value>(),
        /// The name of the generated Rust crate.
        crate: &view.settings().crate_name,
        /// The runtime that the crate is tied to, `hephkit` or `hephkit_core`, or none.
        kit: view.settings().kit.map(|runtime| runtime.crate_path()),
        command: &view.settings().command,
        code_pattern: view.settings().code_pattern.as_ref().map(|pattern| pattern.as_str()),
        /// The [body](#body) of an error response.
        body: Arc::clone(&view.0.body).into_value(),
    };

    fn other(&self, key: &str) -> Option<Value> {
        stored(self.settings(), key)
    }
}

pub(super) struct AttributeView {
    scope: Arc<Scope>,
    index: usize,
}

impl AttributeView {
    fn attribute(&self) -> &Attribute {
        &self.scope.catalogue().attributes[self.index]
    }

    fn identifier(&self) -> &str {
        let Scope { language, attribute_identifiers, .. } = &*self.scope;
        let attributes = self.scope.catalogue().attributes.iter();
        let names = attributes.map(|attribute| spelling::in_case(language, &attribute.variant, &attribute.constant));
        &attribute_identifiers.get_or_init(|| spelling::identifiers(language, names.collect()))[self.index]
    }
}

impl View for AttributeView {
    const FIELDS: &'static [Field<Self>] = fields! { view =>
        name: &view.attribute().name,
        /// Its name in the manifest's `case`: no keyword, and unique in the catalogue.
        identifier: view.identifier(),
        variant: &view.attribute().variant,
        constant: &view.attribute().constant,
        /// Such as `string`, `integer[]` or `template[string]`.
        type: view.attribute().type_name(),
        description: &view.attribute().description,
        pii: view.attribute().pii,
        deprecated: view.attribute().deprecated.as_deref(),
        replaced_by: view.attribute().replaced_by.as_deref(),
        is_template: view.attribute().is_template,
        examples: super::data(&view.attribute().examples.clone().into()),
        annotations: super::data(&view.attribute().annotations.clone().into()),
    };

    fn other(&self, key: &str) -> Option<Value> {
        let of_type = TypeView { scope: Arc::clone(&self.scope), value_type: self.attribute().value_type.clone() };
        field(&of_type, key).or_else(|| stored(self.attribute(), key))
    }
}

pub(super) fn attribute(scope: &Arc<Scope>, index: usize) -> Value {
    AttributeView { scope: Arc::clone(scope), index }.into_value()
}

pub(super) struct CurrencyView(Currency);

impl View for CurrencyView {
    const FIELDS: &'static [Field<Self>] = fields! { view =>
        /// Such as `USD`.
        code: &view.0.code,
        /// Three digits, as text.
        numeric: &view.0.numeric,
        /// Such as `US Dollar`.
        name: &view.0.name,
        /// The digits of its minor unit, or none.
        exponent: view.0.exponent,
        /// Such as `Usd`.
        variant: &view.0.variant,
    };
}

pub(super) fn currencies<'a>(currencies: impl Iterator<Item = &'a Currency>) -> Value {
    currencies.map(|currency| CurrencyView(currency.clone()).into_value()).collect()
}

pub(super) struct EventView {
    scope: Arc<Scope>,
    index: usize,
}

impl EventView {
    fn event(&self) -> &EventType {
        &self.scope.catalogue().events.types[self.index]
    }

    fn type_of(&self, data: &Object) -> Value {
        TypeView { scope: Arc::clone(&self.scope), value_type: ValueType::Object(Arc::new(data.clone())) }.into_value()
    }
}

impl View for EventView {
    const FIELDS: &'static [Field<Self>] = fields! { view =>
        /// Such as `stay.checked_in`.
        name: &view.event().name,
        /// What it means, in Markdown.
        description: &view.event().delta.description,
        /// The [type](#type) of its data.
        data: view.type_of(&view.event().delta),
        /// The [type](#type) of its data as a snapshot, or none.
        snapshot: view.event().snapshot.as_ref().map(|data| view.type_of(data)),
        /// The data, then any snapshot, laid out for a page. Each has a `name`, `is_snapshot`, `description`, `rules`
        /// as sentences, a whole `example` event, and `rows` with `path`, `kind`, `is_required`, `requirement`,
        /// `choices` and `description`.
        forms: Serde(Vec::from_iter(view.event().forms().map(Outline::of))),
    };
}

pub(super) fn event(scope: &Arc<Scope>, index: usize) -> Value {
    EventView { scope: Arc::clone(scope), index }.into_value()
}
