//! The validated catalogue that emitters read. Every type serialises, for templates.

mod attribute;
mod currency;
pub(crate) mod currency_row;
mod error;
pub(crate) mod events;
mod settings;
mod target;
mod value_type;
mod version;
mod waiver;

pub use attribute::Attribute;
pub use currency::{Currency, Pin, WithdrawnCurrency};
pub use error::{ErrorEntry, Member};
pub use events::Events;
use serde::Serialize;
pub use settings::{Registries, Runtime, Settings};
pub(crate) use target::{Case, Each, Emitter, Escape, Inline, Language, Snippet, Target, TargetFile, TemplateFiles};
pub use value_type::{Scalar, ValueType};
pub use version::Version;
pub use waiver::Waiver;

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
    /// Every code of List One, accepted or not.
    pub currencies: Vec<Currency>,
    /// The currencies that earlier editions accepted.
    pub withdrawn_currencies: Vec<WithdrawnCurrency>,
    /// The edition of List One that the currencies came from.
    pub pin: Option<Pin>,
    /// The telemetry attributes.
    pub attributes: Vec<Attribute>,
    /// The event types.
    #[serde(skip)]
    pub events: Events,
}

impl Catalogue {
    /// Every code that a client of this catalogue may receive: its own, then the included ones.
    pub fn all_errors(&self) -> impl Iterator<Item = &ErrorEntry> + Clone {
        self.errors.iter().chain(&self.included)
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
