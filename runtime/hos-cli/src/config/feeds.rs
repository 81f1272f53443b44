//! The producers' `poll` and `nats` entries: the ways in that the server opens itself.

use std::collections::BTreeMap;
use std::error::Error;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

use futures_util::future::BoxFuture;
use hephkit_hos::Intake;
use hephkit_hos::data::{Id, Uri};
use hephkit_hos::intake::Poller;
use serde::Deserialize;

use super::{Credentials, Hidden, ProducerSection};

/// Gives a loop that feeds the intake until it is dropped.
pub type Feed = Box<dyn FnOnce(Intake) -> BoxFuture<'static, ()>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Poll {
    url: String,
    authorization: Option<Hidden>,
    ca: Option<PathBuf>,
    every_seconds: Option<NonZeroU32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(not(feature = "nats"), expect(dead_code))]
pub(super) struct Nats {
    /// Those of a cluster are separated by commas.
    url: String,
    subject: String,
    stream: Option<String>,
    consumer: Option<String>,
    token: Option<Hidden>,
    user: Option<String>,
    password: Option<Hidden>,
    credentials: Option<Hidden>,
    ca: Option<PathBuf>,
}

/// An event's own `source` is never trusted, so two producers in one place could each pose as the other.
pub(super) fn check_each_has_one_producer(producers: &BTreeMap<Id, ProducerSection>) -> Result<(), String> {
    for (index, (name, entry)) in producers.iter().enumerate() {
        for (other_name, other) in producers.iter().take(index) {
            if entry.poll.as_ref().zip(other.poll.as_ref()).is_some_and(|(a, b)| a.url == b.url) {
                return Err(format!("producers.{name}.poll: its `url` is also that of {other_name}"));
            }
            let overlap = |(a, b): (&Nats, &Nats)| a.url == b.url && subjects_overlap(&a.subject, &b.subject);
            if entry.nats.as_ref().zip(other.nats.as_ref()).is_some_and(overlap) {
                return Err(format!("producers.{name}.nats: its `subject` overlaps that of {other_name}"));
            }
        }
    }
    Ok(())
}

/// `*` stands for one token, and `>` for one or more.
fn subjects_overlap(first: &str, second: &str) -> bool {
    let mut first = first.split('.');
    let mut second = second.split('.');
    loop {
        match (first.next(), second.next()) {
            (None, None) | (Some(">"), Some(_)) | (Some(_), Some(">")) => return true,
            (Some(a), Some(b)) if a == b || a == "*" || b == "*" => {}
            _ => return false,
        }
    }
}

impl Poll {
    pub fn prepare(self, source: &Uri, folder: &Path) -> Result<Feed, Box<dyn Error>> {
        let client = Credentials::read(self.authorization, self.ca, folder)?.client()?;
        let mut poller = Poller::new(client, source.clone(), self.url.parse()?);
        if let Some(seconds) = self.every_seconds {
            poller = poller.with_interval(Duration::from_secs(seconds.get().into()));
        }
        Ok(Box::new(|intake| Box::pin(poller.run(intake))))
    }
}

#[cfg(not(feature = "nats"))]
impl Nats {
    pub fn prepare(self, _source: &Uri, _folder: &Path) -> Result<Feed, Box<dyn Error>> {
        Err("this hos was built without NATS; install it with `--features nats`".into())
    }
}

#[cfg(feature = "nats")]
impl Nats {
    pub fn prepare(self, source: &Uri, folder: &Path) -> Result<Feed, Box<dyn Error>> {
        use async_nats::ServerAddr;
        use hephkit_hos::intake::JetStreamReader;

        let servers: Result<Vec<ServerAddr>, _> = self.url.split(',').map(|url| url.trim().parse()).collect();
        let servers = servers.map_err(|_| "`url` must be like nats://HOST:PORT or tls://HOST:PORT")?;
        if servers.iter().any(ServerAddr::has_user_pass) {
            return Err("`url` must hold no secret; use `token`, or `user` and `password`".into());
        }
        if self.subject.split('.').any(|token| token.is_empty() || token.contains(char::is_whitespace)) {
            return Err("`subject` must be words that are joined by dots".into());
        }
        let options = self.options(folder)?;
        let producer = source.clone();
        Ok(Box::new(|intake| {
            Box::pin(async move {
                // It connects in the background, so that a broker's outage does not stop the other ways in.
                let client = match options.retry_on_initial_connect().connect(servers).await {
                    Ok(client) => client,
                    Err(error) => return tracing::error!(%producer, "cannot connect to NATS: {error}"),
                };
                let mut reader = JetStreamReader::new(client, producer, self.subject);
                if let Some(consumer) = self.consumer {
                    reader = reader.with_consumer(consumer);
                }
                if let Some(stream) = self.stream {
                    reader = reader.with_stream(stream);
                }
                reader.run(intake).await;
            })
        }))
    }

    fn options(&self, folder: &Path) -> Result<async_nats::ConnectOptions, Box<dyn Error>> {
        let reveal = |key: &str, hidden: &Hidden| {
            hidden.reveal(folder).map(|text| text.trim().to_owned()).map_err(|error| format!("`{key}`: {error}"))
        };
        let mut options = async_nats::ConnectOptions::new().name("hos");
        options = match (&self.token, &self.user, &self.password, &self.credentials) {
            (None, None, None, None) => options,
            (Some(token), None, None, None) => options.token(reveal("token", token)?),
            (None, Some(user), Some(password), None) => {
                options.user_and_password(user.clone(), reveal("password", password)?)
            }
            (None, None, None, Some(credentials)) => options
                .credentials(&format!("{}\n", reveal("credentials", credentials)?))
                .map_err(|_| "`credentials` is not what a .creds file holds")?,
            _ => return Err("takes one of `token`, `credentials`, or `user` with `password`".into()),
        };
        if let Some(ca) = &self.ca {
            let path = folder.join(ca);
            // The client would look at it only as it connects.
            hephkit::http_client::Authorities::from_pem(&crate::input::read_whole(&path, super::MAX_FILE_MIB)?)
                .map_err(|error| format!("`ca`: {error}"))?;
            options = options.add_root_certificates(path).require_tls(true);
        }
        Ok(options)
    }
}
