//! Scenario files, from a folder or built in.

use std::fs;
use std::path::{Path, PathBuf};

use hephkit_hos::stream::Lines;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{Level, PROTOCOL};
use crate::input;
use crate::outcome::Failure;

const DESCRIPTION: &str = "scenario.json";
/// Expectations grow with deliveries times stays.
const MAX_FILE_MIB: u64 = 64;

macro_rules! built_in {
    ($($scenario:literal),+; $($producer:literal),+) => {
        const BUILT_IN: &[&str] = &[$($scenario),+];
        const BUILT_IN_FILES: &[(&str, &[u8])] = &[
            $(built_in!($scenario / "scenario.json"),
              built_in!($scenario / "events.jsonl"),
              built_in!($scenario / "expected.json"),)+
            $(built_in!("producers" / $producer),)+
        ];
    };
    ($folder:literal / $file:literal) => {
        (concat!($folder, "/", $file), include_bytes!(concat!("../../scenarios/", $folder, "/", $file)))
    };
}
built_in!(
    "changed-plans", "occupied-room", "out-of-order-delivery", "second-opinions", "works-called-off";
    "desk.json", "floors.json", "inbox.json", "works.json"
);

pub struct Scenario {
    pub description: Description,
    pub manifests: Vec<Value>,
    pub events: Vec<Box<RawValue>>,
    pub expected: Expected,
}

#[derive(Deserialize)]
pub struct Description {
    pub scenario: String,
    pub title: String,
    tenant: Value,
    property: Value,
    #[serde(default)]
    projection: Value,
    files: Files,
}

#[derive(Deserialize)]
struct Files {
    events: String,
    expected: String,
    producers: Vec<String>,
}

#[derive(Deserialize)]
pub struct Expected {
    pub deliveries: Vec<ExpectedDelivery>,
    #[serde(default)]
    pub situations: Vec<ExpectedSituation>,
}

#[derive(Deserialize)]
pub struct ExpectedDelivery {
    pub delivery: usize,
    pub disposition: Value,
    #[serde(default)]
    pub stays: serde_json::Map<String, Value>,
}

#[derive(Deserialize)]
pub struct ExpectedSituation {
    pub delivery: usize,
    pub event: Value,
}

/// The scenario in `folder`, or those in its subfolders by name, or without a folder the built-in ones.
pub fn load(folder: Option<&Path>) -> Result<Vec<Scenario>, Failure> {
    let Some(folder) = folder else {
        return BUILT_IN.iter().map(|name| Scenario::read(Path::new(name), read_built_in)).collect();
    };
    let mut folders = vec![folder.to_owned()];
    if !folder.join(DESCRIPTION).exists() {
        let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        folders = entries.map_err(|error| input::unreadable(folder, error))?;
        folders.retain(|folder: &PathBuf| folder.join(DESCRIPTION).exists());
        folders.sort();
    }
    if folders.is_empty() {
        return Err(Failure::new(format_args!("neither {} nor a folder in it has a {DESCRIPTION}", folder.display())));
    }
    folders.iter().map(|folder| Scenario::read(folder, read_file)).collect()
}

fn read_file(path: &Path) -> Result<Vec<u8>, Failure> {
    input::read_whole(path, MAX_FILE_MIB)
}

fn read_built_in(path: &Path) -> Result<Vec<u8>, Failure> {
    let file = BUILT_IN_FILES.iter().find(|(name, _)| path.ends_with(name));
    file.map(|(_, bytes)| bytes.to_vec())
        .ok_or_else(|| Failure::new(format_args!("{} is not built in", path.display())))
}

impl Scenario {
    fn read(folder: &Path, read: fn(&Path) -> Result<Vec<u8>, Failure>) -> Result<Self, Failure> {
        fn parse<T: DeserializeOwned>(place: impl std::fmt::Display, json: &[u8]) -> Result<T, Failure> {
            serde_json::from_slice(json).map_err(|error| Failure::new(format_args!("{place}: {error}")))
        }
        let file = |name: &str| read(&folder.join(name));
        let label = |name: &str| folder.join(name).display().to_string();

        let description: Description = parse(label(DESCRIPTION), &file(DESCRIPTION)?)?;
        let files = &description.files;
        let manifests =
            files.producers.iter().map(|name| parse(label(name), &file(name)?)).collect::<Result<_, _>>()?;
        let expected: Expected = parse(label(&files.expected), &file(&files.expected)?)?;

        let stream = file(&files.events)?;
        let mut events = Vec::new();
        let mut lines = Lines::new(stream.as_slice());
        while let Some(line) = lines.next_line()? {
            let place = format!("{}:{}", label(&files.events), line.number);
            events.push(parse(&place, line.json.map_err(|fault| Failure::new(format_args!("{place}: {fault}")))?)?);
        }

        let numbers = 1..=events.len();
        if !expected.deliveries.iter().map(|expected| expected.delivery).eq(numbers.clone())
            || !expected.situations.iter().all(|expected| numbers.contains(&expected.delivery))
        {
            let label = label(&files.expected);
            return Err(Failure::new(format_args!(
                "{label} must list deliveries 1 to {} in order, and no others",
                events.len()
            )));
        }
        Ok(Self { description, manifests, events, expected })
    }

    /// What the implementation reads on standard input.
    pub(super) fn input(&self, level: Level) -> String {
        let Description { scenario, tenant, property, projection, .. } = &self.description;
        let header = json!({
            "kind": "scenario", "protocol": PROTOCOL, "level": level,
            "scenario": scenario, "tenant": tenant, "property": property, "projection": projection,
        });
        let manifests = self.manifests.iter().map(|manifest| json!({ "kind": "manifest", "manifest": manifest }));
        let deliveries = (1..)
            .zip(&self.events)
            .map(|(n, event)| format!(r#"{{"kind":"delivery","delivery":{n},"event":{event}}}"#));
        [header]
            .into_iter()
            .chain(manifests)
            .map(|line| line.to_string())
            .chain(deliveries)
            .map(|line| line + "\n")
            .collect()
    }
}
