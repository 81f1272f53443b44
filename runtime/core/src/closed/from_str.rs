//! The derive's `from_str`. Not part of the public API.
#![allow(missing_docs)]

use std::fmt::Display;

use serde::{Serialize, Serializer};

/// Serialises a `from_str` field as its `Display` text.
#[derive(Debug)]
pub struct Displayed<'v, T: Display>(pub &'v T);

impl<T: Display> Serialize for Displayed<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self.0)
    }
}

/// Finds chrono's `DateTime` and `NaiveDateTime`, whose `Display` is not the form that they parse, under any alias and
/// with no dependency on chrono. Each of the two has an item of its own with one of these names. An item of a type's
/// own hides a trait's, so for those two types `T::NAME` is not a `NotChrono`.
#[allow(non_upper_case_globals)]
pub trait ChronoProbe {
    const MIN_UTC: NotChrono = NotChrono;
    const checked_add_offset: NotChrono = NotChrono;
}

impl<T> ChronoProbe for T {}

#[derive(Debug)]
pub struct NotChrono;

#[diagnostic::on_unimplemented(
    message = "`from_str` would write this chrono type as `2027-01-05 10:00:00`, which is not the form that it reads",
    label = "its `Display` is not RFC 3339",
    note = "remove `from_str`, and turn on hephkit's feature `chrono`"
)]
pub trait DisplaysWhatItParses {}

#[diagnostic::do_not_recommend]
impl DisplaysWhatItParses for (NotChrono, NotChrono) {}

#[inline]
pub fn refuse_chrono(_: impl DisplaysWhatItParses) {}
