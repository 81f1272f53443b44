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
mod timing;

pub use memory::{peak_memory_growth, peak_memory_of};
pub use process::{release_binary, run, workspace_root};
pub use row::{Figure, Row};
pub use timing::{Contender, race, time_once};
