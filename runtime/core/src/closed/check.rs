//! Rules on a value that has been read: the derive's constraints, and a type's own `check`.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt::{self, Display};
use std::hash::Hash;
use std::ops::{Bound, RangeBounds};

use super::report::Report;
use super::{FaultKind, Reader, Refused};

/// Where a `#[closed(check = ...)]` function reports what is wrong. It may report several faults.
///
/// A detail goes to the sender and follows the member's name, as in `must be after the start`. Never put a submitted
/// value in it (heph-spec 1.7).
pub struct Check<'r> {
    report: &'r mut Report,
    offset: usize,
    result: Result<(), Refused>,
}

impl<'a> Reader<'a> {
    /// Reads a value with `read`, and refuses it if `rule` reports anything.
    #[inline]
    pub fn checked<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, Refused>,
        rule: impl FnOnce(&T, &mut Check<'_>),
    ) -> Result<T, Refused> {
        let offset = self.at;
        let value = read(self)?;
        let mut check = Check { report: &mut self.report, offset, result: Ok(()) };
        rule(&value, &mut check);
        check.result.map(|()| value)
    }
}

impl Check<'_> {
    /// Refuses the value as a whole.
    #[cold]
    pub fn refuse(&mut self, detail: impl Display) {
        self.result = Err(self.report.add(self.offset, None, FaultKind::Invalid, &detail));
    }

    /// Refuses the member with this wire name.
    #[cold]
    pub fn refuse_member(&mut self, name: &str, detail: impl Display) {
        self.result = Err(self.report.add(self.offset, Some(name), FaultKind::Invalid, &detail));
    }

    /// Reports that the member with this wire name is needed but absent.
    #[cold]
    pub fn missing(&mut self, name: &str, detail: impl Display) {
        self.result = Err(self.report.add(self.offset, Some(name), FaultKind::Missing, &detail));
    }

    /// Gives `label` to the faults that `rule` reports.
    #[inline]
    pub fn labelled(&mut self, label: &'static str, rule: impl FnOnce(&mut Self)) {
        let outer = self.report.label.replace(label);
        rule(self);
        self.report.label = outer;
    }

    #[doc(hidden)]
    pub fn unique<L: List<Item: Hash + Eq>>(&mut self, list: &L) {
        let items = list.items();
        // Comparing a few items with each other is quicker than hashing them.
        let few = items.len() <= 16;
        let mut seen = HashSet::with_capacity(if few { 0 } else { items.len() });
        for (index, item) in items.iter().enumerate() {
            if if few { items[..index].contains(item) } else { !seen.insert(item) } {
                self.refuse_member(itoa::Buffer::new().format(index), "repeats an earlier item");
            }
        }
    }
}

impl fmt::Debug for Check<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Check").field("result", &self.result).finish_non_exhaustive()
    }
}

pub(super) fn describe<T: Display + PartialEq>(range: &impl RangeBounds<T>) -> impl Display {
    fmt::from_fn(|f| match (range.start_bound(), range.end_bound()) {
        (Bound::Included(min), Bound::Included(max)) if min == max => write!(f, "exactly {min}"),
        (Bound::Included(min), Bound::Included(max)) => write!(f, "{min} to {max}"),
        (Bound::Included(min), Bound::Excluded(end)) => write!(f, "at least {min} and less than {end}"),
        (Bound::Included(min), Bound::Unbounded) => write!(f, "at least {min}"),
        (_, Bound::Included(max)) => write!(f, "at most {max}"),
        (_, Bound::Excluded(end)) => write!(f, "less than {end}"),
        (_, Bound::Unbounded) => f.write_str("within its range"),
    })
}

/// A type that `length` applies to.
#[diagnostic::on_unimplemented(
    message = "`length` needs text or a `Vec`, and `{Self}` is neither",
    note = "for a number, write `range`"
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
            check.refuse(format_args!("must have a length of {}", describe(&allowed)));
        }
    }
}

macro_rules! text_length {
    ($($text:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl Length for $text {
            const KEYWORDS: [&'static str; 2] = ["minLength", "maxLength"];

            #[inline]
            fn has_length(&self, allowed: &impl RangeBounds<usize>) -> bool {
                // A character takes one to four bytes, which mostly settles it without counting.
                allowed.contains(&self.len()) && allowed.contains(&self.len().div_ceil(4))
                    || allowed.contains(&self.chars().count())
            }
        }
    )*};
}

text_length!(String, Box<str>, Cow<'_, str>);

#[diagnostic::do_not_recommend]
impl<T> Length for Vec<T> {
    const KEYWORDS: [&'static str; 2] = ["minItems", "maxItems"];

    #[inline]
    fn has_length(&self, allowed: &impl RangeBounds<usize>) -> bool {
        allowed.contains(&self.len())
    }
}

/// A type that `unique` applies to.
#[diagnostic::on_unimplemented(message = "`unique` needs a `Vec`, and `{Self}` is not one", note = "remove `unique`")]
pub trait List {
    type Item;

    fn items(&self) -> &[Self::Item];
}

impl<T> List for Vec<T> {
    type Item = T;

    fn items(&self) -> &[T] {
        self
    }
}
