//! Turns YAML registries into code, docs and conformance tests. This is the library behind `hephgen`.
//!
//! A run has three stages. [`Project::load`] reads and validates the registries into a [`model::Catalogue`], the
//! targets in [`emit`] turn that into files in memory, and a [`write::Plan`] brings a folder in line with them.
//! A build script needs only [`generate_into_out_dir`], and none of the default features.
//!
//! ```
//! use hephkit_codegen::{Project, emit};
//!
//! let project = Project::new(env!("CARGO_MANIFEST_DIR"));
//! let catalogue = project.load()?;
//! let templates = emit::Templates::load(&project, &catalogue.settings)?;
//! let outputs = emit::run(&catalogue, &templates, &["rust"])?;
//! assert!(outputs[0].files.iter().any(|file| file.path == "src/error_code.rs"));
//! # Ok::<(), hephkit_codegen::diagnostic::Failure>(())
//! ```

// The stages have items that only some command uses. The full build reports those that none does.
#![cfg_attr(not(feature = "full"), allow(dead_code, unused_imports))]

#[cfg(feature = "full")]
pub mod audit;
mod build_script;
#[cfg(feature = "cli")]
pub mod cli;
pub mod diagnostic;
pub mod emit;
#[cfg(feature = "cli")]
mod git;
#[cfg(feature = "full")]
mod import;
#[cfg(feature = "full")]
mod init;
#[cfg(feature = "full")]
mod list_one;
mod load;
pub mod model;
mod permanence;
#[cfg(feature = "full")]
mod scan;
#[cfg(feature = "full")]
mod serve;
#[cfg(feature = "full")]
mod site;
pub mod write;
mod yaml;

pub use build_script::generate_into_out_dir;
pub use load::{BuiltIn, Project};
