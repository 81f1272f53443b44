//! What a store knows of a property, as closed types and in pages. `hos serve` answers its read API with these.
//!
//! ```
//! use hephkit_hos::Store;
//! use hephkit_hos::report::{ArrivalFilter, Paging, Reports};
//! use hephkit_hos::state::Place;
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let quay = Reports::new(Store::memory(), Place { tenant: "harbour".parse()?, property: "quay".parse()? });
//! let page = quay.arrivals(&"2026-03-05".parse()?, &ArrivalFilter::default(), Paging::default()).await?;
//! assert!(page.items.is_empty() && page.next.is_none());
//! # Ok(())
//! # }
//! ```

mod conflicts;
mod paging;
mod stays;
mod units;

pub use conflicts::{ConflictCursor, ConflictReport};
pub use paging::{Page, Paging};
pub use stays::{ArrivalFilter, StayFilter, StayTimeline};
pub use units::{UnitFilter, UnitReport};

use crate::data::Date;
use crate::state::{Kind, Place, Property};
use crate::store::{Search, StoreError};
use crate::{Store, TimeZone};

/// The reports on one property. A property that has had no event gives empty ones.
#[derive(Clone, Debug)]
pub struct Reports {
    store: Store,
    place: Place,
}

impl Reports {
    /// Reads nothing yet.
    pub fn new(store: Store, place: Place) -> Self {
        Self { store, place }
    }

    /// The property's time zone, which is unknown until its first event.
    ///
    /// # Errors
    ///
    /// If the database fails.
    pub async fn time_zone(&self) -> Result<Option<TimeZone>, StoreError> {
        if let Some(zone) = self.store.read(&self.place, Property::time_zone).await? {
            return Ok(Some(zone));
        }
        // Release 0.1.0 recorded it only in each plan.
        let stays = self.store.search(&self.place, Search::All(Kind::Stay), None, 100).await?;
        let of_a_plan =
            |property: &Property| stays.iter().find_map(|id| Some(property.get(Kind::Stay, id).plan()?.timezone));
        self.store.read(&self.place, of_a_plan).await
    }
}

/// Today's date in `zone`, or in UTC without one.
pub fn today(zone: Option<TimeZone>) -> Date {
    let now = jiff::Timestamp::now().to_zoned_datetime(zone.map_or(jiff::tz::TimeZone::UTC, TimeZone::rules));
    now.date().to_string().parse().expect("the clock's year has four digits")
}
