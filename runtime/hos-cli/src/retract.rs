//! `hos retract` and `hos retractions`.

use std::io::{self, Write};

use hephkit_hos::arrival::ArrivalReadiness;
use hephkit_hos::consumer::{Retracted, Reverted};
use hephkit_hos::store::Retraction;
use hephkit_hos::{Consumer, Manifests};

use crate::outcome::{Outcome, Verdict};
use crate::output::{Output, printable, warn};
use crate::store::Location;

#[derive(clap::Args)]
pub struct Args {
    /// The event's source
    source: String,
    /// Its id
    id: String,
    /// Why, for whoever later reads `hos retractions`
    #[arg(long, value_name = "TEXT", default_value = "no reason was given")]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    reason: String,
    #[command(flatten)]
    location: Location,
    /// Print what changed as JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct ListArgs {
    #[command(flatten)]
    location: Location,
    /// Print them as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Outcome {
    args.location.open_and(async |store| {
        let builder = Consumer::builder(store.clone()).projection(ArrivalReadiness::load(store).await?);
        let consumer = builder.start(Manifests::default()).await?;
        let Some(retracted) = consumer.retract(&args.source, &args.id, &args.reason).await? else {
            warn(format_args!("the log has no event {} from {}", args.id, args.source));
            return Ok(Verdict::Failed);
        };
        let mut out = Output::stdout();
        if args.json {
            out.json(&retracted)?
        } else {
            print(&retracted, &mut out)?
        }
        Ok(Verdict::Passed)
    })
}

pub fn list(args: ListArgs) -> Outcome {
    args.location.read_and(async |store| {
        let retractions = store.retractions().await?;
        let mut out = Output::stdout();
        if args.json {
            out.json(&retractions)?;
        } else {
            for Retraction { place, source, id, reason, retracted_at, .. } in retractions {
                writeln!(out, "{}", printable(&format!("{retracted_at} {place} {source} {id}: {reason}")))?;
            }
            out.flush()?;
        }
        Ok(Verdict::Passed)
    })
}

fn print(retracted: &Retracted, out: &mut Output) -> io::Result<()> {
    let Retraction { id, reason, retracted_at, .. } = &retracted.retraction;
    let summary = match retracted {
        Retracted { is_repeat: true, .. } => format!("{id} was already retracted at {retracted_at}: {reason}"),
        Retracted { reverted, .. } if reverted.is_empty() => format!("Retracted {id}, which held no value"),
        _ => format!("Retracted {id}"),
    };
    writeln!(out, "{}", printable(&summary))?;
    for Reverted { kind, id, aspect, is_observation, now, is_purged, .. } in &retracted.reverted {
        let what = if *is_observation { format!("this source's observation of {aspect}") } else { aspect.to_string() };
        let state = match now {
            Some(fact) => format!("{}, from {}", fact.value(), fact.event().id),
            None if *is_purged => "unknown, because the event before it has been purged".into(),
            None => "unknown, because the log has no earlier event about it".into(),
        };
        writeln!(out, "  {}", printable(&format!("{kind} {id}: {what} is now {state}")))?;
    }
    if !retracted.situations.is_empty() {
        writeln!(out, "Raised {} situations", retracted.situations.len())?;
    }
    out.flush()
}
