//! Rules on a value that has been read: the derive's constraints, and a type's own `check`.

use std::collections::HashSet;
use std::fmt::{self, Display};
use std::hash::Hash;

use super::constraint::List;
use super::report::Report;
use super::{FaultKind, Reader, Refused};

pub(super) const REPEATED_ITEM: &str = "repeats an earlier item";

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

    #[cfg(feature = "pattern")]
    pub(super) fn has_refused(&self) -> bool {
        self.result.is_err()
    }

    #[doc(hidden)]
    pub fn unique<L: List<Item: Hash + Eq>>(&mut self, list: &L) {
        let items = list.items();
        // Comparing a few items with each other is quicker than hashing them.
        let few = items.len() <= 16;
        let mut seen = HashSet::with_capacity(if few { 0 } else { items.len() });
        for (index, item) in items.iter().enumerate() {
            if if few { items[..index].contains(item) } else { !seen.insert(item) } {
                self.refuse_member(itoa::Buffer::new().format(index), REPEATED_ITEM);
            }
        }
    }
}

impl fmt::Debug for Check<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Check").field("result", &self.result).finish_non_exhaustive()
    }
}
