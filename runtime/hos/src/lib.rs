//! HOS Events 0.1 for Rust.
//!
//! [`Event::from_json`] parses and validates in one pass, and an [`Origin`] makes events. [`Manifests`] say what an
//! event's producer may declare, and [`stream`] checks whole recordings. A [`Consumer`] applies the delivery rules,
//! and keeps the resulting [`state`] in a [`Store`]. An [`Intake`] stands before it, and checks who may send what.

#[macro_use]
mod display;

pub mod arrival;
mod builder;
mod clock_history;
pub mod consumer;
pub mod data;
mod delivery;
#[cfg(any(feature = "postgres", feature = "sqlite"))]
mod dialect;
mod document;
mod envelope;
mod event;
mod fault;
pub mod intake;
#[cfg(any(feature = "postgres", feature = "sqlite"))]
pub mod journal;
pub mod manifest;
pub mod report;
#[cfg(feature = "retrieval")]
pub mod retrieval;
pub mod signing;
pub mod situation;
pub mod state;
pub mod store;
pub mod stream;

pub use builder::{EventBuilder, Origin, data_from_json};
pub use consumer::Consumer;
pub use document::{Kind, Validation, validate};
pub use envelope::{Actor, ActorKind, Cause, DataMode, Envelope, Scalar, Subjects, TimeBasis, TimeZone};
pub use event::{Event, Rank};
pub use fault::{Fault, Invalid, MAX_DOCUMENT_BYTES, Rule};
pub use intake::Intake;
pub use manifest::{Manifest, Manifests, Standing, TrustedManifest};
pub use situation::Situation;
pub use store::Store;
