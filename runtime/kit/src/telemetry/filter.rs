//! The filter that `RUST_LOG` asks for.
//!
//! Only tracing-subscriber's `EnvFilter` knows directives about spans. It is left to the program to ask for, because
//! its feature also changes the program's own `tracing_subscriber::fmt::init()`, which then logs only errors by default.

use std::env;

#[cfg(feature = "env-filter")]
use tracing_subscriber::filter::EnvFilter as Filter;
#[cfg(not(feature = "env-filter"))]
use tracing_subscriber::filter::Targets as Filter;

use super::TARGET;

const DEFAULT: &str = "info";

/// Warns of each directive that has to be ignored.
pub(super) fn from_env() -> Filter {
    let text = env::var("RUST_LOG").unwrap_or_default();
    // `orders=` means all that `orders` logs, where `Targets` would take it for `orders=error`.
    let directives = text.split(',').map(|directive| directive.trim().trim_end_matches('='));
    let usable: Vec<_> = directives.filter(|directive| !directive.is_empty() && is_usable(directive)).collect();
    let text = if usable.is_empty() { DEFAULT } else { &usable.join(",") };
    text.parse().expect("each directive has been parsed by itself")
}

fn is_usable(directive: &str) -> bool {
    let advice = if directive.contains(['[', ']']) && !cfg!(feature = "env-filter") {
        "a directive about spans needs hephkit's feature `env-filter`"
    } else if directive.parse::<Filter>().is_err() {
        "write `level` or `target=level`"
    } else {
        return true;
    };
    tracing::warn!(target: TARGET, "{directive:?} in RUST_LOG is ignored; {advice}");
    false
}
