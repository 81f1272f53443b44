//! `hos serve --demo`: a hotel that needs no setting up.

mod day;

use std::collections::BTreeSet;
use std::time::Duration;

use hephkit_hos::data::Id;
use hephkit_hos::intake::{Batch, Verdict};
use hephkit_hos::state::Place;
use hephkit_hos::{Intake, Manifest, TrustedManifest};
use jiff::{SignedDuration, Timestamp, ZonedDateTime};
use serde_json::json;

use crate::config::{Config, Readers};
use crate::outcome::Failure;
use crate::output::warn;
use day::{Day, Step};

/// The demo holds nothing real, and is only on loopback.
pub const TOKEN: &str = "demo-token-for-anyone";
const TENANT: &str = "harbour";
const PROPERTY: &str = "quay";
/// The pause between two events.
pub const PACE: Duration = Duration::from_millis(2500);

const PRODUCERS: [(&str, &str); 4] = [
    ("desk", include_str!("../../../scenarios/producers/desk.json")),
    ("floors", include_str!("../../../scenarios/producers/floors.json")),
    ("inbox", include_str!("../../../scenarios/producers/inbox.json")),
    ("works", include_str!("../../../scenarios/producers/works.json")),
];

/// Round the world in steps of two hours or so.
const ZONES: [&str; 14] = [
    "Pacific/Honolulu",
    "America/Anchorage",
    "America/Vancouver",
    "America/Chicago",
    "America/Halifax",
    "America/Noronha",
    "Atlantic/Reykjavik",
    "Europe/Oslo",
    "Europe/Istanbul",
    "Indian/Maldives",
    "Asia/Bangkok",
    "Asia/Tokyo",
    "Pacific/Noumea",
    "Pacific/Auckland",
];

pub fn config() -> Result<Config, Failure> {
    let id = |text: &str| text.parse::<Id>().map_err(Failure::new);
    let place = Place { tenant: id(TENANT)?, property: id(PROPERTY)? };
    let mut readers = Readers::default();
    readers.add(&id("demo")?, TOKEN, &BTreeSet::from([place.tenant.clone()])).map_err(Failure::new)?;
    let mut manifests = Vec::new();
    for (name, json) in PRODUCERS {
        manifests
            .push((id(name)?, TrustedManifest::install(Manifest::from_json(json.as_bytes()).map_err(Failure::new)?)));
    }
    Ok(Config::of_one_property(place, manifests, readers))
}

/// The hotel is wherever it is now about one o'clock, when rooms are being turned round. Its times can then be true.
fn local_time(now: Timestamp) -> ZonedDateTime {
    let zones = ZONES.iter().filter_map(|zone| now.in_tz(zone).ok());
    zones.min_by_key(|local| (day::minute_of(local) - 13 * 60).abs()).expect("the zones are in the binary")
}

/// Delivers the day so far at once, and gives what plays the rest of it.
pub async fn begin(intake: Intake, pace: Duration) -> Result<impl Future<Output = ()>, Failure> {
    let day = Day::around(local_time(Timestamp::now()));
    let (past, future): (Vec<_>, Vec<_>) =
        day.steps().into_iter().enumerate().partition(|(_, step)| step.minute < day.now);
    let zone = day.zone().to_owned();
    for (number, step) in past {
        // Steps of one minute keep their order.
        let time = day.time(step.minute) + SignedDuration::from_millis(number as i64);
        deliver(&intake, number, &step, time, &zone).await?;
    }
    Ok(async move {
        for (number, step) in future {
            tokio::time::sleep(pace).await;
            if let Err(failure) = deliver(&intake, number, &step, Timestamp::now(), &zone).await {
                failure.report();
            }
        }
        warn("the demo's day is over");
    })
}

async fn deliver(intake: &Intake, number: usize, step: &Step, time: Timestamp, zone: &str) -> Result<(), Failure> {
    let source = format!("urn:example:{}", step.producer);
    let time = format!("{time:.3}");
    let event = json!({
        "specversion": "1.0", "datacontenttype": "application/json", "hosschemaversion": "0.1",
        "source": source, "id": format!("{}-{number}", step.producer), "type": step.event_type,
        "time": time, "hosrecordedat": time,
        "hostenant": TENANT, "hosproperty": PROPERTY, "hospropertytimezone": zone,
        "hossubjects": step.subjects(), "data": step.data,
    });
    let mut batch = Batch::from_request(source.parse().map_err(Failure::new)?);
    batch.push(event.to_string().as_bytes());
    match intake.submit_all(batch).await.remove(0).verdict {
        Verdict::Stored(_) => Ok(()),
        other => Err(Failure::new(format_args!("the demo's {} was not taken: {other:?}", step.event_type))),
    }
}

#[cfg(test)]
mod tests {
    use hephkit_hos::arrival::ArrivalReadiness;
    use hephkit_hos::report::{ArrivalFilter, Paging, Reports, UnitFilter, today};
    use hephkit_hos::{Consumer, Store};

    use super::*;
    use crate::config::Refreshers;

    #[test]
    fn it_is_always_about_one_o_clock_somewhere() {
        for half_hours in 0..2 * 24 * 366 {
            let local = local_time(Timestamp::from_second(1_800_000_000 + half_hours * 1800).unwrap());
            assert!((11 * 60 + 30..=14 * 60 + 30).contains(&day::minute_of(&local)), "{local}");
        }
    }

    #[tokio::test]
    async fn the_day_starts_with_risks_and_conflicts_and_ends_with_every_guest_in() {
        let store = Store::memory_without_reruns();
        let (bindings, _) = config().unwrap().into_bindings(&Refreshers::default(), drop).await;
        let consumer = Consumer::builder(store.clone()).projection(ArrivalReadiness::default());
        let intake = Intake::start(consumer, bindings).await.unwrap();
        let quay = Reports::new(store, Place { tenant: TENANT.parse().unwrap(), property: PROPERTY.parse().unwrap() });
        let count = async |filter| {
            let day = today(quay.time_zone().await.unwrap());
            quay.arrivals(&day, &filter, Paging::default()).await.unwrap().items.len()
        };

        let rest = begin(intake, Duration::from_millis(1)).await.unwrap();
        assert_eq!(quay.units(&UnitFilter::default(), Paging::default()).await.unwrap().items.len(), 120);
        assert!(count(ArrivalFilter { at_risk: Some(true), ..ArrivalFilter::default() }).await >= 3);
        assert!(!quay.conflicts(None, Paging::default()).await.unwrap().items.is_empty());

        rest.await;
        let status = Some(hephkit_hos::arrival::StayStatus::Expected);
        assert_eq!(count(ArrivalFilter { status, ..ArrivalFilter::default() }).await, 0);
    }
}
