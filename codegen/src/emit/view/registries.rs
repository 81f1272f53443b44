//! The settings, attributes and currencies.

use std::sync::Arc;

use minijinja::Value;
use minijinja::value::Serde;

use super::record::{Field, View, fields};
use super::{Scope, Subject};
use crate::emit::spelling;
use crate::model::{Attribute, Currency, Settings};

pub(super) struct SettingsView(pub Arc<Subject>);

impl SettingsView {
    fn settings(&self) -> &Settings {
        &self.0.catalogue.settings
    }
}

impl View for SettingsView {
    const FIELDS: &'static [Field<Self>] = fields! { view =>
        /// What pages call the catalogue.
        name: &view.settings().name,
        /// The prefix.
        prefix: &view.settings().prefix,
        /// The catalogue's version.
        version: view.settings().version.to_string(),
        /// What precedes the code in a `type` URI.
        type_base: &view.settings().type_base,
        /// The names of the targets that are turned on.
        targets: view.settings().targets.iter().collect::<Value>(),
        /// The name of the generated Rust crate.
        crate: &view.settings().crate_name,
        /// The runtime that the crate is tied to, `hephkit` or `hephkit_core`, or none.
        kit: view.settings().kit.map(|runtime| runtime.crate_path()),
        /// How to run the generator, such as `hephgen`.
        command: &view.settings().command,
    };

    fn stored(&self) -> Value {
        Value::from(Serde(self.settings()))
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
        /// Such as `tenant.id`.
        name: &view.attribute().name,
        /// Its name in the manifest's `case`: no keyword, and unique in the catalogue.
        identifier: view.identifier(),
        /// Such as `TenantId`, unique in the catalogue.
        variant: &view.attribute().variant,
        /// Such as `TENANT_ID`, unique in the catalogue.
        constant: &view.attribute().constant,
        /// Such as `string` or `integer[]`.
        type: view.attribute().value_type.name(),
        /// What it records, in Markdown.
        description: &view.attribute().description,
        /// Whether its values are personal data.
        pii: view.attribute().pii,
    };

    fn stored(&self) -> Value {
        Value::from(Serde(self.attribute()))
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
