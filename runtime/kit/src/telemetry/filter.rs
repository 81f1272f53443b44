//! The filter that `RUST_LOG` asks for.
//!
//! This is not tracing-subscriber's `EnvFilter`. Turning that feature on would change the program's own
//! `tracing_subscriber::fmt::init()`, which would then log only errors by default.

use std::env;

use tracing::Level;
use tracing_subscriber::filter::Targets;

/// The filter, which is `info` by default, and the directives that had to be ignored.
pub(super) fn from_env() -> (Targets, Vec<String>) {
    let text = env::var("RUST_LOG").unwrap_or_default();
    let directives = text.split(',').map(str::trim).filter(|directive| !directive.is_empty());
    let is_usable = |directive: &&str| !directive.contains(['[', ']']) && directive.parse::<Targets>().is_ok();
    let (usable, ignored): (Vec<_>, Vec<_>) = directives.partition(is_usable);

    let filter = usable.join(",").parse().ok().filter(|_| !usable.is_empty());
    let filter = filter.unwrap_or_else(|| Targets::new().with_default(Level::INFO));
    (filter, ignored.into_iter().map(str::to_owned).collect())
}
