//! Retrieves a producer's signed manifest over HTTPS, and keeps it fresh.
//!
//! ```
//! use hephkit_hos::retrieval::{Access, Client, Location, Refresher};
//!
//! async fn follow() -> Result<(), Box<dyn std::error::Error>> {
//!     let location = Location::public("urn:example:pms".parse()?, &"https://pms.example".parse()?);
//!     let refresher = Refresher::new(Client::new(Access::default())?, location);
//!     let mut manifest = refresher.subscribe();
//!     tokio::spawn(refresher.run());
//!     while manifest.changed().await.is_ok() {
//!         println!("declared: {}", manifest.borrow().is_some());
//!     }
//!     Ok(())
//! }
//! ```

mod client;
mod link;
mod location;
mod refresher;

pub(crate) use client::Response;
pub use client::{Access, Client, FetchError};
pub(crate) use link::next_link;
pub use location::{Address, ConfigError, Location};
pub use refresher::{RefreshError, Refresher};
