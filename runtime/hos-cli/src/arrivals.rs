//! `hos arrivals`.

use hephkit_hos::TimeZone;
use hephkit_hos::arrival::{StayReport, StayStatus};
use hephkit_hos::data::Date;
use hephkit_hos::report::{ArrivalFilter, Paging, Reports, today};
use hephkit_hos::state::Place;
use hephkit_hos::store::StoreError;
use serde::Serialize;

use crate::listing::Listing;
use crate::outcome::{Outcome, Verdict};
use crate::store::{Filter, Location};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    location: Location,
    #[command(flatten)]
    filter: Filter,
    /// The day, by each property's own calendar [default: today]
    #[arg(long, value_name = "YYYY-MM-DD")]
    date: Option<Date>,
    /// Only those that are at risk
    #[arg(long)]
    at_risk: bool,
    /// Print one JSON array
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Item<'a> {
    #[serde(flatten)]
    place: &'a Place,
    #[serde(flatten)]
    stay: &'a StayReport,
}

pub fn run(args: Args) -> Outcome {
    let filter = ArrivalFilter { at_risk: args.at_risk.then_some(true), ..ArrivalFilter::default() };
    args.location.read_and(async |store| {
        let mut listing = Listing::new(["property", "due", "stay", "unit", "state", "why"], args.json);
        for place in store.places(&args.filter.scope()).await? {
            let reports = Reports::new(store.clone(), place.clone());
            let zone = reports.time_zone().await?;
            let day = args.date.clone().unwrap_or_else(|| today(zone));
            let mut stays = whole_day(&reports, &day, &filter).await?;
            stays.sort_by_key(|stay| (!stay.at_risk, stay.expected_arrival_at.instant().unix_seconds()));
            for stay in &stays {
                listing.push(&Item { place: &place, stay }, || [row(&place, stay, zone)])?;
            }
        }
        listing.finish()?;
        Ok(Verdict::Passed)
    })
}

async fn whole_day(reports: &Reports, day: &Date, filter: &ArrivalFilter) -> Result<Vec<StayReport>, StoreError> {
    let mut stays = Vec::new();
    let mut after = None;
    loop {
        let page = reports.arrivals(day, filter, Paging { after, ..Paging::default() }).await?;
        stays.extend(page.items);
        after = page.next;
        if after.is_none() {
            return Ok(stays);
        }
    }
}

fn row(place: &Place, stay: &StayReport, zone: Option<TimeZone>) -> [String; 6] {
    let is_awaited = stay.status == StayStatus::Expected;
    let state = match stay {
        StayReport { at_risk: true, .. } => "at_risk".to_owned(),
        _ if is_awaited => stay.readiness.to_string(),
        _ => stay.status.to_string(),
    };
    let reasons = Vec::from_iter(stay.reasons.iter().filter(|_| is_awaited).map(|reason| reason.message.as_str()));
    let unit = stay.unit_id.as_ref().map_or_else(|| "-".to_owned(), ToString::to_string);
    [place.to_string(), due(stay, zone), stay.stay_id.to_string(), unit, state, reasons.join(" ")]
}

/// A guest may have announced a time on another day than that of the plan.
fn due(stay: &StayReport, zone: Option<TimeZone>) -> String {
    let local = |time| zone?.local(time);
    let Some(expected) = local(&stay.expected_arrival_at) else { return stay.expected_arrival_at.to_string() };
    let is_that_day = local(&stay.planned_arrival_at).is_some_and(|planned| planned.date() == expected.date());
    expected.strftime(if is_that_day { "%H:%M" } else { "%F %H:%M" }).to_string()
}
