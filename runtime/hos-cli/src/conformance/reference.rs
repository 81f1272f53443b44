//! `hos reference-impl`: our consumer behind the protocol, at the reference level.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Write};

use hephkit_hos::arrival::{ArrivalReadiness, Readiness, SituationState};
use hephkit_hos::consumer::{Consumer, Delivery, Disposition};
use hephkit_hos::stream::{Line, Lines};
use hephkit_hos::{Invalid, Store, TrustedManifest};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::PROTOCOL;
use crate::outcome::{Failure, Outcome, Verdict};
use crate::output::Output;
use crate::{draft, replay, store};

#[derive(clap::Args)]
pub struct Args {
    /// An empty store
    #[arg(long, value_name = "URL", default_value = "memory:")]
    store: String,
}

/// Any line of input. Serde cannot read raw values inside a tagged enum.
#[derive(Deserialize)]
struct Message {
    kind: String,
    protocol: Option<String>,
    projection: Option<ArrivalReadiness>,
    manifest: Option<Box<RawValue>>,
    delivery: Option<u64>,
    event: Option<Box<RawValue>>,
}

#[derive(Serialize)]
struct Answer<'a> {
    delivery: u64,
    disposition: Disposition,
    stays: BTreeMap<String, Stay>,
    situations: Vec<&'a RawValue>,
}

#[derive(Serialize)]
struct Stay {
    readiness: Readiness,
    situation: SituationState,
}

pub fn run(args: Args) -> Outcome {
    let (arrivals, manifests, deliveries) = read(io::stdin().lock())?;
    store::runtime()?.block_on(async {
        let store = Store::open(&args.store).await?;
        let consumer = Consumer::builder(store.clone()).projection(arrivals.clone());
        let consumer = consumer.start(manifests.into_iter().collect()).await?;
        let mut out = Output::stdout();
        for (number, delivery) in deliveries {
            let receipt = consumer.deliver(&delivery).await?;
            let stays = replay::stays(&store, &arrivals).await?.into_iter();
            let answer = Answer {
                delivery: number,
                disposition: receipt.disposition,
                stays: stays
                    .map(|(id, stay)| (id, Stay { readiness: stay.readiness, situation: stay.situation }))
                    .collect(),
                situations: replay::raw_situations(&receipt)?,
            };
            writeln!(out, "{}", serde_json::to_string(&answer)?)?;
        }
        out.flush()?;
        store.close().await;
        Ok(Verdict::Passed)
    })
}

type Script = (ArrivalReadiness, Vec<TrustedManifest>, Vec<(u64, Delivery)>);

fn read(input: impl BufRead) -> Result<Script, Failure> {
    let mut arrivals = None;
    let mut manifests = Vec::new();
    let mut deliveries = Vec::new();
    let mut take = |line: Line<'_>| -> Result<(), Box<dyn std::error::Error>> {
        let message: Message = serde_json::from_slice(line.json.map_err(Invalid::from)?)?;
        match (message.kind.as_str(), message.manifest, message.delivery.zip(message.event)) {
            ("scenario", ..) if message.protocol.as_deref() == Some(PROTOCOL) => {
                arrivals = Some(message.projection.unwrap_or_default())
            }
            ("scenario", ..) => return Err(format!("the only known protocol is {PROTOCOL}").into()),
            ("manifest", Some(json), _) => {
                manifests.extend(draft::install(json.get().as_bytes(), "one of the input's manifests"))
            }
            ("delivery", _, Some((number, json))) => {
                deliveries.push((number, Delivery::from_json(json.get().as_bytes())?))
            }
            _ => return Err("not a scenario, a manifest or a delivery".into()),
        }
        Ok(())
    };
    let mut lines = Lines::new(input);
    while let Some(line @ Line { number, .. }) = lines.next_line()? {
        take(line).map_err(|error| Failure::new(format_args!("line {number}: {error}")))?;
    }
    Ok((arrivals.ok_or_else(|| Failure::new("the input has no `scenario` line"))?, manifests, deliveries))
}
