//! The YAML file that says who may send what, and who may read it.

mod directory;
mod feeds;
mod manifests;
mod readers;
mod subscribers;
mod yaml_limits;

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fmt::Display;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

use hephkit::webhook::{Secret, Verifier};
use hephkit_hos::TrustedManifest;
use hephkit_hos::data::{Id, Uri};
use hephkit_hos::journal::Destination;
use hephkit_hos::retrieval::{Access, Client, Location, Refresher};
use hephkit_hos::state::Place;
use serde::Deserialize;

use crate::input::{self, MAX_FILE_MIB};
use crate::outcome::Failure;
pub use directory::Directory;
pub use feeds::Feed;
use feeds::{Nats, Poll};
pub use manifests::Refreshers;
pub use readers::{Reader, Readers, TokenDigest};
use subscribers::Subscriber;
pub use subscribers::signer_of;

/// Properties, each with its tenant.
type Properties = BTreeMap<Id, Id>;

pub struct Config {
    properties: Properties,
    future_margin: Option<Duration>,
    pub producers: Vec<Producer>,
    pub feeds: Vec<Feed>,
    readers: Readers,
    pub subscribers: Vec<Destination>,
}

impl Config {
    /// Its producers have these names and manifests, and no way in from outside.
    pub fn of_one_property(place: Place, manifests: Vec<(Id, TrustedManifest)>, readers: Readers) -> Self {
        let producers = manifests.into_iter().map(|(name, manifest)| Producer {
            name,
            source: manifest.manifest().producer.clone(),
            verifier: None,
            tenants: [place.tenant.clone()].into(),
            manifest: ManifestSource::Installed(manifest),
        });
        Self {
            producers: producers.collect(),
            properties: [(place.property, place.tenant)].into(),
            future_margin: None,
            feeds: Vec::new(),
            readers,
            subscribers: Vec::new(),
        }
    }
}

pub struct Producer {
    /// The last segment of its endpoint.
    pub name: Id,
    pub source: Uri,
    /// `None` if it has no endpoint.
    pub verifier: Option<Verifier>,
    tenants: BTreeSet<Id>,
    manifest: ManifestSource,
}

enum ManifestSource {
    Installed(TrustedManifest),
    Retrieved(Box<Retrieval>),
}

struct Retrieval {
    /// All that the refresher was made from, to tell whether a reload has changed it.
    settings: RetrievalSettings,
    refresher: Refresher,
}

#[derive(PartialEq)]
struct RetrievalSettings {
    location: Location,
    credentials: Credentials,
    every_seconds: Option<NonZeroU32>,
}

#[derive(PartialEq)]
struct Credentials {
    authorization: Option<String>,
    ca: Option<Vec<u8>>,
}

