//! Carries the code of a closed type's refusal past serde, whose errors are only text.
//!
//! axum's own `Json` answers bad money with a bare 422, where heph-spec 3.2 wants HEPH-MONEY-422. The text of that
//! answer cannot carry the code: a request can forge text, and text cannot lead to the entry of a team's own catalogue.

use std::cell::RefCell;
use std::fmt::Display;

use crate::Entry;

/// Enough to tell one message from another, and short enough to be found in the start of a body.
const MESSAGE_CHARS: usize = 100;

thread_local! {
    static WATCH: RefCell<Watch> = const { RefCell::new(Watch::Off) };
}

enum Watch {
    Off,
    On(Option<Refusal>),
}

/// A closed type refused what serde gave it. Whoever called serde may have dealt with that and gone on.
#[derive(Clone, Debug)]
pub struct Refusal {
    /// The code of the fault.
    pub code: &'static Entry,
    message: String,
}

impl Refusal {
    /// Runs a step of a request, and gives the last refusal in it too.
    #[inline]
    pub fn watch<T>(step: impl FnOnce() -> T) -> (T, Option<Self>) {
        let outer = WATCH.replace(Watch::On(None));
        let result = step();
        match WATCH.replace(outer) {
            Watch::On(refusal) => (result, refusal),
            Watch::Off => (result, None),
        }
    }

    /// The last refusal so far in the step that is being watched.
    pub fn latest() -> Option<Self> {
        WATCH.with_borrow(|watch| match watch {
            Watch::On(refusal) => refusal.clone(),
            Watch::Off => None,
        })
    }

    /// Whether `text` reports this refusal, as the rejection of an extractor does.
    pub fn is_reported_in(&self, text: &str) -> bool {
        // An application's own rejection may hold the message in JSON, which escapes its quotes.
        let unescaped = |text: &str| text.replace('\\', "");
        unescaped(text).contains(&unescaped(&self.message))
    }

    pub(crate) fn note(code: &'static Entry, message: &impl Display) {
        if WATCH.with_borrow(|watch| matches!(watch, Watch::On(_))) {
            let message = message.to_string().chars().take(MESSAGE_CHARS).collect();
            WATCH.set(Watch::On(Some(Self { code, message })));
        }
    }
}
