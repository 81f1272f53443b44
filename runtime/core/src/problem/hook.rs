//! How telemetry takes part in rendering a problem.
//!
//! An outer layer would be too late to add the trace id: idempotency has stored the bytes by then.

use std::sync::OnceLock;

use super::{Problem, TraceId};

static HOOK: OnceLock<Hook> = OnceLock::new();

/// What the kit's telemetry does for a problem.
#[derive(Clone, Copy, Debug)]
pub struct Hook {
    /// The id of the active trace (heph-spec 1.6).
    pub trace_id: fn() -> Option<TraceId>,
    /// Puts the code of a problem that is becoming a response on the active span (heph-spec 6.3).
    pub record: fn(&Problem),
}

impl Hook {
    /// Makes this the hook of the process, unless it has one.
    pub fn install(self) {
        HOOK.get_or_init(|| self);
    }
}

#[inline]
pub(super) fn active_trace_id() -> Option<TraceId> {
    (HOOK.get()?.trace_id)()
}

pub(super) fn record(problem: &Problem) {
    if let Some(hook) = HOOK.get() {
        (hook.record)(problem);
    }
}
