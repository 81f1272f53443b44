//! The options of `hos send` that serve the replay.

use std::fmt::Display;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use axum::Router;
use hephkit::http::ProblemLayer;
use hephkit_hos::data::Id;
use hephkit_hos::journal::{Journal, ReplayEndpoint};
use tokio::net::TcpListener;
use tokio::sync::watch;

use super::webhook::tenants_of;
use crate::input::{self, MAX_FILE_MIB};
use crate::outcome::Failure;
use crate::output::warn;
use crate::serve::connections;

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// Keep running, and serve the replay at /replay on this address, as plain HTTP
    #[arg(long, value_name = "ADDRESS", requires = "tokens")]
    listen: Option<SocketAddr>,
    /// Who may read the replay: on each line a token, and then its tenants unless it reads them all
    #[arg(long, value_name = "FILE", requires = "listen")]
    tokens: Option<PathBuf>,
}

impl Options {
    pub fn is_wanted(&self) -> bool {
        self.listen.is_some()
    }

    /// Binds the address, if there is one. The result serves it, and never ends.
    pub async fn listen(&self, journal: &Journal) -> Result<impl Future<Output = ()> + use<>, Failure> {
        let mut server = None;
        if let (Some(address), Some(tokens)) = (self.listen, &self.tokens) {
            let route = endpoint(journal, tokens)?.into_route();
            let listener = TcpListener::bind(address).await;
            let listener =
                listener.map_err(|error| Failure::new(format_args!("cannot listen on {address}: {error}")))?;
            warn(format_args!("serving the replay at http://{}/replay", listener.local_addr()?));
            server = Some((listener, Router::new().route("/replay", route).layer(ProblemLayer::new())));
        }
        Ok(async {
            // A reader that is cut off keeps its cursor, so there is nothing to finish before stopping.
            let (_never_stops, stopping) = watch::channel(());
            match server {
                Some((listener, router)) => connections::serve(listener, router, stopping).await,
                None => std::future::pending().await,
            }
        })
    }
}

fn endpoint(journal: &Journal, path: &Path) -> Result<ReplayEndpoint, Failure> {
    let text = input::read_whole(path, MAX_FILE_MIB)?;
    let text = String::from_utf8_lossy(&text);
    let mut endpoint = ReplayEndpoint::new(journal.clone());
    let mut tokens = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let fault = |message: &dyn Display| Failure::new(format_args!("{}:{number}: {message}", input::label(path)));
        let mut words = line.split_whitespace();
        // A comment's first word must not become a token.
        let Some(token) = words.next().filter(|word| !word.starts_with('#')) else { continue };
        if tokens.contains(&token) {
            return Err(fault(&"this token is already on an earlier line"));
        }
        tokens.push(token);
        let tenants: Vec<Id> = words.map(str::parse).collect::<Result<_, _>>().map_err(|error| fault(&error))?;
        endpoint = endpoint.with_reader(token, tenants_of(tenants.into_iter())).map_err(|error| fault(&error))?;
    }
    if tokens.is_empty() {
        return Err(Failure::new(format_args!("{} holds no token", input::label(path))));
    }
    Ok(endpoint)
}
