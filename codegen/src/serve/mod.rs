//! The site from memory, on loopback, rebuilt whenever one of its sources is saved.

mod respond;
mod watch;

use std::collections::HashMap;
use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;

use axum::Router;
use watch::Sources;

use crate::diagnostic::{Diagnostic, Failure};
use crate::emit::Templates;
use crate::model::Settings;
use crate::site::{self, Layout};
use crate::write::RunLock;
use crate::{Project, permanence};

/// What the user should hear of.
pub(crate) enum News<'a> {
    Listening(SocketAddr),
    Rebuilt,
    Broken(&'a Failure),
}

/// The outcome of the latest build.
struct Build {
    /// Changes with the outcome, which tells open pages to reload.
    number: u64,
    /// The text of each file by its path, or the faults.
    outcome: Result<HashMap<String, String>, Vec<String>>,
}

/// Returns only if it cannot start or go on.
pub(crate) fn run(project: &Project, port: u16, tell: impl Fn(News<'_>) + Send + 'static) -> Result<(), Failure> {
    if !project.root().join(Settings::PATH).exists() {
        return project.settings().map(drop);
    }
    let cannot_listen = |error: io::Error| {
        let fault = Diagnostic::error(format!("cannot listen on 127.0.0.1:{port}: {error}"));
        Failure::Unusable(fault.help("choose another port with `--port`"))
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(cannot_listen)?;
    let address = listener.local_addr().map_err(cannot_listen)?;

    let mut sources = Sources::new()?;
    let first = build(project, &mut sources);
    tell(News::Listening(address));
    if let Err(failure) = &first {
        tell(News::Broken(failure));
    }
    // Starting from the process id makes a page left open from an earlier run reload too.
    let first = Build { number: u64::from(std::process::id()) << 20, outcome: first.map_err(|it| texts(&it)) };
    let (publish, latest) = tokio::sync::watch::channel(Arc::new(first));

    let project = project.clone();
    std::thread::spawn(move || {
        while sources.wait_for_save() {
            let built = build(&project, &mut sources);
            let failure = built.as_ref().err().cloned();
            let previous = Arc::clone(&publish.borrow());
            let outcome = built.map_err(|failure| texts(&failure));
            if outcome != previous.outcome {
                publish.send_replace(Arc::new(Build { number: previous.number + 1, outcome }));
                tell(failure.as_ref().map_or(News::Rebuilt, News::Broken));
            }
        }
    });

    let router = Router::new().fallback(axum::routing::get(async move |request: axum::extract::Request| {
        respond::to(&request, &Arc::clone(&latest.borrow()))
    }));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(cannot_listen)?;
    let serving = async {
        listener.set_nonblocking(true)?;
        axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await
    };
    runtime.block_on(serving).map_err(cannot_listen)
}

/// Loads again if that showed a source that was not yet watched, since it may have been saved meanwhile.
fn build(project: &Project, sources: &mut Sources) -> Result<HashMap<String, String>, Failure> {
    let _turn = RunLock::shared(project);
    let catalogue = loop {
        let loaded = project.load();
        if !sources.watch(project, &loaded)? {
            break loaded?;
        }
    };
    // What `site` would refuse must not look fine here.
    let changelog = permanence::checked_changelog(project, &catalogue)?;
    let (layout, _) = Layout::new(&catalogue.settings, "/");
    let files = site::build(&catalogue, changelog.as_ref(), &Templates::load(project, &catalogue.settings)?, &layout)?;
    Ok(files.into_iter().map(|file| (file.path, file.text)).collect())
}

fn texts(failure: &Failure) -> Vec<String> {
    failure.diagnostics().iter().map(Diagnostic::to_string).collect()
}
