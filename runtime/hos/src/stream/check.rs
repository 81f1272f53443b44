//! The rules that hold between the lines of a stream, and between a stream and its manifests.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use serde_json::Value;

use super::digest::{Content, Key};
use super::lines::parse_line;
use super::{Issue, Line, Severity};
use crate::data::{Dimension, Uri};
use crate::document::{self, Kind};
use crate::{Event, Fault, Invalid, Manifest, Manifests, Rule, Standing, TrustedManifest};

/// Checks a stream one line at a time, and keeps 32 bytes for each distinct event.
///
/// ```
/// use hephkit_hos::stream::{Lines, StreamCheck};
///
/// let mut lines = Lines::new(&b"{\"specversion\": \n"[..]);
/// let (mut check, mut issues) = (StreamCheck::new(), Vec::new());
/// while let Some(line) = lines.next_line()? {
///     check.line(&line, &mut issues);
/// }
/// assert!(!check.is_valid());
/// assert_eq!(issues[0].line, Some(1));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct StreamCheck {
    manifests: Option<Manifests>,
    only_source: Option<Uri>,
    /// In many tables, since one holds its old and its new buckets together while it grows.
    facts: [HashMap<Key, (Content, u64)>; 32],
    tenants: FirstValues,
    timezones: FirstValues,
    events: u64,
    has_error: bool,
}

/// A valid event, as a stream check met it.
pub(super) struct Sighting {
    pub(super) event: Event,
    pub(super) key: Key,
    pub(super) content: Content,
    pub(super) is_repeat: bool,
}

impl StreamCheck {
    /// A check that knows no manifests, and so does not ask what is declared.
    pub fn new() -> Self {
        Self::default()
    }

    /// A check against `manifests`. What is wrong with them, alone or together, is added to `issues`.
    pub fn with_manifests<'a>(
        manifests: impl IntoIterator<Item = &'a Result<Manifest, Invalid>>,
        issues: &mut Vec<Issue>,
    ) -> Self {
        let mut log = Log::new(None, issues);
        let mut valid = Vec::new();
        for (manifest, number) in manifests.into_iter().zip(1..) {
            let named =
                |fault: &Fault| Fault { message: format!("manifest {number}: {}", fault.message), ..fault.clone() };
            match manifest {
                Ok(manifest) => {
                    log.all(Severity::Warning, manifest.warnings().iter().map(named));
                    valid.push(TrustedManifest::install(manifest.clone()));
                }
                Err(invalid) => log.all(Severity::Error, invalid.faults().iter().map(named)),
            }
        }
        let manifests = Manifests::from_iter(valid);
        log.all(Severity::Error, manifests.clashes().iter().map(|clash| Fault::new("", clash, Rule::ONE_AUTHORITY)));
        Self { manifests: Some(manifests), has_error: log.has_error, ..Self::default() }
    }

    /// A check of what the producer of `manifest` alone published.
    pub(super) fn of_producer(manifest: &Manifest) -> Self {
        let manifests = Manifests::from_iter([TrustedManifest::install(manifest.clone())]);
        Self { manifests: Some(manifests), only_source: Some(manifest.producer.clone()), ..Self::default() }
    }

    /// Checks the next line, adds what it finds to `issues`, and returns the line's event if that is valid in itself.
    pub fn line(&mut self, line: &Line<'_>, issues: &mut Vec<Issue>) -> Option<Event> {
        self.sighting(line, issues).map(|sighting| sighting.event)
    }

    /// How many lines have held an event, valid or not.
    pub fn events(&self) -> u64 {
        self.events
    }

    /// Whether no issue so far is an error.
    pub fn is_valid(&self) -> bool {
        !self.has_error
    }

    pub(super) fn sighting(&mut self, line: &Line<'_>, issues: &mut Vec<Issue>) -> Option<Sighting> {
        let mut log = Log::new(Some(line.number), issues);
        let sighting = match &line.json {
            Ok(json) => match Event::from_json(json) {
                Ok(event) => self.valid_event(event, json, &mut log),
                Err(invalid) => {
                    self.invalid_line(invalid, json, &mut log);
                    None
                }
            },
            Err(too_large) => {
                log.add(Severity::Error, Fault { rule: Some(Rule::REPLAY), ..too_large.clone() });
                None
            }
        };
        self.has_error |= log.has_error;
        sighting
    }

    fn valid_event(&mut self, event: Event, json: &[u8], log: &mut Log<'_>) -> Option<Sighting> {
        self.events += 1;
        let envelope = event.envelope();
        log.all(Severity::Warning, event.warnings());
        let Some(content) = Content::of(json) else {
            log.all(Severity::Error, document::parse(json).err());
            return None;
        };
        let key = Key::of(&envelope.source, &envelope.id);
        let is_repeat = self.note_fact(key, content, log);
        self.note_property(&envelope.property, Some(&envelope.tenant), Some(envelope.timezone.as_str()), log);
        match (&self.only_source, &self.manifests) {
            (Some(producer), _) if *producer != envelope.source => {
                let message = format!("must be the manifest's producer, {producer}");
                log.add(Severity::Error, Fault::new("/source", message, Rule::PRODUCERS));
            }
            (_, Some(manifests)) => check_declared(manifests, &event, log),
            (_, None) => {}
        }
        Some(Sighting { event, key, content, is_repeat })
    }

    fn invalid_line(&mut self, invalid: Invalid, json: &[u8], log: &mut Log<'_>) {
        let value = match parse_line(json) {
            Ok(value) => value,
            Err(not_json) => return log.add(Severity::Error, not_json),
        };
        if Kind::of(&value) != Some(Kind::Event) {
            let message =
                "is not an event: each line of a stream must be an object with `specversion` and a catalogue type";
            return log.add(Severity::Error, Fault::new("", message, None));
        }
        self.events += 1;
        log.all(Severity::Error, invalid.into_faults());
        let text = |name| value.get(name).and_then(Value::as_str);
        if let (Some(source), Some(id), Some(content)) = (text("source"), text("id"), Content::of(json)) {
            self.note_fact(Key::of(source, id), content, log);
        }
        if let Some(property) = text("hosproperty") {
            self.note_property(property, text("hostenant"), text("hospropertytimezone"), log);
        }
    }

    /// Returns whether the fact is known already.
    fn note_fact(&mut self, key: Key, content: Content, log: &mut Log<'_>) -> bool {
        let (first_content, line) = match self.facts[key.index(self.facts.len())].entry(key) {
            Entry::Occupied(first) => *first.get(),
            Entry::Vacant(place) => {
                place.insert((content, log.line.unwrap_or_default()));
                return false;
            }
        };
        if first_content == content {
            let message = format!("repeats line {line}; a consumer drops it as a duplicate");
            log.add(Severity::Info, Fault::new("", message, Rule::AT_LEAST_ONCE_DELIVERY));
        } else {
            let message =
                format!("has the source and id of line {line} but other content; a correction needs a new id");
            log.add(Severity::Error, Fault::new("", message, Rule::IMMUTABLE_FACTS));
        }
        true
    }

    fn note_property(&mut self, property: &str, tenant: Option<&str>, timezone: Option<&str>, log: &mut Log<'_>) {
        let number = log.line.unwrap_or_default();
        if let Some(line) = tenant.and_then(|tenant| self.tenants.contradicts(property, tenant, number)) {
            let message = format!("differs from this property's tenant on line {line}; a property has one tenant");
            log.add(Severity::Error, Fault::new("/hostenant", message, Rule::ENTITIES));
        }
        if let Some(line) = timezone.and_then(|timezone| self.timezones.contradicts(property, timezone, number)) {
            let message =
                format!("differs from this property's time zone on line {line}; a property has one time zone");
            log.add(Severity::Error, Fault::new("/hospropertytimezone", message, Rule::TIME));
        }
    }
}

