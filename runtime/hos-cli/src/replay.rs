//! `hos replay`: what a consumer in memory makes of each line of a stream.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use hephkit_hos::Store;
use hephkit_hos::arrival::{Arrival, ArrivalReadiness};
use hephkit_hos::consumer::{Consumer, Delivery, Disposition, Receipt};
use hephkit_hos::data::{EventType, HousekeepingStatus};
use hephkit_hos::store::{Scope, StoreError};
use serde::Serialize;
use serde_json::value::RawValue;

use crate::listing::Listing;
use crate::outcome::{Failure, Outcome};
use crate::output::{Output, mark, printable, warn};
use crate::{draft, input, report, situations, store};

#[derive(clap::Args)]
pub struct Args {
    /// A JSON Lines file, or - for standard input
    file: PathBuf,
    /// A producer's manifest, trusted as it is
    #[arg(short, long = "manifest", value_name = "FILE")]
    manifests: Vec<PathBuf>,
    /// A housekeeping status in which a unit is ready [default: clean, inspected]
    #[arg(long, value_name = "STATUS")]
    ready: Vec<HousekeepingStatus>,
    /// Print one JSON document, with every stay as of each delivery
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Delivered<'a> {
    line: u64,
    source: &'a str,
    id: &'a str,
    r#type: EventType,
    disposition: Disposition,
    stays: BTreeMap<String, Arrival>,
    situations: Vec<&'a RawValue>,
}

#[derive(Serialize)]
struct Skipped {
    line: u64,
    reason: String,
}

pub fn run(args: Args) -> Outcome {
    store::runtime()?.block_on(replay(args))
}

async fn replay(args: Args) -> Outcome {
    let install = |path: &PathBuf| input::read_json(path).map(|json| draft::install(&json, input::label(path)));
    let manifests = args.manifests.iter().map(install).filter_map(Result::transpose).collect::<Result<_, _>>()?;
    let mut lines = input::lines(&args.file)?;
    if args.manifests.is_empty() {
        warn("no manifest was given with -m, so every event is undeclared");
    }
    let arrivals = match args.ready.is_empty() {
        true => ArrivalReadiness::default(),
        false => ArrivalReadiness { ready_housekeeping_statuses: args.ready },
    };
    let store = Store::memory_without_reruns();
    let consumer = Consumer::builder(store.clone()).projection(arrivals.clone()).start(manifests).await?;

    let mut out = Output::stdout();
    let mut skipped = Vec::new();
    let mut separator = "";
    if args.json {
        write!(out, "{{\n  \"deliveries\": [")?;
    }
    while let Some(line) = lines.next_line().map_err(|error| input::unreadable(&args.file, error))? {
        let delivery = match line.delivery() {
            Ok(delivery) => delivery,
            Err(invalid) => {
                let reason = invalid.to_string();
                if !args.json {
                    writeln!(out, "{} {:>5}  skipped: {}", mark(false), line.number, printable(&reason))?;
                }
                skipped.push(Skipped { line: line.number, reason });
                continue;
            }
        };
        let receipt = consumer.deliver(&delivery).await?;
        if receipt.clash {
            warn(format_args!("{}:{}: {}", input::label(&args.file), line.number, report::clash(delivery.citation())));
        }
        if !args.json {
            print_delivery(&mut out, line.number, &delivery, &receipt)?;
        } else if !out.is_closed() {
            // Written as it comes, since this document grows with deliveries times stays.
            let event = delivery.event();
            let delivered = Delivered {
                line: line.number,
                source: &event.envelope().source,
                id: &event.envelope().id,
                r#type: event.event_type(),
                disposition: receipt.disposition,
                stays: stays(&store, &arrivals).await?,
                situations: raw_situations(&receipt)?,
            };
            write!(out, "{separator}\n    {}", serde_json::to_string_pretty(&delivered)?.replace('\n', "\n    "))?;
            separator = ",";
        }
    }

    if args.json {
        writeln!(out, "\n  ],\n  \"skipped\": {}\n}}", serde_json::to_string_pretty(&skipped)?.replace('\n', "\n  "))?;
        out.flush()?;
    } else {
        writeln!(out)?;
        out.flush()?;
        print_stays(stays(&store, &arrivals).await?)?;
    }
    Ok(skipped.is_empty().into())
}

/// Every stay by its id, or by `tenant/property/id` if an earlier property has a stay with that id.
pub async fn stays(store: &Store, arrivals: &ArrivalReadiness) -> Result<BTreeMap<String, Arrival>, StoreError> {
    let mut stays = BTreeMap::new();
    for place in store.places(&Scope::default()).await? {
        for (id, arrival) in store.read(&place, |property| arrivals.arrivals(property)).await? {
            stays.insert(
                if stays.contains_key(id.as_str()) { format!("{place}/{id}") } else { id.to_string() },
                arrival,
            );
        }
    }
    Ok(stays)
}

pub fn raw_situations(receipt: &Receipt) -> serde_json::Result<Vec<&RawValue>> {
    receipt.situations.iter().map(|json| serde_json::from_str(json)).collect()
}

fn print_delivery(out: &mut Output, line: u64, delivery: &Delivery, receipt: &Receipt) -> Result<(), Failure> {
    let event = delivery.event();
    let disposition = receipt.disposition.to_string();
    let source = &event.envelope().source;
    let id = printable(&event.envelope().id);
    writeln!(out, "{} {line:>5}  {disposition:21}  {:27}  {source} {id}", mark(true), event.event_type().as_str())?;
    for situation in &receipt.situations {
        let [_, summary] = situations::summarize(situation);
        writeln!(out, "         → {summary}")?;
    }
    Ok(())
}

fn print_stays(stays: BTreeMap<String, Arrival>) -> std::io::Result<()> {
    let mut listing = Listing::new(["stay", "status", "unit", "readiness", "situation"], false);
    for (id, arrival) in stays {
        let Arrival { stay_status, unit_id, readiness, situation, .. } = &arrival;
        let unit = unit_id.as_deref().unwrap_or("-").to_owned();
        listing
            .push(&arrival, || [[id, stay_status.to_string(), unit, readiness.to_string(), situation.to_string()]])?;
    }
    listing.finish()
}
