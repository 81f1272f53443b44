//! The currency registry, its pin and the withdrawn currencies (heph-spec 3.3).

use heck::ToUpperCamelCase;

use super::Project;
use crate::diagnostic::{Diagnostic, Failure};
use crate::model::currency_row::{self, CurrencyRow};
use crate::model::{Currency, Pin, Settings, WithdrawnCurrency};
use crate::yaml::{Fields, Unique, Value};

/// Where the three files are, or will be once `transcribe` has run.
pub(crate) struct Paths {
    pub registry: String,
    pub pin: String,
    pub withdrawn: String,
}

impl Paths {
    pub fn of(settings: &Settings) -> Self {
        let registry = settings.registries.currencies.as_deref().unwrap_or("spec/currencies.yaml");
        let stem = registry.strip_suffix(".yaml").or_else(|| registry.strip_suffix(".yml")).unwrap_or(registry);
        Self {
            registry: registry.to_owned(),
            pin: format!("{stem}.source.yaml"),
            withdrawn: format!("{stem}.withdrawn.yaml"),
        }
    }
}

pub(crate) struct Files {
    pub currencies: Vec<Currency>,
    pub withdrawn: Vec<WithdrawnCurrency>,
    pub pin: Option<Pin>,
    /// Whether `currencies` is all that the registry holds, no entry having been dropped for a fault.
    is_whole: bool,
    is_absent: bool,
}

impl Files {
    pub fn read(project: &Project, settings: &Settings, faults: &mut Vec<Diagnostic>) -> Result<Self, Failure> {
        let paths = Paths::of(settings);
        let if_present = |path| Some(path).filter(|path: &&str| project.root().join(path).exists());
        // `transcribe` must be able to replace a registry that was emptied.
        let is_empty = |path: &&str| project.root().join(path).metadata().is_ok_and(|file| file.len() == 0);
        let registry = if_present(paths.registry.as_str()).filter(|path| !is_empty(path));
        let earlier_faults = faults.len();
        let currencies = project.read_registry(registry, faults, currencies)?;
        let is_whole = faults.len() == earlier_faults;
        let is_absent = is_whole && currencies.is_none();
        let currencies = currencies.unwrap_or_default();
        let withdrawn = project.read_registry(if_present(paths.withdrawn.as_str()), faults, withdrawn)?;
        let pin = project.read_registry(if_present(paths.pin.as_str()), faults, pin)?.flatten();
        Ok(Self { currencies, withdrawn: withdrawn.unwrap_or_default(), pin, is_whole, is_absent })
    }

    pub fn rows(&self) -> Vec<CurrencyRow> {
        let mut rows: Vec<_> = self.currencies.iter().map(CurrencyRow::from).collect();
        rows.sort();
        rows
    }

    /// Whether the entries are no longer those that `transcribe` wrote.
    pub fn is_edited(&self) -> bool {
        let recorded = self.pin.as_ref().and_then(|pin| pin.registry_sha256.as_ref());
        self.is_whole && recorded.is_some_and(|recorded| *recorded != currency_row::digest(&self.rows()))
    }

    /// The faults that only editing these files by hand can cause.
    pub fn hand_edit(&self, settings: &Settings) -> Vec<Diagnostic> {
        let command = &settings.command;
        let edited = self.pin.as_ref().filter(|_| self.is_edited()).map(|pin| {
            Diagnostic::error(format!("{} has been edited since it was transcribed", Paths::of(settings).registry))
                .at(pin.origin.key("registry_sha256"), "its entries no longer have this hash")
                .help(format!("`{command} verify-source` shows the edit; undo it, or run `{command} transcribe FILE`"))
        });
        let still_accepted = self.withdrawn.iter().filter_map(|withdrawn| {
            let live = self.currencies.iter().find(|live| live.code == withdrawn.code && live.exponent.is_some())?;
            let fault = Diagnostic::error(format!("`{}` is both withdrawn and accepted", live.code))
                .at(withdrawn.origin.key("code"), "")
                .at(live.origin.key("code"), "it is accepted here");
            Some(fault.help("remove it from the withdrawn currencies"))
        });
        let absent = settings.registries.currencies.as_ref().filter(|_| self.is_absent).map(|path| {
            let fault = Diagnostic::error(format!("{path} does not exist or is empty"))
                .at(settings.origin.key("registries"), "");
            fault.help(format!("run `{command} transcribe FILE`"))
        });
        absent.or(edited).into_iter().chain(still_accepted).collect()
    }

    /// The pin is optional, as is its hash of the entries, but without both nothing vouches for an exponent.
    pub fn unprotected(&self, settings: &Settings) -> Option<Diagnostic> {
        let first = self.currencies.first()?;
        let command = &settings.command;
        let Paths { registry, pin: pin_path, .. } = Paths::of(settings);
        match &self.pin {
            None => {
                let message = format!("these currencies cannot be checked against ISO 4217: {pin_path} is missing");
                let warning = Diagnostic::warning(message).at(first.origin.entry(), "");
                Some(warning.help(format!("restore it, or run `{command} transcribe FILE`")))
            }
            Some(pin) if pin.registry_sha256.is_none() => {
                let message = format!("a hand edit of {registry} would go unnoticed: the pin has no `registry_sha256`");
                let warning = Diagnostic::warning(message).at(pin.origin.entry(), "");
                Some(warning.help(format!("run `{command} transcribe FILE` on the pinned edition, which adds it")))
            }
            Some(_) => None,
        }
    }
}

fn currencies(root: Value<'_>) -> Vec<Currency> {
    let mut codes = Unique::new("currency");
    root.each(|item| {
        let fields = item.fields("a currency", Currency::KEYS)?;
        let currency = Currency::from_keys(&fields, true);
        Some(Currency { variant: variant(&currency.code, &fields, &mut codes)?, ..currency })
    })
}

fn withdrawn(root: Value<'_>) -> Vec<WithdrawnCurrency> {
    let mut codes = Unique::new("currency");
    root.each(|item| {
        let fields = item.fields("a withdrawn currency", WithdrawnCurrency::KEYS)?;
        let currency = WithdrawnCurrency::from_keys(&fields, true);
        Some(WithdrawnCurrency { variant: variant(&currency.code, &fields, &mut codes)?, ..currency })
    })
}

/// The name in generated code, unless `code` had a fault or came before.
fn variant<'a>(code: &str, fields: &Fields<'a>, codes: &mut Unique<'a>) -> Option<String> {
    let written = fields.optional("code").filter(|_| !code.is_empty())?;
    codes.insert(written.scalar()?, written).map(|()| code.to_upper_camel_case())
}

fn pin(root: Value<'_>) -> Option<Pin> {
    Some(Pin::from_keys(&root.fields("the pin", Pin::KEYS)?, true))
}