fn check_declared(manifests: &Manifests, event: &Event, log: &mut Log<'_>) {
    let is_denied = |dimension| manifests.standing(event, dimension) == Standing::Denied;
    let denied: Vec<Dimension> =
        event.statuses().map(|(dimension, _)| dimension).filter(|&dimension| is_denied(Some(dimension))).collect();
    let reported = event.statuses().count();
    if denied.is_empty() && (reported > 0 || !is_denied(None)) {
        return;
    }
    let severity = if denied.len() == reported { Severity::Error } else { Severity::Warning };
    let envelope = event.envelope();
    let dimensions = denied.iter().map(|dimension| dimension.as_str()).collect::<Vec<_>>().join(", ");
    let what = if denied.is_empty() { String::new() } else { format!(" ({dimensions})") };
    let claim = format!("{}{what} at {}", event.event_type(), envelope.property);
    let fault = if denied.iter().any(|&dimension| manifests.declares(event, Some(dimension))) {
        let message = format!("the manifest of {} lacks `snapshot: true` for {claim}", envelope.source);
        Fault::new("/hosdatamode", message, Rule::EXPLICIT_SNAPSHOTS)
    } else {
        Fault::new("/type", format!("no manifest of {} declares {claim}", envelope.source), Rule::DECLARED_CAPABILITY)
    };
    log.add(severity, fault);
}

/// The first value that each property gave for one attribute, and its line.
#[derive(Debug, Default)]
struct FirstValues(HashMap<Box<str>, (Box<str>, u64)>);

impl FirstValues {
    /// The line that gave `property` another value, if one did.
    fn contradicts(&mut self, property: &str, value: &str, line: u64) -> Option<u64> {
        if let Some((first, line)) = self.0.get(property) {
            return (**first != *value).then_some(*line);
        }
        self.0.insert(property.into(), (value.into(), line));
        None
    }
}

/// Where the issues of one line go.
struct Log<'a> {
    line: Option<u64>,
    issues: &'a mut Vec<Issue>,
    has_error: bool,
}

impl<'a> Log<'a> {
    fn new(line: Option<u64>, issues: &'a mut Vec<Issue>) -> Self {
        Self { line, issues, has_error: false }
    }

    fn add(&mut self, severity: Severity, fault: Fault) {
        self.has_error |= severity == Severity::Error;
        self.issues.push(Issue { severity, line: self.line, fault });
    }

    fn all(&mut self, severity: Severity, faults: impl IntoIterator<Item = Fault>) {
        faults.into_iter().for_each(|fault| self.add(severity, fault));
    }
}
