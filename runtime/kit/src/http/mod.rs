//! Middleware that makes every error response of a service a registered problem (heph-spec 1.1).
//!
//! [`ProblemLayer`] is a tower layer and needs no framework. With the `axum` feature, `Json` extracts a closed body.
//!
//! ```
//! # #[cfg(feature = "axum")] {
//! use axum::Router;
//! use axum::routing::get;
//! use hephkit::http::ProblemLayer;
//! use hephkit::{ErrorCode, Problem};
//!
//! async fn invoice() -> Result<String, Problem> {
//!     Err(Problem::new(ErrorCode::Nf404))
//! }
//!
//! let app: Router = Router::new().route("/invoices/{number}", get(invoice)).layer(ProblemLayer::new());
//! # }
//! ```

mod body;
mod codes;
mod exchange;
mod future;
#[cfg(feature = "axum")]
mod json;
mod layer;
mod service;
pub(crate) mod span;
mod timer;
pub(crate) mod traceparent;

pub use self::body::ResponseBody;
pub use self::codes::{CodeMap, CodeMapError};
pub use self::exchange::{Exchange, Verbatim};
pub use self::future::ResponseFuture;
#[cfg(feature = "axum")]
pub use self::json::Json;
pub use self::layer::ProblemLayer;
pub use self::service::ProblemService;
