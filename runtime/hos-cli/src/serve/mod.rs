//! `hos serve`: receives events as Standard Webhooks.

mod committer;
mod config;
mod connections;
mod endpoint;
mod trust;
mod yaml_limits;

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use hephkit_hos::Store;
use tokio::net::TcpListener;
use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;

use crate::outcome::{Failure, Outcome, Verdict};
use crate::output::warn;
use crate::store::{Location, Retention, Settings};
use trust::Trust;

const PURGE_EVERY: Duration = Duration::from_hours(1);
/// How long requests in progress get after a signal to stop.
const GRACE: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Args {
    /// A YAML file with the properties and the producers
    config: PathBuf,
    /// The address to listen on, for plain HTTP
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8470")]
    listen: SocketAddr,
    #[command(flatten)]
    location: Location,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(args: Args) -> Outcome {
    let producers = config::load(&args.config)?;
    let _telemetry = hephkit::telemetry::init("hos", hephkit::Attribute::ALL).map_err(Failure::new)?;
    args.location.create_and(async |store| {
        let (jobs, waiting) = mpsc::channel(committer::MOST_WAITING);
        let router = endpoint::router(&producers, jobs);

        let (offer, offers) = mpsc::channel(producers.len());
        let mut chores = JoinSet::new();
        let trust = Trust::gather(producers, store, &offer, &mut chores).await?;
        let consumer = args.settings.start(store, trust.manifests()).await?;
        chores.spawn(purge_regularly(store.clone(), args.settings.retention));

        let listener = TcpListener::bind(args.listen).await;
        let listener =
            listener.map_err(|error| Failure::new(format_args!("cannot listen on {}: {error}", args.listen)))?;
        let signal = stop_signal()?;
        warn(format_args!("listening on http://{}", listener.local_addr()?));

        let (stop, stopping) = watch::channel(());
        let server = connections::serve(listener, router, stopping);
        let serve = async { tokio::join!(server, committer::run(consumer, trust, waiting, offers)) };
        let give_up = async {
            signal.await;
            let _ = stop.send(());
            tokio::time::sleep(GRACE).await;
        };
        tokio::select! {
            _ = serve => {}
            // Whatever is cut off has not been acknowledged, so its producer will send it again.
            () = give_up => tracing::warn!("stopped with requests still open"),
        }
        chores.shutdown().await;
        Ok(Verdict::Passed)
    })
}

async fn purge_regularly(store: Store, retention: Retention) {
    loop {
        match retention.purge(&store).await {
            Ok(purged) => tracing::info!(purged.events, purged.kept, purged.situations, "purged"),
            Err(error) => tracing::error!("the purge failed: {error}"),
        }
        tokio::time::sleep(PURGE_EVERY).await;
    }
}

/// Listens from now on, and not only once it is awaited.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { interrupt.recv().await.unwrap_or_default() })
}
