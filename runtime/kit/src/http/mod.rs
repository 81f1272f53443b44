//! Middleware that makes every error response of a service a registered problem (heph-spec 1.1).
//!
//! [`ProblemLayer`] is a tower layer and needs no framework. With the `axum` feature, `Json`, `Form`, `Query` and
//! `Path` extract closed types.
//! A server without tower takes the same steps through [`Exchange`].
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
mod error_text;
mod exchange;
#[cfg(feature = "axum")]
mod extract;
mod future;
mod layer;
mod service;
mod span;
mod timer;

pub use self::body::ResponseBody;
#[cfg(feature = "idempotency")]
pub(crate) use self::error_text::BodyStart;
pub use self::exchange::{Exchange, Verbatim};
#[cfg(feature = "axum")]
pub use self::extract::{Form, Json, Path, Query};
pub use self::future::ResponseFuture;
pub use self::layer::ProblemLayer;
pub use self::service::ProblemService;
#[doc(inline)]
pub use crate::problem::{CodeMap, CodeMapError};
