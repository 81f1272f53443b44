//! The validated catalogue that emitters read, and the keys that it is read from. It serialises, for templates.

mod attribute;
mod bare_status;
mod body;
pub(crate) mod code;
mod code_index;
mod currency;
pub(crate) mod currency_row;
mod detail_template;
pub(crate) mod error;
pub(crate) mod events;
pub(crate) mod formats;
mod identifier;
pub(crate) mod keys;
mod scalar;
pub(crate) mod settings;
mod status;
mod target;
pub(crate) mod text_forms;
pub(crate) mod type_keys;
mod value_type;
mod version;
mod waiver;

pub use attribute::Attribute;
pub use body::{Body, Pointer};
pub use code::{CodePattern, CodeScheme, HephCode};
pub use code_index::CodeIndex;
pub use currency::{Currency, Pin, WithdrawnCurrency};
pub use detail_template::{DetailTemplate, TemplatePart};
pub use error::{Alias, ErrorEntry};
pub use events::{EventType, Events};
pub use identifier::Identifier;
pub use scalar::Scalar;
use serde::Serialize;
pub use settings::{Include, Registries, Runtime, Settings};
pub(crate) use status::status_name;
pub(crate) use target::{Case, Each, Emitter, Escape, Inline, Language, Snippet, Target, TargetFile, TemplateFiles};
pub use value_type::{Choice, ChoiceValue, Member, Object, ValueType};
pub use version::Version;
pub use waiver::Waiver;

use crate::diagnostic::Diagnostic;

/// Everything that a project's registries say. Lists are in registry order, and empty for an absent registry.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Catalogue {
    /// spec/hephgen.yaml.
    pub settings: Settings,
    /// The catalogue's own error codes.
    pub errors: Vec<ErrorEntry>,
    /// The error codes of the catalogues that it includes, whose pages are published elsewhere.
    pub included: Vec<ErrorEntry>,
    /// Each choice and object that an error's member uses, once, and after those that it holds.
    pub member_types: Vec<ValueType>,
    /// Every code of List One, accepted or not.
    pub currencies: Vec<Currency>,
    /// The currencies that earlier editions accepted.
    pub withdrawn_currencies: Vec<WithdrawnCurrency>,
    /// The edition of List One that the currencies came from.
    pub pin: Option<Pin>,
    /// The telemetry attributes.
    pub attributes: Vec<Attribute>,
    /// The event types.
    pub events: Events,
    /// What an editor should know, though it stops nothing.
    #[serde(skip)]
    pub warnings: Vec<Diagnostic>,
}

/// A part that a code plays for generated code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// The request's content breaks the endpoint's rules.
    Validation,
    /// An amount or its currency is not valid.
    InvalidMoney,
}

impl Catalogue {
    /// Every code that a client of this catalogue may receive: its own, then the included ones.
    pub fn all_errors(&self) -> impl Iterator<Item = &ErrorEntry> + Clone {
        self.errors.iter().chain(&self.included)
    }

    /// The entry to send where heph-spec sends `heph_code`: the one that replaces it, or else that code's own.
    pub fn sent_for(&self, heph_code: &str) -> Option<&ErrorEntry> {
        let replacement = self.all_errors().find(|entry| entry.replaces.iter().any(|code| code == heph_code));
        replacement.or_else(|| self.all_errors().find(|entry| entry.code == heph_code))
    }

    /// The entry that plays `role`.
    pub fn entry_for(&self, role: Role) -> Option<&ErrorEntry> {
        self.sent_for(match role {
            Role::Validation => "HEPH-VAL-422",
            Role::InvalidMoney => "HEPH-MONEY-422",
        })
    }

    /// The currencies that have a minor unit, each with its exponent (heph-spec 3.3).
    pub fn accepted_currencies(&self) -> impl Iterator<Item = (&Currency, u8)> + Clone {
        self.currencies.iter().filter_map(|currency| Some((currency, currency.exponent?)))
    }

    /// The currencies that List One gives no minor unit.
    pub fn rejected_currencies(&self) -> impl Iterator<Item = &Currency> + Clone {
        self.currencies.iter().filter(|currency| currency.exponent.is_none())
    }
}
