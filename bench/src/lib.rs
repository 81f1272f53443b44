//! The harness of `cargo xtask bench`. Each area is a binary that measures with [`race`] and prints [`Row`]s.
//!
//! ```
//! use hephkit_bench::{Contender, Row, race};
//!
//! let [ours, peer] = race([Contender::new(|| 1999_u64.ilog10()), Contender::new(|| 1999.to_string().len())]);
//! Row::new("Count digits", ours).against("to_string", peer).target(2.0).print();
//! ```

mod memory;
mod process;
mod row;
mod service;
mod timing;

pub use memory::{peak_memory_growth, peak_memory_so_far, time_and_peak_of};
pub use process::{has_postgres, release_binary, run, run_parts, workspace_root};
pub use row::{Figure, Row, grouped};
pub use service::answer;
pub use timing::{Contender, best_of, race, time_once};
