//! The types that the derive's `length`, `range`, `pattern` and `unique` apply to. Not part of the public API.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};
use std::fmt::{self, Display};
use std::ops::{Bound, RangeBounds};
use std::sync::Arc;

use super::{Check, Value};

pub(super) const TEXT_KEYWORDS: [&str; 2] = ["minLength", "maxLength"];

/// A type that `length` applies to.
#[diagnostic::on_unimplemented(
    message = "`length` needs text, a list or a set, and `{Self}` is none of them",
    note = "for a number or a time, write `range`"
)]
pub trait Length {
    /// JSON Schema's keywords for the least and the greatest length.
    const KEYWORDS: [&'static str; 2];

    /// Whether the length is among those `allowed`.
    fn has_length(&self, allowed: &impl RangeBounds<usize>) -> bool;

    /// Refuses any other length.
    #[inline]
    fn check(&self, allowed: impl RangeBounds<usize>, check: &mut Check<'_>) {
        if !self.has_length(&allowed) {
            check.refuse(format_args!("must have a length of {}", describe(&allowed, usize::to_string)));
        }
    }
}

/// A type that `pattern` applies to.
#[diagnostic::on_unimplemented(
    message = "`pattern` needs text, and `{Self}` is not text",
    note = "for the items of a list, put it on a struct around one `String`"
)]
pub trait Text {
    /// The text as it is written in JSON.
    fn text(&self) -> &str;
}

#[inline]
pub(super) fn has_characters(text: &str, allowed: &impl RangeBounds<usize>) -> bool {
    // A character takes one to four bytes, which mostly settles it without counting.
    allowed.contains(&text.len()) && allowed.contains(&text.len().div_ceil(4))
        || allowed.contains(&text.chars().count())
}

macro_rules! text_values {
    ($($text:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl $crate::closed::Text for $text {
            #[inline]
            fn text(&self) -> &str {
                self.as_ref()
            }
        }

        #[diagnostic::do_not_recommend]
        impl $crate::closed::Length for $text {
            const KEYWORDS: [&'static str; 2] = $crate::closed::constraint::TEXT_KEYWORDS;

            #[inline]
            fn has_length(&self, allowed: &impl std::ops::RangeBounds<usize>) -> bool {
                $crate::closed::constraint::has_characters(self.as_ref(), allowed)
            }
        }
    )*};
}

#[cfg(feature = "url")]
pub(super) use text_values;

text_values!(String, Box<str>, Arc<str>, Cow<'_, str>);

macro_rules! item_counts {
    ($([$($parameter:ident),*] $collection:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($parameter),*> Length for $collection {
            const KEYWORDS: [&'static str; 2] = ["minItems", "maxItems"];

            #[inline]
            fn has_length(&self, allowed: &impl RangeBounds<usize>) -> bool {
                allowed.contains(&self.len())
            }
        }
    )*};
}

item_counts!([T] Vec<T>, [T] BTreeSet<T>, [T, S] HashSet<T, S>);

/// For the values of a map, where null may stand for removal.
#[diagnostic::do_not_recommend]
impl<T: Length> Length for Option<T> {
    const KEYWORDS: [&'static str; 2] = T::KEYWORDS;

    fn has_length(&self, allowed: &impl RangeBounds<usize>) -> bool {
        self.as_ref().is_none_or(|value| value.has_length(allowed))
    }
}

/// A type that `range` applies to.
#[diagnostic::on_unimplemented(
    message = "`range` needs a number or a time, and `{Self}` is neither",
    note = "for text or a list, write `length`"
)]
pub trait Ranged {
    /// What the ends of the range are written as.
    type Limit: PartialOrd;

    /// The value, to compare with the limits.
    fn as_limit(&self) -> Self::Limit;

    /// The limit as it is written in JSON.
    fn limit_value(limit: &Self::Limit) -> Value;

    /// The limit as a sentence shows it.
    fn limit_text(limit: &Self::Limit) -> String {
        match Self::limit_value(limit) {
            Value::String(text) => text,
            other => other.to_string(),
        }
    }

    /// Refuses a value that is not among those `allowed`.
    #[inline]
    fn check(&self, allowed: impl RangeBounds<Self::Limit>, check: &mut Check<'_>) {
        if !allowed.contains(&self.as_limit()) {
            check.refuse(format_args!("must be {}", describe(&allowed, Self::limit_text)));
        }
    }
}

/// Lets `range` apply to an ordered type that is a string in JSON.
#[cfg(any(feature = "chrono", feature = "jiff", feature = "rust_decimal", feature = "time", feature = "uuid"))]
macro_rules! ranged_text {
    ($type:ty) => {
        #[diagnostic::do_not_recommend]
        impl $crate::closed::Ranged for $type {
            type Limit = Self;

            #[inline]
            fn as_limit(&self) -> Self {
                Clone::clone(self)
            }

            fn limit_value(limit: &Self) -> $crate::closed::Value {
                serde_json::to_value($crate::closed::Written(limit)).unwrap_or_else(|_| limit.to_string().into())
            }
        }
    };
}

#[cfg(any(feature = "chrono", feature = "jiff", feature = "rust_decimal", feature = "time", feature = "uuid"))]
pub(super) use ranged_text;

/// A type that `unique` applies to.
#[diagnostic::on_unimplemented(
    message = "`unique` needs a `Vec` or an array, and `{Self}` is neither",
    note = "remove `unique`"
)]
pub trait List {
    /// The type of an item.
    type Item;

    /// The items, in order.
    fn items(&self) -> &[Self::Item];
}

#[diagnostic::do_not_recommend]
impl<T> List for Vec<T> {
    type Item = T;

    fn items(&self) -> &[T] {
        self
    }
}

#[diagnostic::do_not_recommend]
impl<T, const N: usize> List for [T; N] {
    type Item = T;

    fn items(&self) -> &[T] {
        self
    }
}

/// A range in words that can follow "must be".
pub(super) fn describe<T: PartialEq>(range: &impl RangeBounds<T>, show: fn(&T) -> String) -> impl Display {
    fmt::from_fn(move |f| match (range.start_bound(), range.end_bound()) {
        (Bound::Included(min), Bound::Included(max)) if min == max => write!(f, "exactly {}", show(min)),
        (Bound::Included(min), Bound::Included(max)) => write!(f, "{} to {}", show(min), show(max)),
        (Bound::Included(min), Bound::Excluded(end)) => {
            write!(f, "at least {} and less than {}", show(min), show(end))
        }
        (Bound::Included(min), Bound::Unbounded) => write!(f, "at least {}", show(min)),
        (_, Bound::Included(max)) => write!(f, "at most {}", show(max)),
        (_, Bound::Excluded(end)) => write!(f, "less than {}", show(end)),
        (_, Bound::Unbounded) => f.write_str("within its range"),
    })
}
