//! `hos serve`: takes events in, and shows what they add up to.

mod api;
pub mod connections;
mod demo;
mod endpoint;
mod format;
mod health;
mod metrics;
pub mod signals;
mod subscribers;
mod uploads;

use std::mem;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use hephkit::http::ProblemLayer;
use hephkit_hos::{Intake, Store};
use tokio::net::TcpListener;
use tokio::sync::watch;
use tokio::task::JoinSet;

use crate::config::{self, Config, Directory, Feed, Purpose, Refreshers};
use crate::outcome::{Failure, Outcome, Verdict};
use crate::output::warn;
use crate::store::{Location, Retention, Settings};
use api::Api;
use endpoint::Senders;
use metrics::Metrics;
use subscribers::Outbox;

const PURGE_EVERY: Duration = Duration::from_hours(1);
/// How long requests in progress get after a signal to stop.
const GRACE: Duration = Duration::from_secs(10);
/// How long the store gets after that.
const LAST_WRITES: Duration = Duration::from_secs(1);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
pub struct Args {
    /// A YAML file with the properties, the producers and the readers
    #[arg(required_unless_present = "demo")]
    config: Option<PathBuf>,
    /// Play a generated day of a hotel with 120 rooms, in memory, and serve its board
    #[arg(long, conflicts_with_all = ["config", "store", "journal"])]
    demo: bool,
    /// The address to listen on, for plain HTTP
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8470")]
    listen: SocketAddr,
    #[command(flatten)]
    location: Location,
    /// The journal through which subscribers get situations: sqlite:PATH or postgres://... [default: the store]
    #[arg(long, value_name = "URL")]
    journal: Option<String>,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(args: Args) -> Outcome {
    let Args { config: path, demo, listen, location, journal, settings } = args;
    if demo && !listen.ip().is_loopback() {
        return Err(Failure::new("the demo's token is public, so it listens only on loopback"));
    }
    let location = if demo { Location::memory() } else { location };
    let load = || path.as_ref().map_or_else(demo::config, |path| config::load(path, Purpose::Serving));
    let mut config = load()?;
    let _telemetry = hephkit::telemetry::init("hos", hephkit::Attribute::ALL).map_err(Failure::new)?;
    location.create_and(async |store| {
        let mut reload_signal = signals::Reload::listen()?;
        let senders = watch::Sender::new(Senders::of(&config));
        let directory = watch::Sender::new(Arc::new(config.directory()));
        let feeds = mem::take(&mut config.feeds);
        let mut outbox = Outbox::new(journal.unwrap_or_else(|| location.url()), store.clone());
        let start_deliveries = outbox.prepare(mem::take(&mut config.subscribers)).await?;
        // A refresher that has failed tries again at once, and then logs why.
        let (bindings, refreshers) = config.into_bindings(&Refreshers::default(), drop).await;
        let intake = settings.start(store, async |consumer| Intake::start(consumer, bindings).await).await?;
        let metrics = Metrics::start(intake.clone(), directory.subscribe());

        let listener = TcpListener::bind(listen).await;
        let listener = listener.map_err(|error| Failure::new(format_args!("cannot listen on {listen}: {error}")))?;
        let stop_signal = signals::stop()?;
        let address = listener.local_addr()?;
        if demo {
            tokio::spawn(demo::begin(intake.clone(), demo::PACE).await?);
        }
        warn(format_args!("listening on http://{address}"));
        if demo {
            warn(format_args!("the board is at http://{address}/board, and its token is {}", demo::TOKEN));
        }

        let (stop, stopping) = watch::channel(());
        let problems = ProblemLayer::new().with_timeout(REQUEST_TIMEOUT);
        let api = Api::new(store.clone(), directory.subscribe(), metrics.clone(), stopping.clone());
        let router = endpoint::router(intake.clone(), senders.subscribe(), Arc::clone(&metrics.tally))
            .merge(health::router(store.clone()))
            .merge(api::router(api, &problems, if demo { demo::TOKEN } else { "" }))
            .layer(problems);
        let server = connections::serve(listener, router, stopping);

        let feeds = start_feeds(feeds, &intake);
        let deliveries = start_deliveries();
        let mut configured = Configured { intake, senders, directory, refreshers, feeds, outbox, deliveries };
        let reloads = async {
            loop {
                reload_signal.next().await;
                match async { configured.reload(load()?).await }.await {
                    Ok(()) => tracing::info!("the configuration was reloaded"),
                    Err(failure) => tracing::error!("the configuration stays as it was: {failure}"),
                }
            }
        };
        let give_up = async {
            stop_signal.await;
            let _ = stop.send(());
            tokio::time::sleep(GRACE).await;
        };
        tokio::select! {
            () = server => {}
            // Whatever is cut off has not been acknowledged, so its producer will send it again.
            () = give_up => tracing::warn!("stopped with requests still open"),
            () = reloads => {}
            () = tidy_regularly(store.clone(), settings.retention) => {}
            () = metrics.share_regularly() => {}
        }
        configured.deliveries.shutdown().await;
        let last_words = async { tokio::join!(metrics.share(), configured.outbox.close()) };
        let _ = tokio::time::timeout(LAST_WRITES, last_words).await;
        Ok(Verdict::Passed)
    })
}

/// All that depends on the configuration.
struct Configured {
    intake: Intake,
    senders: watch::Sender<Senders>,
    directory: watch::Sender<Arc<Directory>>,
    refreshers: Refreshers,
    feeds: JoinSet<()>,
    outbox: Outbox,
    deliveries: JoinSet<()>,
}

impl Configured {
    /// Changes nothing unless all of the new configuration can be used.
    async fn reload(&mut self, mut config: Config) -> Result<(), Failure> {
        let feeds = mem::take(&mut config.feeds);
        let senders = Senders::of(&config);
        let directory = Arc::new(config.directory());
        let start_deliveries = self.outbox.prepare(mem::take(&mut config.subscribers)).await?;
        let (bindings, refreshers) = config.into_bindings(&self.refreshers, drop).await;
        self.intake.rebind(bindings).await?;
        self.senders.send_replace(senders);
        self.directory.send_replace(directory);
        self.refreshers = refreshers;
        self.feeds = start_feeds(feeds, &self.intake);
        self.deliveries = start_deliveries();
        Ok(())
    }
}

/// They stop when the set is dropped. What they have not acknowledged by then comes again.
fn start_feeds(feeds: Vec<Feed>, intake: &Intake) -> JoinSet<()> {
    feeds.into_iter().map(|feed| feed(intake.clone())).collect()
}

async fn tidy_regularly(store: Store, retention: Retention) {
    loop {
        match retention.purge(&store).await {
            Ok(purged) => {
                tracing::info!(purged.events, purged.kept, purged.situations, "purged");
                if let Some(doubt) = crate::purge::doubt(purged) {
                    tracing::warn!("{doubt}");
                }
            }
            Err(error) => tracing::error!("the purge failed: {error}"),
        }
        match store.index_inherited().await {
            Ok(0) => {}
            Ok(entities) => tracing::info!(entities, "indexed what an earlier release wrote"),
            Err(error) => tracing::error!("what an earlier release wrote is not indexed yet: {error}"),
        }
        tokio::time::sleep(PURGE_EVERY).await;
    }
}
