//! `hos refused`.

use std::borrow::Cow;
use std::io::Write;

use hephkit_hos::Store;
use hephkit_hos::store::Refused;
use serde::Serialize;

use crate::listing::Listing;
use crate::outcome::{Failure, Outcome, Verdict};
use crate::output::Output;
use crate::store::Location;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    location: Location,
    /// Only those that this producer sent
    #[arg(long, value_name = "SOURCE")]
    producer: Option<String>,
    /// Print one JSON array, with the messages
    #[arg(long)]
    json: bool,
    /// Print only the messages, one on each line, to correct and ingest
    #[arg(long, conflicts_with = "json")]
    messages: bool,
}

#[derive(Serialize)]
struct Item<'a> {
    number: u64,
    received_at: &'a str,
    producer: &'a str,
    origin: &'a str,
    reason: &'a str,
    message: Cow<'a, str>,
}

pub fn run(args: Args) -> Outcome {
    args.location.open_and(async |store| {
        if args.messages {
            let mut out = Output::stdout();
            for_each(store, args.producer.as_deref(), |mut refused| {
                refused.body.iter_mut().filter(|byte| matches!(byte, b'\r' | b'\n')).for_each(|byte| *byte = b' ');
                refused.body.push(b'\n');
                Ok(out.write_all(&refused.body)?)
            })
            .await?;
            out.flush()?;
        } else {
            let mut listing = Listing::new(["received", "producer", "origin", "reason"], args.json);
            for_each(store, args.producer.as_deref(), |refused| list(&refused, &mut listing)).await?;
            listing.finish()?;
        }
        Ok(Verdict::Passed)
    })
}

async fn for_each(
    store: &Store,
    producer: Option<&str>,
    mut show: impl FnMut(Refused) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let mut after = 0;
    loop {
        let page = store.refused(after).await?;
        let Some(last) = page.last() else { return Ok(()) };
        after = last.number;
        page.into_iter().filter(|it| producer.is_none_or(|source| it.producer == source)).try_for_each(&mut show)?;
    }
}

fn list(refused: &Refused, listing: &mut Listing<4>) -> Result<(), Failure> {
    let Refused { number, producer, origin, reason, body, .. } = refused;
    let received_at = format!("{:.0}", jiff::Timestamp::from_microsecond(refused.received_at).map_err(Failure::new)?);
    let message = String::from_utf8_lossy(body);
    let item = Item { number: *number, received_at: &received_at, producer, origin, reason, message };
    Ok(listing.push(&item, || [[&received_at, producer, origin, reason].map(String::clone)])?)
}
