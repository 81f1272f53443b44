//! A panic as a line of the log, without its message, which may quote a secret or personal data.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::panic::{self, PanicHookInfo};
use std::{env, thread};

use opentelemetry::Context;
use tracing::Level;

use super::line::Line;
use super::{QueuedStdout, stdout};
use crate::TraceId;
use crate::trace::context::trace_id_in;

const SHOW_MESSAGES: &str = "HEPHKIT_PANIC_MESSAGES";

/// Takes the place of the process's panic hook, except for the code that starts the program or drives a test.
pub(super) fn report_in_the_log() {
    let earlier_hook = panic::take_hook();
    let starter = thread::current();
    // A program starts on `main`. A test harness gives each test a thread with the test's name, and any may come here.
    let is_a_test = starter.name().is_some_and(|name| name != "main");
    let shows_messages = env::var_os(SHOW_MESSAGES).is_some_and(|value| value == "1");
    panic::set_hook(Box::new(move |panic| {
        let trace_id = Context::map_current(trace_id_in);
        let thread = thread::current();
        let is_driver = thread.id() == starter.id() || is_a_test && thread.name().is_some();
        let is_at_work = trace_id.is_some() || tokio::task::try_id().is_some() || !is_driver;
        if is_at_work {
            // The queue never fails.
            let _ = line(panic, trace_id).write_to(QueuedStdout);
        }
        if cfg!(panic = "abort") {
            stdout::flush();
        }
        if shows_messages || !is_at_work {
            earlier_hook(panic);
        }
    }));
}

/// Not an event: a field's `Debug` can panic while the subscriber holds a lock that an event would wait for.
fn line(panic: &PanicHookInfo<'_>, trace_id: Option<TraceId>) -> Line {
    let mut line = Line::now(Level::ERROR);
    line.add("target", "hephkit::panic");
    line.add("message", format!("panicked; {SHOW_MESSAGES}=1 shows the message on standard error"));
    if let Some(trace_id) = trace_id {
        line.add("trace_id", trace_id.to_string());
    }
    if let Some(place) = panic.location() {
        line.add("code.file.path", place.file());
        line.add("code.line.number", place.line());
    }
    let backtrace = Backtrace::capture();
    if backtrace.status() == BacktraceStatus::Captured {
        line.add("exception.stacktrace", backtrace.to_string());
    }
    line
}
