//! `hos situations`.

use hephkit_hos::state::Place;
use serde::Serialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::listing::Listing;
use crate::outcome::{Outcome, Verdict};
use crate::store::{Filter, Location};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    location: Location,
    #[command(flatten)]
    filter: Filter,
    /// Only those after this cursor, such as the last one that an earlier call printed
    #[arg(long, value_name = "CURSOR", default_value_t = 0)]
    after: u64,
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
        let mut after = args.after;
        while !listing.is_closed() {
            let page = store.situations(&args.filter.scope(), after).await?;
            let Some(last) = page.last() else { break };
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
