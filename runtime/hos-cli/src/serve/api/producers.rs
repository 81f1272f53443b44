//! How a tenant's producers are doing: for people, and for Prometheus.

use std::collections::BTreeMap;

use axum::http::header::{CONTENT_TYPE, HeaderName};
use hephkit::Closed;
use hephkit::http::{Json, Path};
use hephkit::openapi::operation;
use hephkit_hos::Manifest;
use hephkit_hos::data::{Id, Timestamp, Uri};

use super::access::Caller;
use super::error::ReadError;
use crate::serve::metrics::{Activity, prometheus};

#[derive(Closed)]
pub struct Producers {
    items: Vec<Producer>,
}

/// A producer, as far as it concerns one tenant. The counts are this server's, since it started.
#[derive(Closed)]
struct Producer {
    /// Its name in the configuration.
    name: Id,
    /// The `source` of its events.
    source: Uri,
    /// When any server last stored a new event of it.
    #[closed(nullable, required)]
    last_event_at: Option<Timestamp>,
    /// How long ago that is.
    #[closed(nullable, required)]
    last_event_age_seconds: Option<u64>,
    /// Its deliveries, by disposition.
    #[closed(map(entries = ..=64))]
    deliveries: BTreeMap<String, u64>,
    /// What was refused, by rule.
    #[closed(map(entries = ..=64))]
    refusals: BTreeMap<String, u64>,
    /// What it was told to send again, by cause.
    #[closed(map(entries = ..=64))]
    deferrals: BTreeMap<String, u64>,
    /// Its manifest, with only this tenant's properties. It is null while none is in force at any of them.
    #[closed(nullable, required)]
    manifest: Option<Manifest>,
    /// When the manifest's signature expires. One that was installed by hand does not.
    #[closed(nullable, required)]
    manifest_expires_at: Option<Timestamp>,
}

/// List a tenant's producers, with their freshness and their manifests.
#[operation(get, path = "/v1/tenants/{tenant}/producers")]
pub async fn list_producers(caller: Caller, Path(tenant): Path<Id>) -> Result<Json<Producers>, ReadError> {
    if !caller.reader.tenants.contains(&tenant) {
        return Err(ReadError::NotFound);
    }
    let activities = caller.api.metrics.activities(Some(&caller.reader.tenants));
    let mut items = Vec::<Producer>::new();
    for activity in activities {
        match (&activity.tenant, items.last_mut()) {
            (Some(own), _) if *own == tenant => items.push(describe(&activity)),
            // What names no tenant comes last of a producer's, and may have been meant for this one.
            (None, Some(producer)) if producer.name == activity.producer => {
                add(&mut producer.refusals, &activity.counts.refusals);
                add(&mut producer.deferrals, &activity.counts.deferrals);
            }
            _ => {}
        }
    }
    Ok(Json(Producers { items }))
}

fn describe(activity: &Activity) -> Producer {
    let time = |seconds| jiff::Timestamp::from_second(seconds).ok()?.to_string().parse().ok();
    let named = |counts| {
        let mut named = BTreeMap::new();
        add(&mut named, counts);
        named
    };
    Producer {
        name: activity.producer.clone(),
        source: activity.source.clone(),
        last_event_at: activity.counts.last_event.and_then(time),
        last_event_age_seconds: activity.counts.last_event_age(),
        deliveries: activity.counts.deliveries().collect(),
        refusals: named(&activity.counts.refusals),
        deferrals: named(&activity.counts.deferrals),
        manifest: activity.manifest.as_ref().map(|trusted| trusted.manifest().clone()),
        manifest_expires_at: activity.manifest.as_ref().and_then(|trusted| time(trusted.expires_at()?)),
    }
}

fn add(totals: &mut BTreeMap<String, u64>, counts: &BTreeMap<&'static str, u64>) {
    counts.iter().for_each(|(name, count)| *totals.entry((*name).to_owned()).or_default() += count);
}

/// Show the metrics of the token's tenants, as Prometheus text.
#[operation(get, path = "/metrics")]
pub async fn show_metrics(caller: Caller) -> ([(HeaderName, &'static str); 1], String) {
    ([(CONTENT_TYPE, prometheus::MEDIA_TYPE)], prometheus::text(&caller.api.metrics, &caller.reader.tenants))
}
