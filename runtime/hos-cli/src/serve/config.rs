//! The YAML file that says who may send what.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fmt::Display;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

use hephkit::webhook::{Secret, Verifier};
use hephkit_hos::TrustedManifest;
use hephkit_hos::data::{Id, Uri};
use hephkit_hos::retrieval::{Access, Client, Location, Refresher};
use serde::Deserialize;

use super::yaml_limits;
use crate::input::{self, MAX_FILE_MIB};
use crate::outcome::Failure;

/// Properties, each with its tenant.
pub type Properties = BTreeMap<Id, Id>;

pub struct Producer {
    /// The last segment of its endpoint.
    pub name: Id,
    pub source: Uri,
    pub verifier: Verifier,
    /// Those of its tenants. It has no say at any other, whatever its manifest lists.
    pub properties: Properties,
    pub manifest: Supply,
}

pub enum Supply {
    Installed(TrustedManifest),
    Retrieved(Box<Refresher>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    properties: Properties,
    producers: BTreeMap<Id, Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    source: Uri,
    secret: Hidden,
    tenants: Option<BTreeSet<Id>>,
    manifest: Option<PathBuf>,
    retrieve: Option<Retrieve>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Retrieve {
    origin: Option<String>,
    urls: Option<Urls>,
    authorization: Option<Hidden>,
    ca: Option<PathBuf>,
    every_seconds: Option<NonZeroU32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Urls {
    manifest: String,
    signature: String,
    keys: String,
}

/// Where a secret is, so that the configuration holds none. Any value is taken, lest an error quote a pasted secret.
#[derive(Deserialize)]
struct Hidden(serde_yaml::Value);

impl Hidden {
    fn reveal(&self, folder: &Path) -> Result<String, Failure> {
        let only = self.0.as_mapping().filter(|mapping| mapping.len() == 1).and_then(|mapping| mapping.iter().next());
        match only.and_then(|(key, value)| key.as_str().zip(value.as_str())) {
            Some(("env", name)) => std::env::var(name).map_err(|_| Failure::new("its environment variable is not set")),
            Some(("file", path)) => String::from_utf8(input::read_whole(&folder.join(path), MAX_FILE_MIB)?)
                .map_err(|_| Failure::new("it is not text")),
            _ => Err(Failure::new("write `{ env: NAME }` or `{ file: PATH }`")),
        }
    }
}

/// Paths in the file are relative to its folder.
pub fn load(path: &Path) -> Result<Vec<Producer>, Failure> {
    let fault = |message: &dyn Display| Failure::new(format_args!("{}: {message}", input::label(path)));
    let yaml = input::read_whole(path, MAX_FILE_MIB)?;
    if let Some(line) = yaml.split(|&byte| byte == b'\n').position(is_indented_with_a_tab) {
        return Err(fault(&format_args!("line {} starts with a tab; indent with spaces", line + 1)));
    }
    yaml_limits::check(&yaml).map_err(|error| fault(&error))?;
    // The typed read goes first, since it names the line of a fault.
    let file: File = serde_yaml::from_slice(&yaml).map_err(|error| fault(&error))?;
    // Only an untyped one refuses a key that is written twice.
    serde_yaml::from_slice::<serde_yaml::Value>(&yaml).map_err(|error| fault(&error))?;
    if file.properties.is_empty() || file.producers.is_empty() {
        return Err(fault(&"`properties` and `producers` each need an entry"));
    }

    let folder = path.parent().unwrap_or(path);
    let (mut producers, mut taken) = (Vec::<Producer>::new(), BTreeMap::new());
    for (name, entry) in file.producers {
        let at = |key: &str, message: &dyn Display| fault(&format_args!("producers.{name}{key}: {message}"));
        if let Some(other) = producers.iter().find(|other| other.source == entry.source) {
            return Err(at(".source", &format_args!("is also that of {}", other.name)));
        }

        let mut verifier: Option<Verifier> = None;
        for text in entry.secret.reveal(folder).map_err(|error| at(".secret", &error))?.split_whitespace() {
            let secret: Secret = text.parse().map_err(|error| at(".secret", &error))?;
            if let Some(other) = taken.insert(text.to_owned(), name.clone()).filter(|other| *other != name) {
                return Err(at(".secret", &format_args!("is also that of {other}, so each could pose as the other")));
            }
            verifier = Some(match verifier {
                Some(verifier) => verifier.with_secret(secret),
                None => Verifier::new(secret),
            });
        }
        let verifier = verifier.ok_or_else(|| at(".secret", &"is empty"))?;

        let manifest = match (entry.manifest, entry.retrieve) {
            (Some(path), None) => {
                install(&folder.join(path), &entry.source).map_err(|error| at(".manifest", &error))?
            }
            (None, Some(retrieve)) => {
                retrieve.supply(&entry.source, folder).map_err(|error| at(".retrieve", &error))?
            }
            _ => return Err(at("", &"needs either `manifest` or `retrieve`")),
        };

        let tenants = entry.tenants.unwrap_or_else(|| evident_tenants(&file.properties, &manifest));
        if tenants.is_empty() {
            return Err(at("", &"needs `tenants`, a list of those that it may send events for"));
        }
        let mut properties = file.properties.clone();
        properties.retain(|_, tenant| tenants.contains(tenant));
        if let Some(tenant) = tenants.iter().find(|tenant| !properties.values().any(|bound| bound == *tenant)) {
            return Err(at(".tenants", &format_args!("no property is bound to {tenant}")));
        }
        producers.push(Producer { name, source: entry.source, verifier, properties, manifest });
    }
    Ok(producers)
}

/// The only tenant, or those that an installed manifest covers. A retrieved one is the producer's own word.
fn evident_tenants(properties: &Properties, manifest: &Supply) -> BTreeSet<Id> {
    let all = BTreeSet::from_iter(properties.values().cloned());
    match manifest {
        _ if all.len() == 1 => all,
        Supply::Installed(trusted) => {
            trusted.manifest().property_ids.iter().filter_map(|property| properties.get(property).cloned()).collect()
        }
        Supply::Retrieved(_) => BTreeSet::new(),
    }
}

fn is_indented_with_a_tab(line: &[u8]) -> bool {
    line.starts_with(b"\t") && line.trim_ascii().first().is_some_and(|first| *first != b'#')
}

fn install(path: &Path, source: &Uri) -> Result<Supply, Failure> {
    let manifests = input::install_manifests(&[path.to_owned()])?;
    let own = manifests.iter().find(|trusted| trusted.manifest().producer == *source).cloned();
    own.map(Supply::Installed).ok_or_else(|| Failure::new(format_args!("its `producer` is not {source}")))
}

impl Retrieve {
    fn supply(self, source: &Uri, folder: &Path) -> Result<Supply, Box<dyn Error>> {
        let producer = source.clone();
        let location = match (self.origin, self.urls) {
            (Some(origin), None) => Location::public(producer, &origin.parse()?),
            (None, Some(Urls { manifest, signature, keys })) => {
                Location { producer, manifest: manifest.parse()?, signature: signature.parse()?, keys: keys.parse()? }
            }
            _ => return Err("needs either `origin` or `urls`".into()),
        };
        let mut access = Access::default();
        if let Some(authorization) = self.authorization {
            let value = authorization.reveal(folder).map_err(|error| format!("`authorization`: {error}"))?;
            access = access.with_authorization(value.trim())?;
        }
        if let Some(ca) = self.ca {
            access = access.with_authorities(&input::read_whole(&folder.join(ca), MAX_FILE_MIB)?)?;
        }
        let mut refresher = Refresher::new(Client::new(access)?, location);
        if let Some(seconds) = self.every_seconds {
            refresher = refresher.with_interval(Duration::from_secs(seconds.get().into()));
        }
        Ok(Supply::Retrieved(Box::new(refresher)))
    }
}
