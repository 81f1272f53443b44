//! The `Problem` and `Closed` derives. Use them through `hephkit`.

mod closed;
mod operation;
mod problem;
mod support;

use proc_macro::TokenStream;
use syn::{DeriveInput, ItemFn, parse_macro_input};

/// Converts an error type into a `Problem`, and with the `axum` feature into a response.
///
/// ```
/// use hephkit::{ErrorCode, Problem};
///
/// #[derive(Debug, Problem)]
/// enum ChargeError {
///     #[problem(code = ErrorCode::Nf404, detail = "Invoice {number} does not exist.")]
///     NoInvoice { number: u64 },
///     #[problem(code = ErrorCode::Gen500)]
///     Disk(std::io::Error),
///     #[problem(transparent)]
///     Kit(Problem),
/// }
///
/// let problem = Problem::from(ChargeError::NoInvoice { number: 7 });
/// assert_eq!(problem.status(), 404);
/// assert_eq!(problem.detail(), "Invoice 7 does not exist.");
/// ```
///
/// | On | Key | Effect |
/// |---|---|---|
/// | a variant or struct | `code = ErrorCode::Nf404` | The code, which settles status, title and type. |
/// | | `detail = "... {field} ..."` | Replaces the registry's hint or template. Fields must be `CallerSafe` or marked `safe`. |
/// | | `header("Name", "value")` | A fixed response header. |
/// | | `transparent` | Sends the problem of the one field. |
/// | a field | `safe` | Lets a string, a path or an error into `detail`. |
/// | | `extension`, `extension = "name"` | Sends it as a member of the body; `None` is left out. |
/// | | `as_string` | Sends that member as its `Display` text. |
/// | | `header = "Name"` | Sends it as a response header. |
/// | | `instance` | Sends its `Display` text, a URI reference, as `instance`. |
/// | | `cause` | Logs it as the cause. By default that is the whole value if it is an error, else its first field that is. |
/// | the type | `crate = "path"` | Where to find hephkit, if not at `::hephkit`. |
/// | | `into_response = false` | Leaves `IntoResponse` for you to write. |
/// | | `utoipa` | Lists its problems for OpenAPI, with the feature of that name. |
#[proc_macro_derive(Problem, attributes(problem))]
pub fn derive_problem(input: TokenStream) -> TokenStream {
    problem::derive(&parse_macro_input!(input as DeriveInput)).into()
}

/// Implements `Closed`, and serde's `Serialize` and `Deserialize`, for a type that accepts only what it declares.
#[doc = include_str!("closed/options.md")]
#[proc_macro_derive(Closed, attributes(closed, serde))]
pub fn derive_closed(input: TokenStream) -> TokenStream {
    closed::derive(&parse_macro_input!(input as DeriveInput)).into()
}

/// Describes an axum handler in OpenAPI from its signature. It stands in place of `#[utoipa::path]`.
///
/// Each extractor of hephkit gives its parameters or its body, and its rejections. The return type gives the response,
/// and the problems of its error. It takes every argument of `#[utoipa::path]`, and two more:
///
/// | Argument | Meaning |
/// |---|---|
/// | `status = 201` | The status of success, where the handler chooses it |
/// | `crate = "path"` | Where to find hephkit, if not at `::hephkit` |
#[proc_macro_attribute]
pub fn operation(arguments: TokenStream, handler: TokenStream) -> TokenStream {
    operation::expand(arguments.into(), &parse_macro_input!(handler as ItemFn)).into()
}
