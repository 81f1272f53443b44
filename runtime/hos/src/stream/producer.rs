//! A producer's check of its own manifest and output.

use std::io::{self, BufRead};

use foldhash::HashMap;
use serde::Serialize;

use super::check::Sighting;
use super::digest::{Content, Key};
use super::order::DeclaredOrder;
use super::{Issue, Lines, Severity, StreamCheck};
use crate::document::{self, Kind};
use crate::manifest::Ordering;
use crate::{Fault, Invalid, Manifest, Rule};

/// Checks that a producer publishes what its manifest declares, and the same again when it publishes twice.
///
/// ```
/// use hephkit_hos::stream::{Lines, ProducerCheck};
///
/// let check = ProducerCheck::new(br#"{"hosmanifestversion": "0.1"}"#, Lines::new(&b""[..]))?;
/// let report = check.finish();
/// assert!(!report.valid && !report.manifest.valid);
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct ProducerCheck {
    manifest: Option<Manifest>,
    recorded: HashMap<Key, Content>,
    report: ProducerReport,
}

/// What a [`ProducerCheck`] found. It serialises as `hos conformance producer --json` prints it.
#[derive(Clone, Debug, Serialize)]
pub struct ProducerReport {
    /// Whether every part is valid.
    pub valid: bool,
    /// The producer that the manifest names.
    pub producer: Option<String>,
    /// The manifest.
    pub manifest: ManifestReport,
    /// The recording.
    pub recording: StreamReport,
    /// The redelivery, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub redelivery: Option<RedeliveryReport>,
}

/// What is wrong with a producer's manifest.
#[derive(Clone, Debug, Serialize)]
pub struct ManifestReport {
    /// Whether there are no errors.
    pub valid: bool,
    /// What breaks the standard.
    pub errors: Vec<Fault>,
    /// What is allowed but probably not meant.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Fault>,
}

/// What is wrong with a stream.
#[derive(Clone, Debug, Serialize)]
pub struct StreamReport {
    /// Whether no issue is an error.
    pub valid: bool,
    /// How many lines hold an event, valid or not.
    pub events: u64,
    /// The issues, by line.
    pub issues: Vec<Issue>,
}

/// What is wrong with a redelivery.
#[derive(Clone, Debug, Serialize)]
pub struct RedeliveryReport {
    /// Its issues as a stream, with those of the comparison.
    #[serde(flatten)]
    pub stream: StreamReport,
    /// How many of its events match the recording.
    pub repeated: u64,
}

impl ProducerCheck {
    /// Checks a manifest, given as JSON, and a recording of what its producer published.
    pub fn new(manifest: &[u8], recording: Lines<impl BufRead>) -> io::Result<Self> {
        let (producer, manifest) = read_manifest(manifest);
        let manifest_report = ManifestReport::of(&manifest);
        let manifest = manifest.ok();

        let mut recorded = HashMap::default();
        let mut order = DeclaredOrder::new(manifest.as_ref().map_or(Ordering::None, |m| m.delivery.ordering));
        let mut recording = check_stream(manifest.as_ref(), recording, |sighting, line| {
            recorded.insert(sighting.key, sighting.content);
            let out_of_order = if sighting.is_repeat { None } else { order.note(&sighting.event, line) };
            out_of_order.map(|fault| (Severity::Warning, fault))
        })?;
        if recording.events == 0 {
            let fault = Fault::new("", "the recording holds no event, so it shows nothing", None);
            recording.issues.insert(0, Issue { severity: Severity::Error, line: None, fault });
            recording.valid = false;
        }

        let valid = manifest_report.valid && recording.valid;
        let report = ProducerReport { valid, producer, manifest: manifest_report, recording, redelivery: None };
        Ok(Self { manifest, recorded, report })
    }

    /// The report, without a redelivery.
    pub fn finish(self) -> ProducerReport {
        self.report
    }

    /// The report, after comparing the recording with what the producer published from the same source data again.
    pub fn finish_with_redelivery(self, redelivery: Lines<impl BufRead>) -> io::Result<ProducerReport> {
        let mut repeated = 0;
        let stream = check_stream(self.manifest.as_ref(), redelivery, |sighting, _| {
            let fault = match self.recorded.get(&sighting.key) {
                Some(content) if *content == sighting.content => {
                    repeated += 1;
                    return None;
                }
                Some(_) => Fault::new("", "differs from the recorded event of the same id", Rule::IMMUTABLE_FACTS),
                None => {
                    let message = "is not in the recording; an event must keep its id when it is published again";
                    Fault::new("/id", message, Rule::AT_LEAST_ONCE_DELIVERY)
                }
            };
            Some((Severity::Error, fault))
        })?;
        let valid = self.report.valid && stream.valid;
        Ok(ProducerReport { valid, redelivery: Some(RedeliveryReport { stream, repeated }), ..self.report })
    }
}

/// The producer's name, which even an invalid manifest may give, and the manifest.
fn read_manifest(json: &[u8]) -> (Option<String>, Result<Manifest, Invalid>) {
    match document::parse(json) {
        Ok(value) if Kind::of(&value) == Some(Kind::Manifest) => {
            (value["producer"].as_str().map(str::to_owned), Manifest::from_json(json))
        }
        Ok(_) => {
            let message = "is not a manifest: it must be an object with `hosmanifestversion`";
            (None, Err(Fault::new("", message, Rule::PRODUCERS).into()))
        }
        Err(not_json) => (None, Err(not_json.into())),
    }
}

impl ManifestReport {
    fn of(manifest: &Result<Manifest, Invalid>) -> Self {
        let (errors, warnings) = match manifest {
            Ok(manifest) if manifest.limitations.is_empty() => {
                let message = "must state at least one known gap or constraint on access";
                (vec![Fault::new("/limitations", message, Rule::PRODUCERS)], manifest.warnings())
            }
            Ok(manifest) => (Vec::new(), manifest.warnings()),
            Err(invalid) => (invalid.faults().to_vec(), Vec::new()),
        };
        Self { valid: errors.is_empty(), errors, warnings }
    }
}

/// The stream checks, and `also` for each valid event and its line.
fn check_stream(
    manifest: Option<&Manifest>,
    mut lines: Lines<impl BufRead>,
    mut also: impl FnMut(&Sighting, u64) -> Option<(Severity, Fault)>,
) -> io::Result<StreamReport> {
    let mut check = manifest.map(StreamCheck::of_producer).unwrap_or_default();
    let mut issues = Vec::new();
    while let Some(line) = lines.next_line()? {
        let found = check.sighting(&line, &mut issues).and_then(|sighting| also(&sighting, line.number));
        issues.extend(found.map(|(severity, fault)| Issue { severity, line: Some(line.number), fault }));
    }
    let valid = issues.iter().all(|issue| issue.severity != Severity::Error);
    Ok(StreamReport { valid, events: check.events(), issues })
}
