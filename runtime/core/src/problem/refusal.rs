//! Carries the code of a closed type's refusal past serde, whose errors are only text.
//!
//! axum's own `Json` answers bad money with a bare 422. heph-spec 3.2 wants HEPH-MONEY-422, and by the time that the
//! answer reaches the layer its text may be compressed.

use std::cell::Cell;

use crate::Entry;

thread_local! {
    /// `None` unless [`Refusal::watch`] is running.
    static WATCHED: Cell<Option<Refusal>> = const { Cell::new(None) };
}

/// The code with which a closed type last refused what serde gave it, in the course of one request.
#[derive(Clone, Copy, Debug, Default)]
pub struct Refusal(Option<&'static Entry>);

impl Refusal {
    /// Runs a step of the request, and keeps any refusal in it.
    #[inline]
    pub fn watch<T>(&mut self, step: impl FnOnce() -> T) -> T {
        let outer = WATCHED.replace(Some(*self));
        let result = step();
        *self = WATCHED.replace(outer).unwrap_or_default();
        result
    }

    /// The code so far, of the request that is being watched.
    pub fn code() -> Option<&'static Entry> {
        WATCHED.get()?.0
    }

    pub(crate) fn note(code: &'static Entry) {
        WATCHED.set(WATCHED.get().map(|_| Self(Some(code))));
    }
}
