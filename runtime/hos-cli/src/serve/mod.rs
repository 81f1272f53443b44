//! `hos serve`: receives events as Standard Webhooks.

pub mod connections;
mod endpoint;
mod format;
pub mod signals;
mod uploads;

use std::mem;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use hephkit_hos::{Intake, Store};
use tokio::net::TcpListener;
use tokio::sync::watch;
use tokio::task::JoinSet;

use crate::config::{self, Feed, Purpose, Refreshers};
use crate::outcome::{Failure, Outcome, Verdict};
use crate::output::warn;
use crate::store::{Location, Retention, Settings};
use endpoint::Senders;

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
    let mut config = config::load(&args.config, Purpose::Serving)?;
    let _telemetry = hephkit::telemetry::init("hos", hephkit::Attribute::ALL).map_err(Failure::new)?;
    args.location.create_and(async |store| {
        let mut reload_signal = signals::Reload::listen()?;
        let senders = watch::Sender::new(Senders::of(&config));
        let feeds = mem::take(&mut config.feeds);
        // A refresher that has failed tries again at once, and then logs why.
        let (bindings, refreshers) = config.into_bindings(&Refreshers::default(), drop).await;
        let intake = args.settings.start(store, async |consumer| Intake::start(consumer, bindings).await).await?;

        let listener = TcpListener::bind(args.listen).await;
        let listener =
            listener.map_err(|error| Failure::new(format_args!("cannot listen on {}: {error}", args.listen)))?;
        let stop_signal = signals::stop()?;
        warn(format_args!("listening on http://{}", listener.local_addr()?));

        let (stop, stopping) = watch::channel(());
        let server = connections::serve(listener, endpoint::router(intake.clone(), senders.subscribe()), stopping);
        let mut configured = Configured { feeds: start_feeds(feeds, &intake), intake, senders, refreshers };
        let reloads = async {
            loop {
                reload_signal.next().await;
                match configured.reload(&args.config).await {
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
            () = purge_regularly(store.clone(), args.settings.retention) => {}
        }
        Ok(Verdict::Passed)
    })
}

/// All that depends on the configuration.
struct Configured {
    intake: Intake,
    senders: watch::Sender<Senders>,
    refreshers: Refreshers,
    feeds: JoinSet<()>,
}

impl Configured {
    /// Changes nothing unless all of the new configuration can be used.
    async fn reload(&mut self, path: &Path) -> Result<(), Failure> {
        let mut config = config::load(path, Purpose::Serving)?;
        let feeds = mem::take(&mut config.feeds);
        let senders = Senders::of(&config);
        let (bindings, refreshers) = config.into_bindings(&self.refreshers, drop).await;
        self.intake.rebind(bindings).await?;
        self.senders.send_replace(senders);
        self.refreshers = refreshers;
        self.feeds = start_feeds(feeds, &self.intake);
        Ok(())
    }
}

/// They stop when the set is dropped. What they have not acknowledged by then comes again.
fn start_feeds(feeds: Vec<Feed>, intake: &Intake) -> JoinSet<()> {
    feeds.into_iter().map(|feed| feed(intake.clone())).collect()
}

async fn purge_regularly(store: Store, retention: Retention) {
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
        tokio::time::sleep(PURGE_EVERY).await;
    }
}
