//! `hos situations`.

use std::mem;
use std::time::Duration;

use hephkit_hos::state::Place;
use serde::Serialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::listing::Listing;
use crate::outcome::{Outcome, Verdict};
use crate::output::warn;
use crate::store::{Filter, Location};

const LOOK_EVERY: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    location: Location,
    #[command(flatten)]
    filter: Filter,
    /// Only those after this cursor, such as the last one that an earlier call printed
    #[arg(long, value_name = "CURSOR", default_value_t = 0)]
    after: u64,
    /// Keep running, and print each new one; with --json, as one object on each line
    #[arg(short, long)]
    follow: bool,
    /// Print one JSON array
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Item<'a> {
    cursor: u64,
    #[serde(flatten)]
    place: &'a Place,
    situation: &'a RawValue,
}

pub fn run(args: Args) -> Outcome {
    args.location.read_and(async |store| {
        let mut listing = Listing::new(["cursor", "property", "time", "situation"], args.json);
        if args.follow {
            listing = listing.endless();
        }
        let mut after = args.after;
        let mut was_failing = false;
        while !listing.is_closed() {
            let page = match store.situations(&args.filter.scope(), after).await {
                Err(error) if args.follow => {
                    if !mem::replace(&mut was_failing, true) {
                        warn(format_args!("{error}; trying again"));
                    }
                    Vec::new()
                }
                page => page.inspect(|_| was_failing = false)?,
            };
            let Some(last) = page.last() else {
                if !args.follow {
                    break;
                }
                listing.flush()?;
                tokio::time::sleep(LOOK_EVERY).await;
                continue;
            };
            after = last.cursor;
            for raised in &page {
                let item = Item {
                    cursor: raised.cursor,
                    place: &raised.place,
                    situation: serde_json::from_str(&raised.json)?,
                };
                listing.push(&item, || {
                    let [time, summary] = summarize(&raised.json);
                    [[raised.cursor.to_string(), raised.place.to_string(), time, summary]]
                })?;
            }
        }
        listing.finish()?;
        Ok(Verdict::Passed)
    })
}

/// A situation's time, and its type, subjects and reason. One from a user's projection need have none of these.
pub fn summarize(json: &str) -> [String; 2] {
    let situation: Value = serde_json::from_str(json).unwrap_or_default();
    let text = |pointer| situation.pointer(pointer).and_then(Value::as_str);
    let summary: Vec<_> = ["/type", "/hossubjects", "/data/reason"].into_iter().filter_map(text).collect();
    [text("/time").unwrap_or_default().into(), if summary.is_empty() { json.into() } else { summary.join(" ") }]
}
