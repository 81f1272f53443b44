//! The engine's warnings and errors, such as why a store is unavailable, in Python's logger `hephkit_rs`.

use std::fmt::Debug;

use pyo3::prelude::*;
use tracing::field::Field;
use tracing::level_filters::LevelFilter;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Level, Metadata, Subscriber};

use super::gil::with_gil_later;

/// The module has its own copy of `tracing`, so this takes no other library's place.
pub fn install() {
    // It fails in a forked worker, which has the parent's.
    let _ = tracing::subscriber::set_global_default(PythonLogger);
}

struct PythonLogger;

impl Subscriber for PythonLogger {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.is_event() && metadata.target().starts_with("hephkit") && *metadata.level() <= Level::WARN
    }

    fn max_level_hint(&self) -> Option<LevelFilter> {
        Some(LevelFilter::WARN)
    }

    fn event(&self, event: &Event<'_>) {
        let mut fields = Vec::new();
        event.record(&mut |_: &Field, value: &dyn Debug| fields.push(format!("{value:?}")));
        let method = if *event.metadata().level() == Level::ERROR { "error" } else { "warning" };
        with_gil_later(move |py| {
            let logger = py.import("logging")?.call_method1("getLogger", ("hephkit_rs",))?;
            logger.call_method1(method, (fields.join(": "),)).map(Bound::unbind)
        });
    }

    // No span is enabled.
    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn enter(&self, _: &Id) {}

    fn exit(&self, _: &Id) {}
}