/// What a command needs of the file.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Serving,
    /// The secrets of the transports are not read, so they need not be at hand.
    Ingesting,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    properties: Properties,
    producers: BTreeMap<Id, ProducerSection>,
    future_margin_hours: Option<u32>,
    #[serde(default)]
    readers: BTreeMap<Id, readers::ReaderSection>,
    #[serde(default)]
    subscribers: BTreeMap<Id, Subscriber>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProducerSection {
    source: Uri,
    secret: Option<Hidden>,
    poll: Option<Poll>,
    nats: Option<Nats>,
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
pub fn load(path: &Path, purpose: Purpose) -> Result<Config, Failure> {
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
    let mut producers = Vec::<Producer>::new();
    feeds::check_each_has_one_producer(&file.producers).map_err(|error| fault(&error))?;
    let mut feeds = Vec::new();
    let mut secret_owners = BTreeMap::new();
    for (name, entry) in file.producers {
        let at = |key: &str, message: &dyn Display| fault(&format_args!("producers.{name}{key}: {message}"));
        if let Some(other) = producers.iter().find(|other| other.source == entry.source) {
            return Err(at(".source", &format_args!("is also that of {}", other.name)));
        }

        let mut verifier = None;
        if purpose == Purpose::Serving {
            if entry.secret.is_none() && entry.poll.is_none() && entry.nats.is_none() {
                return Err(at("", &"needs a way in: `secret`, `poll` or `nats`"));
            }
            if let Some(secret) = entry.secret {
                let secrets = secret.reveal(folder).map_err(|error| at(".secret", &error))?;
                let made = verifier_of(&name, &secrets, &mut secret_owners);
                verifier = Some(made.map_err(|error| at(".secret", &error))?);
            }
            if let Some(poll) = entry.poll {
                feeds.push(poll.prepare(&entry.source, folder).map_err(|error| at(".poll", &error))?);
            }
            if let Some(nats) = entry.nats {
                feeds.push(nats.prepare(&entry.source, folder).map_err(|error| at(".nats", &error))?);
            }
        }

        let manifest = match (entry.manifest, entry.retrieve) {
            (Some(path), None) => {
                install(&folder.join(path), &entry.source).map_err(|error| at(".manifest", &error))?
            }
            (None, Some(retrieve)) => {
                retrieve.prepare(&entry.source, folder).map_err(|error| at(".retrieve", &error))?
            }
            _ => return Err(at("", &"needs either `manifest` or `retrieve`")),
        };

        let tenants = entry.tenants.unwrap_or_else(|| evident_tenants(&file.properties, &manifest));
        if tenants.is_empty() {
            return Err(at("", &"needs `tenants`, a list of those that it may send events for"));
        }
        check_tenants(&tenants, &file.properties).map_err(|error| at(".tenants", &error))?;
        producers.push(Producer { name, source: entry.source, verifier, tenants, manifest });
    }

    let mut readers = Readers::default();
    let mut subscribers = Vec::new();
    if purpose == Purpose::Serving {
        readers =
            Readers::read(file.readers, &file.properties, &secret_owners, folder).map_err(|error| fault(&error))?;
        for (name, subscriber) in file.subscribers {
            let destination = subscriber.prepare(&name, &file.properties, &secret_owners, folder);
            subscribers.push(destination.map_err(|error| fault(&format_args!("subscribers.{name}: {error}")))?);
        }
    }
    let future_margin = file.future_margin_hours.map(|hours| Duration::from_hours(hours.into()));
    Ok(Config { properties: file.properties, future_margin, producers, feeds, readers, subscribers })
}

fn check_tenants(tenants: &BTreeSet<Id>, properties: &Properties) -> Result<(), String> {
    match tenants.iter().find(|tenant| !properties.values().any(|bound| bound == *tenant)) {
        Some(tenant) => Err(format!("no property is bound to {tenant}")),
        None if tenants.is_empty() => Err("must name a tenant".into()),
        None => Ok(()),
    }
}

fn verifier_of(name: &Id, secrets: &str, owners: &mut BTreeMap<String, Id>) -> Result<Verifier, Box<dyn Error>> {
    let mut verifier: Option<Verifier> = None;
    for text in secrets.split_whitespace() {
        let secret: Secret = text.parse()?;
        if let Some(other) = owners.insert(text.to_owned(), name.clone()).filter(|other| other != name) {
            return Err(format!("is also that of {other}, so each could pose as the other").into());
        }
        verifier = Some(match verifier {
            Some(verifier) => verifier.with_secret(secret),
            None => Verifier::new(secret),
        });
    }
    verifier.ok_or_else(|| "is empty".into())
}

/// The only tenant, or those that an installed manifest covers. A retrieved one is the producer's own word.
fn evident_tenants(properties: &Properties, manifest: &ManifestSource) -> BTreeSet<Id> {
    let all = BTreeSet::from_iter(properties.values().cloned());
    match manifest {
        _ if all.len() == 1 => all,
        ManifestSource::Installed(trusted) => {
            trusted.manifest().property_ids.iter().filter_map(|property| properties.get(property).cloned()).collect()
        }
        ManifestSource::Retrieved(_) => BTreeSet::new(),
    }
}

fn is_indented_with_a_tab(line: &[u8]) -> bool {
    line.starts_with(b"\t") && line.trim_ascii().first().is_some_and(|first| *first != b'#')
}

fn install(path: &Path, source: &Uri) -> Result<ManifestSource, Failure> {
    let manifests = input::install_manifests(&[path.to_owned()])?;
    let own = manifests.iter().find(|trusted| trusted.manifest().producer == *source).cloned();
    own.map(ManifestSource::Installed).ok_or_else(|| Failure::new(format_args!("its `producer` is not {source}")))
}

impl Retrieve {
    fn prepare(self, source: &Uri, folder: &Path) -> Result<ManifestSource, Box<dyn Error>> {
        let producer = source.clone();
        let location = match (self.origin, self.urls) {
            (Some(origin), None) => Location::public(producer, &origin.parse()?),
            (None, Some(Urls { manifest, signature, keys })) => {
                Location { producer, manifest: manifest.parse()?, signature: signature.parse()?, keys: keys.parse()? }
            }
            _ => return Err("needs either `origin` or `urls`".into()),
        };
        let credentials = Credentials::read(self.authorization, self.ca, folder)?;
        let mut refresher = Refresher::new(credentials.client()?, location.clone());
        if let Some(seconds) = self.every_seconds {
            refresher = refresher.with_interval(Duration::from_secs(seconds.get().into()));
        }
        let settings = RetrievalSettings { location, credentials, every_seconds: self.every_seconds };
        Ok(ManifestSource::Retrieved(Box::new(Retrieval { settings, refresher })))
    }
}

impl Credentials {
    fn read(authorization: Option<Hidden>, ca: Option<PathBuf>, folder: &Path) -> Result<Self, Box<dyn Error>> {
        let authorization = authorization.map(|hidden| hidden.reveal(folder)).transpose();
        Ok(Self {
            authorization: authorization.map_err(|error| format!("`authorization`: {error}"))?,
            ca: ca.map(|path| input::read_whole(&folder.join(path), MAX_FILE_MIB)).transpose()?,
        })
    }

    fn client(&self) -> Result<Client, Box<dyn Error>> {
        let mut access = Access::default();
        if let Some(value) = &self.authorization {
            access = access.with_authorization(value)?;
        }
        if let Some(pem) = &self.ca {
            access = access.with_authorities(pem)?;
        }
        Ok(Client::new(access)?)
    }
}
