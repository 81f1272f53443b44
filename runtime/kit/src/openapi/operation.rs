//! What [`operation`](super::operation) builds from a handler's signature.

use std::marker::PhantomData;

use hephkit_core::openapi::{Components, add_components, components, to_utoipa};
use utoipa::openapi::{Content, RefOr, Response, path};

use super::{ProblemList, Problems};
use crate::closed::{Definitions, Value};

/// An extractor that says what it reads and what it rejects with. An argument that does not implement this, such as
/// `State`, adds nothing to the operation.
pub trait Input {
    /// Adds to the operation of a handler that takes it.
    fn describe(operation: &mut Operation);
}

/// What a handler returns.
#[diagnostic::on_unimplemented(
    message = "OpenAPI cannot tell which response `{Self}` is",
    note = "return `hephkit::http::Json` of a closed type, or return axum's `Response` and list it in `responses(...)`"
)]
pub trait Output {
    /// Adds to the operation of a handler that returns it.
    fn describe(operation: &mut Operation);
}

impl<T: Output, E: Problems> Output for Result<T, E> {
    fn describe(operation: &mut Operation) {
        T::describe(operation);
        operation.add_problems::<E>();
    }
}

/// One operation, while its handler's signature is being described.
pub struct Operation {
    /// What the attribute's own arguments said, and what has been added since.
    pub model: path::Operation,
    #[cfg_attr(not(feature = "axum"), expect(dead_code))]
    pub(super) path: String,
    pub(super) definitions: Definitions,
    pub(super) problems: ProblemList,
    /// The attribute's `status`, or else what the return type settles.
    status: Option<String>,
    body: Option<(String, Value)>,
}

impl Operation {
    /// Adds the problems of `P`.
    pub fn add_problems<P: Problems>(&mut self) {
        P::list(&mut self.problems);
    }

    /// Sets the status of success, such as `204`, or `2XX` if the handler chooses it. The first call counts, and the
    /// attribute's `status` comes before all.
    pub fn set_status(&mut self, status: &str) {
        self.status.get_or_insert_with(|| status.to_owned());
    }

    /// Sets the body of success, given its JSON Schema.
    pub fn set_response_body(&mut self, media_type: &str, schema: Value) {
        self.body = Some((media_type.to_owned(), schema));
    }

    #[doc(hidden)]
    pub fn new(model: path::Operation, path: String, status: Option<u16>) -> Self {
        let status = status.map(|status| status.to_string());
        Self { model, path, definitions: components(), problems: ProblemList::default(), status, body: None }
    }

    #[doc(hidden)]
    pub fn into_model(mut self) -> path::Operation {
        let responses = &mut self.model.responses.responses;
        let is_success = |status: &String| status.starts_with(['2', '3']);
        if !responses.keys().any(is_success) {
            let status = self.status.unwrap_or_else(|| "200".to_owned());
            let reason = status.parse::<http::StatusCode>().ok().and_then(|status| status.canonical_reason());
            responses.insert(status, Response::new(reason.unwrap_or("Success")).into());
        }
        // A success that the attribute lists, to give it a description or headers, still gets its body from the type.
        if let Some((media_type, schema)) = self.body {
            for (_, response) in responses.iter_mut().filter(|(status, _)| status.starts_with('2') && *status != "204")
            {
                if let RefOr::T(Response { content, .. }) = response
                    && content.is_empty()
                {
                    content.insert(media_type.clone(), RefOr::T(Content::new(Some(to_utoipa(schema.clone())))));
                }
            }
        }
        self.problems.add_to(&mut self.model.responses);
        self.model
    }

    #[doc(hidden)]
    pub fn into_components(self, components: &mut Components) {
        add_components(self.definitions, components);
    }
}

impl std::fmt::Debug for Operation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Operation").field("id", &self.model.operation_id).finish_non_exhaustive()
    }
}

/// `InputProbe::<T>::describe` is `T`'s if it is an [`Input`], and otherwise [`UndescribedInput`]'s.
#[derive(Debug)]
pub struct InputProbe<T>(PhantomData<T>);

impl<T: Input> InputProbe<T> {
    #[allow(missing_docs)]
    pub fn describe(operation: &mut Operation) {
        T::describe(operation);
    }
}

#[allow(missing_docs)]
pub trait UndescribedInput {
    fn describe(_: &mut Operation) {}
}

impl<T> UndescribedInput for InputProbe<T> {}
