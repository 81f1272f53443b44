//! Which problems a type can send.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::marker::PhantomData;

use serde_json::{Value, json};
use utoipa::IntoResponses;
use utoipa::openapi::{RefOr, Response};

use super::responses;
use crate::closed::{ClosedValue, Definitions};
use crate::{Code, Entry, Problem};

/// An error type, extractor or layer whose problems are known. `#[problem(utoipa)]` implements it.
///
/// ```
/// use hephkit::ErrorCode;
/// use hephkit::openapi::{ProblemList, Problems};
///
/// struct RateLimitLayer;
///
/// impl Problems for RateLimitLayer {
///     fn list(problems: &mut ProblemList) {
///         problems.add(ErrorCode::Rate429).header("Retry-After");
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "OpenAPI cannot tell which problems `{Self}` sends",
    note = "if it derives `Problem`, add `#[problem(utoipa)]` to it; otherwise implement `hephkit::openapi::Problems`"
)]
pub trait Problems {
    /// Adds each problem that it can send.
    fn list(problems: &mut ProblemList);
}

/// The problems that something can send.
#[derive(Debug, Default)]
pub struct ProblemList {
    pub(super) known: Vec<PossibleProblem>,
    /// Whether it can also send codes that are not listed.
    pub(super) is_open: bool,
}

/// A code, with what is sent beside the members and headers that its registry entry declares.
#[derive(Debug)]
pub struct PossibleProblem {
    pub(super) entry: &'static Entry,
    pub(super) members: Vec<(String, Value)>,
    /// Each with its value, if that is fixed.
    pub(super) headers: Vec<(&'static str, Option<&'static str>)>,
}

impl ProblemList {
    /// The problems of `P`.
    pub fn of<P: Problems>() -> Self {
        let mut problems = Self::default();
        P::list(&mut problems);
        problems
    }

    /// Adds a problem with this code.
    pub fn add(&mut self, code: impl Code) -> &mut PossibleProblem {
        let entry = code.entry();
        let headers = entry.headers().iter().map(|&name| (name, None)).collect();
        self.known.push_mut(PossibleProblem { entry, members: Vec::new(), headers })
    }

    /// Adds what reading a closed value can be refused with: `code`, and the code of each type in it that has its own.
    #[doc(hidden)]
    pub fn add_refusals<T>(&mut self, code: impl Code, schema: fn(&mut Definitions) -> T) {
        let mut definitions = super::components();
        schema(&mut definitions);
        let fault = json!({
            "type": "object",
            "required": ["pointer", "detail"],
            "properties": {"pointer": {"type": "string"}, "detail": {"type": "string"}},
        });
        for entry in std::iter::once(code.entry()).chain(definitions.codes()) {
            self.add(entry).member("errors", json!({"type": "array", "items": fault}));
        }
    }

    /// Joins these to the responses of an operation. A status that is there already keeps its other codes.
    pub fn add_to(&self, responses: &mut utoipa::openapi::Responses) {
        responses::add(self, &mut responses.responses);
    }

    /// One response for each status.
    pub fn to_responses(&self) -> BTreeMap<String, RefOr<Response>> {
        let mut by_status = BTreeMap::new();
        responses::add(self, &mut by_status);
        by_status
    }
}

impl PossibleProblem {
    /// It may have this member, with this JSON Schema. If the registry declares the member, the registry's type counts.
    pub fn member(&mut self, name: &str, schema: Value) -> &mut Self {
        self.members.push((name.to_owned(), schema));
        self
    }

    /// It may have this header.
    pub fn header(&mut self, name: &'static str) -> &mut Self {
        self.headers.push((name, None));
        self
    }

    /// It has this header with this value.
    pub fn fixed_header(&mut self, name: &'static str, value: &'static str) -> &mut Self {
        self.headers.push((name, Some(value)));
        self
    }
}

/// A `Problem` can have any code, so it gives a `default` response, and opens each status to other codes.
impl Problems for Problem {
    fn list(problems: &mut ProblemList) {
        problems.is_open = true;
    }
}

impl Problems for Infallible {
    fn list(_: &mut ProblemList) {}
}

impl<P: Problems> Problems for Box<P> {
    fn list(problems: &mut ProblemList) {
        P::list(problems);
    }
}

macro_rules! tuples {
    ($($first:ident $($rest:ident)*)?) => {$(
        #[diagnostic::do_not_recommend]
        impl<$first: Problems, $($rest: Problems),*> Problems for ($first, $($rest,)*) {
            fn list(problems: &mut ProblemList) {
                $first::list(problems);
                $($rest::list(problems);)*
            }
        }

        tuples!($($rest)*);
    )?};
}

tuples!(A B C D E F G H);

/// The responses of `P`, which may be a tuple, for `#[utoipa::path(responses(Responses::<(MyError, Json<T>)>))]`.
///
/// Where two types in utoipa's own list have a status in common, the second replaces the first. This joins them.
#[derive(Debug)]
pub struct Responses<P>(PhantomData<P>);

impl<P: Problems> IntoResponses for Responses<P> {
    fn responses() -> BTreeMap<String, RefOr<Response>> {
        ProblemList::of::<P>().to_responses()
    }
}

/// `MemberProbe::<T>::schema()` is the schema of a closed `T`. For any other it is [`UndescribedMember`]'s, since a
/// member need only be `Serialize`.
#[derive(Debug)]
pub struct MemberProbe<T>(PhantomData<T>);

impl<'a, T: ClosedValue<'a>> MemberProbe<T> {
    #[allow(missing_docs)]
    pub fn schema() -> Value {
        Definitions::inline(T::schema)
    }
}

#[allow(missing_docs)]
pub trait UndescribedMember {
    fn schema() -> Value {
        json!({})
    }
}

impl<T> UndescribedMember for MemberProbe<T> {}
