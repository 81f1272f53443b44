//! An OpenAPI 3.1 document that follows the handlers, built with utoipa.
//!
//! | To describe | Use |
//! |---|---|
//! | a handler, from its signature | [`operation`], in place of `#[utoipa::path]` |
//! | the errors of a type | `#[problem(utoipa)]`, which implements [`Problems`] |
//! | what a layer adds | `DocumentedRouter`, or the layer's `utoipa::Modify` |
//! | a closed type to utoipa's own macros | `#[closed(utoipa)]` |

mod errors;
#[cfg(feature = "axum")]
mod extractors;
mod layers;
mod operation;
#[cfg(feature = "axum")]
mod outputs;
#[cfg(feature = "utoipa-axum")]
mod router;

pub use hephkit_core::openapi::{PossibleProblem, ProblemList, Problems, Responses};
pub use hephkit_macros::operation;

pub use self::layers::add_problems;
pub use self::operation::{Input, Operation, Output};
#[doc(hidden)]
pub use self::operation::{InputProbe, UndescribedInput};
#[cfg(feature = "utoipa-axum")]
pub use self::router::DocumentedRouter;
