//! What a consumer knows: for each property, its reservations, stays, units and maintenance windows.
//!
//! A [`Property`] holds [`Entity`]s. For each [`Aspect`], an entity keeps the latest [`Fact`] from the authority and
//! the latest from every other source. "Latest" is by [`Rank`](crate::Rank), so none of it depends on delivery order.
//! Read it with [`Store::read`](crate::Store::read), or from a [`Projection`](crate::consumer::Projection).

mod entity;
mod fact;
mod fact_report;
mod ledger;
mod property;
mod value;

pub use entity::{Conflict, Entity, Kind};
pub use fact::{Citation, Fact};
pub use fact_report::{FactReport, FactValue};
pub use property::{Place, Property};
pub use value::{Aspect, Plan, ReservationStatus, Task, Value, Window};

pub(crate) use entity::{Edit, Link, Record, Role, Voice};
pub(crate) use ledger::Ledger;
