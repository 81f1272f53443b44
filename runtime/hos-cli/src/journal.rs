//! `hos journal`, and the option that names a journal.

use std::io::Write;

use hephkit_hos::Event;
use hephkit_hos::data::Uri;
use hephkit_hos::journal::{Backlog, Cursor, FailedDelivery, Journal, Tenants};
use hephkit_hos::store::OpenError;
use serde::Serialize;

use crate::outcome::{Failure, Outcome, Verdict};
use crate::output::{Output, mark, printable};
use crate::store::{CLOSE_TIMEOUT, runtime};

/// Starts the name of each subscriber of `hos serve`, which marks the journal as one of situations.
pub const SUBSCRIBER_PREFIX: &str = "subscriber:";

/// Every destination of a journal gets all that is in it, so a producer must not write to the subscribers'.
pub async fn check_has_no_subscriber(journal: &Journal) -> Result<(), Failure> {
    if journal.backlogs().await?.iter().any(|backlog| backlog.destination.starts_with(SUBSCRIBER_PREFIX)) {
        return Err(Failure::new("this journal is that of a server's subscribers; name another with --journal"));
    }
    Ok(())
}

/// Nor must it write to another producer's.
pub async fn check_has_no_other_producer(journal: &Journal, producer: &Uri) -> Result<(), Failure> {
    match producer_of(journal).await? {
        Some(other) if other != *producer => {
            Err(Failure::new(format_args!("this journal has the events of {other}; name another with --journal")))
        }
        _ => Ok(()),
    }
}

/// Nor must subscribers be added to a producer's.
pub async fn check_has_no_producer(journal: &Journal) -> Result<(), Failure> {
    let backlogs = journal.backlogs().await?;
    let has_consumer = backlogs.iter().any(|backlog| !backlog.destination.starts_with(SUBSCRIBER_PREFIX));
    if has_consumer || producer_of(journal).await?.is_some() {
        return Err(Failure::new("`subscribers` cannot share a producer's journal; name another with --journal"));
    }
    Ok(())
}

/// The source of the oldest event, if the journal holds events.
async fn producer_of(journal: &Journal) -> Result<Option<Uri>, Failure> {
    let page = journal.replay(Cursor::START, &Tenants::All).await?;
    let first = page.lines.split(|&byte| byte == b'\n').next().unwrap_or_default();
    Ok(Event::from_json(first).ok().map(|event| event.envelope().source.clone()))
}

#[derive(clap::Args)]
pub struct Location {
    /// The journal: sqlite:PATH or postgres://... [default: $HOS_JOURNAL, or else sqlite:journal.db]
    // Not parsed by clap, which would quote a bad URL with its password.
    #[arg(long, value_name = "URL")]
    journal: Option<String>,
}

impl Location {
    /// Runs `work` on the journal that `open` gives, and closes it.
    pub fn with(
        &self,
        open: impl AsyncFnOnce(&str) -> Result<Journal, OpenError>,
        work: impl AsyncFnOnce(&Journal) -> Outcome,
    ) -> Outcome {
        let url = self.journal.clone().or_else(|| std::env::var("HOS_JOURNAL").ok());
        runtime()?.block_on(async {
            let journal = open(url.as_deref().unwrap_or("sqlite:journal.db")).await.map_err(|error| match error {
                OpenError::Missing { store } => {
                    Failure::new(format_args!("there is no journal at {store}; name one with --journal"))
                }
                error => error.into(),
            })?;
            let outcome = work(&journal).await;
            let _ = tokio::time::timeout(CLOSE_TIMEOUT, journal.close()).await;
            outcome
        })
    }
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show what each destination has not acknowledged, and why; exits with 1 if anything is set aside
    Status {
        #[command(flatten)]
        location: Location,
        /// Print it as JSON
        #[arg(long)]
        json: bool,
    },
    /// Queue failed deliveries again, for the running or the next `hos send`
    Resend {
        /// The destination, as `hos journal status` names it
        destination: String,
        /// Only the event with this number
        #[arg(long)]
        number: Option<u64>,
        #[command(flatten)]
        location: Location,
    },
    /// Stop keeping events for a destination that is gone
    Forget {
        /// The destination, as `hos journal status` names it
        destination: String,
        #[command(flatten)]
        location: Location,
    },
}

#[derive(Serialize)]
struct Status {
    #[serde(flatten)]
    backlog: Backlog,
    failures: Vec<FailedDelivery>,
}

pub fn run(command: Command) -> Outcome {
    let (Command::Status { location, .. } | Command::Resend { location, .. } | Command::Forget { location, .. }) =
        &command;
    location.with(Journal::open_existing, async |journal| {
        let mut out = Output::stdout();
        match &command {
            Command::Status { json, .. } => return status(journal, *json, &mut out).await,
            Command::Resend { destination, number, .. } => match journal.resend(destination, *number).await? {
                0 => return Err(Failure::new("no such delivery has failed; see `hos journal status`")),
                count => writeln!(out, "Queued {count} again")?,
            },
            Command::Forget { destination, .. } => match journal.forget(destination).await? {
                false => return Err(Failure::new("there is no such destination; see `hos journal status`")),
                true => writeln!(out, "Forgot {}", printable(destination))?,
            },
        }
        out.flush()?;
        Ok(Verdict::Passed)
    })
}

async fn status(journal: &Journal, json: bool, out: &mut Output) -> Outcome {
    let mut statuses = Vec::new();
    for backlog in journal.backlogs().await? {
        let mut failures = Vec::<FailedDelivery>::new();
        loop {
            let page = journal.failures(&backlog.destination, failures.last().map_or(0, |last| last.number)).await?;
            if page.is_empty() {
                break;
            }
            failures.extend(page);
        }
        statuses.push(Status { backlog, failures });
    }

    if json {
        out.json(&statuses)?;
    } else {
        if statuses.is_empty() {
            writeln!(out, "The journal has no destination yet")?;
        }
        for Status { backlog: Backlog { destination, waiting, set_aside, .. }, failures } in &statuses {
            let mark = mark(*set_aside == 0 && failures.is_empty());
            writeln!(out, "{mark} {}: waiting {waiting} · set aside {set_aside}", printable(destination))?;
            for failure in failures {
                writeln!(out, "  {}", printable(&describe(failure)))?;
            }
        }
        out.flush()?;
    }
    Ok(statuses.iter().all(|status| status.backlog.set_aside == 0).into())
}

pub fn describe(FailedDelivery { number, id, attempts, set_aside, reason, .. }: &FailedDelivery) -> String {
    let fate = if *set_aside { "is set aside" } else { "will be sent again" };
    format!("number {number} ({id}) {fate} after attempt {attempts}: {reason}")
}
