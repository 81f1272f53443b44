//! What `#[derive(Problem)]` expands to calls of.

pub mod cause;
pub mod rules;

use std::borrow::Cow;
use std::error::Error;
use std::fmt::{self, Display, Write};
use std::path::{self, Path, PathBuf};
use std::time::Duration;

use http::{HeaderValue, Uri};
pub use serde::Serialize;

pub use super::response::Chain;
use super::{CallerSafe, Problem};

/// A cause of any type.
pub type BoxError = Box<dyn Error + Send + Sync>;

/// Room for a sentence, so that formatting one seldom has to grow it.
const DETAIL_BYTES: usize = 128;

/// Formats `detail`, without allocating if it has no placeholder.
#[inline]
pub fn detail(text: fmt::Arguments<'_>) -> Cow<'static, str> {
    if let Some(text) = text.as_str() {
        return Cow::Borrowed(text);
    }
    let mut detail = String::with_capacity(DETAIL_BYTES);
    // `format!` panics if a `Display` impl fails. An error path is better served by the text so far.
    let _ = detail.write_fmt(text);
    Cow::Owned(detail)
}

/// Lets a field into `detail` if its type is safe there.
pub fn caller_safe<T: CallerSafe>(field: &T) -> &T {
    field
}

/// Shows a field, which may be a path although paths lack `Display`.
pub trait AsDisplay<'a> {
    /// What is shown.
    type Shown;

    /// The name is one that no type of a user's has a method by.
    fn as_hephkit_display(&'a self) -> Self::Shown;
}

impl<'a, T: Display + ?Sized + 'a> AsDisplay<'a> for &T {
    type Shown = &'a T;

    fn as_hephkit_display(&'a self) -> &'a T {
        self
    }
}

impl<'a> AsDisplay<'a> for Path {
    type Shown = path::Display<'a>;

    fn as_hephkit_display(&'a self) -> Self::Shown {
        self.display()
    }
}

impl<'a> AsDisplay<'a> for PathBuf {
    type Shown = path::Display<'a>;

    fn as_hephkit_display(&'a self) -> Self::Shown {
        self.display()
    }
}

/// Adds an extension member. `None` is written by omission.
pub fn with_member<T: Serialize>(problem: Problem, name: &'static str, field: &T) -> Problem {
    let mut problem = problem.with_extension(name, field);
    problem.extras_mut().extensions.pop_if(|(_, value)| value.is_null());
    problem
}

/// Adds an extension member marked `as_string`.
pub fn with_string_member<T: Display>(problem: Problem, name: &'static str, field: &T) -> Problem {
    problem.with_extension(name, format_args!("{field}"))
}

/// Sets `instance` from the field marked so.
pub fn with_instance<T: Display>(problem: Problem, field: &T) -> Problem {
    problem.with_instance(field.to_string())
}

/// Adds the header that a field holds.
pub fn with_header<T: HeaderField>(problem: Problem, name: &'static str, field: &T) -> Problem {
    field.add_to(problem, name)
}

/// The type of a field marked `header`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the value of a header",
    label = "make this an integer, a string, a `Duration`, a `Uri`, a `HeaderValue`, or an `Option` of one"
)]
pub trait HeaderField {
    /// Gives `problem` this value for the header `name`.
    fn add_to(&self, problem: Problem, name: &'static str) -> Problem;
}

macro_rules! header_fields {
    ($($($type:ty),+ => |$field:ident| $value:expr;)*) => {$($(
        #[diagnostic::do_not_recommend]
        impl HeaderField for $type {
            fn add_to(&self, problem: Problem, name: &'static str) -> Problem {
                let $field = self;
                problem.with_header(name, $value)
            }
        }
    )+)*};
}

header_fields! {
    u8, u16, u32, u64, usize, i8, i16, i32, i64, isize, Uri, String, &str, Cow<'_, str> => |text| text.to_string();
    HeaderValue => |value| value;
    // Whole seconds, rounded up so that a caller who obeys `Retry-After` is not early.
    Duration => |wait| wait.as_secs().saturating_add(u64::from(wait.subsec_nanos() > 0));
}

#[diagnostic::do_not_recommend]
impl<T: HeaderField> HeaderField for Option<T> {
    fn add_to(&self, problem: Problem, name: &'static str) -> Problem {
        match self {
            Some(field) => field.add_to(problem, name),
            None => problem,
        }
    }
}

/// The type of a `transparent` field.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not convert into a `Problem`, so `transparent` has nothing to send",
    label = "derive `Problem` for this type, or replace `transparent` with a `code`"
)]
pub trait Transparent: Into<Problem> {}

#[diagnostic::do_not_recommend]
impl<T: Into<Problem>> Transparent for T {}

/// The problem of a `transparent` field.
pub fn transparent<T: Transparent>(field: T) -> Problem {
    field.into()
}

/// The field marked `cause`.
pub fn marked_cause<T: Into<BoxError>>(field: T) -> Option<BoxError> {
    Some(field.into())
}

/// Keeps the cause, if there is one.
#[inline]
pub fn with_cause(problem: Problem, cause: Option<BoxError>) -> Problem {
    match cause {
        Some(cause) => problem.with_cause(cause),
        None => problem,
    }
}

// A derive cannot see this crate's features, and a `#[cfg]` in its output would test those of the user's crate.
#[cfg(feature = "axum")]
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_into_response {
    ([$($generics:tt)*] [$type:ty] [$($where:tt)*]) => {
        #[automatically_derived]
        impl $($generics)* $crate::__private::IntoResponse for $type $($where)* {
            fn into_response(self) -> $crate::__private::Response {
                ::core::convert::From::from(<$crate::Problem as ::core::convert::From<Self>>::from(self))
            }
        }
    };
}

#[cfg(not(feature = "axum"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_into_response {
    ($($ignored:tt)*) => {};
}

#[cfg(feature = "axum")]
pub use axum::response::{IntoResponse, Response};

pub use crate::__impl_into_response as impl_into_response;
