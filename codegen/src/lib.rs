//! Turns YAML registries into code, docs and conformance tests. This is the library behind `hephgen`.
//!
//! A run has three stages. [`Project::load`] reads and validates the registries into a [`model::Catalogue`], the
//! targets in [`emit`] turn that into files in memory, and a [`write::Plan`] brings a folder in line with them.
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

pub mod audit;
pub mod cli;
pub mod diagnostic;
pub mod emit;
mod init;
mod list_one;
mod load;
pub mod model;
mod permanence;
mod serve;
mod site;
pub mod write;
mod yaml;

pub use load::{BuiltIn, Project};
