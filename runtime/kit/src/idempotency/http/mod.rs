//! Idempotent HTTP requests as plain steps over `http`'s parts and bytes, for any server or framework.
//!
//! [`IdempotencyLayer`](super::IdempotencyLayer) is these steps and nothing more. They need a tokio runtime.
//!
//! 1. [`Policy::identify`] finds the request's key and tenant. A request without a key goes straight to its handler.
//! 2. Read the body, and give it to [`KeyedRequest::admit`]. That has the answer, or says to run the handler.
//! 3. Run the handler to its end, even if the client hangs up.
//! 4. [`Exchange::settle`](crate::http::Exchange::settle) makes an error the problem that the caller will get.
//! 5. [`Execution::finish`] stores the response. Send it after that.
//!
//! ```
//! use hephkit::http::Exchange;
//! use hephkit::idempotency::http::{Admission, Policy, WholeBody};
//! use hephkit::idempotency::{Idempotency, MemoryStore};
//! use http::request::Parts;
//! use http::{Request, Response};
//!
//! async fn serve(policy: &Policy, mut request: Parts, body: &[u8]) -> Response<WholeBody> {
//!     let handler = || Response::new(WholeBody::from(bytes::Bytes::from("ordered")));
//!     let keyed = match policy.identify(&mut request) {
//!         Ok(Some(keyed)) => keyed,
//!         Ok(None) => return handler(),
//!         Err(problem) => return problem.into(),
//!     };
//!     let execution = match keyed.admit(&mut request, body).await {
//!         Admission::Run(execution) => execution,
//!         Admission::Answer(response) => return response,
//!     };
//!     let (mut head, body) = handler().into_parts();
//!     let body = Exchange::of(&request.extensions).settle(&mut head).map_or(body, WholeBody::from);
//!     execution.finish(&head, Some(body.clone())).await;
//!     Response::from_parts(head, body)
//! }
//!
//! # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let policy = Policy::single_tenant(&Idempotency::builder(MemoryStore::new()).build()?);
//! let (request, ()) = Request::post("/orders").header("idempotency-key", "a").body(())?.into_parts();
//!
//! serve(&policy, request.clone(), b"one towel").await;
//! assert_eq!(serve(&policy, request, b"one towel").await.headers()["idempotent-replayed"], "true");
//! # Ok(()) }
//! ```

mod attempt;
mod execution;
mod outcome;
mod policy;
mod request;

pub use self::attempt::Attempt;
pub use self::execution::Execution;
pub use self::outcome::WholeBody;
pub use self::policy::Policy;
pub use self::request::{Admission, KeyedRequest};
