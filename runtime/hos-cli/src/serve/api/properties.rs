//! The properties that a token opens.

use hephkit::Closed;
use hephkit::http::Json;
use hephkit::openapi::operation;
use hephkit_hos::TimeZone;
use hephkit_hos::data::{Date, Id};
use hephkit_hos::report::{Reports, today};

use super::access::Caller;
use super::error::ReadError;

#[derive(Closed)]
pub struct Properties {
    items: Vec<Property>,
}

#[derive(Closed)]
struct Property {
    /// Its tenant.
    tenant: Id,
    /// Its id.
    property: Id,
    /// Its IANA time zone, which is unknown until its first event.
    #[closed(nullable, required)]
    time_zone: Option<TimeZone>,
    /// The date there now.
    today: Date,
}

/// List the properties that the token can read.
#[operation(get, path = "/v1/properties")]
pub async fn list_properties(caller: Caller) -> Result<Json<Properties>, ReadError> {
    let directory = caller.api.directory();
    let mut items = Vec::new();
    let places = Vec::from_iter(directory.places.iter().filter(|place| caller.reader.tenants.contains(&place.tenant)));
    for place in places {
        let time_zone = Reports::new(caller.api.store.clone(), place.clone()).time_zone().await?;
        let today = today(time_zone);
        items.push(Property { tenant: place.tenant.clone(), property: place.property.clone(), time_zone, today });
    }
    Ok(Json(Properties { items }))
}
