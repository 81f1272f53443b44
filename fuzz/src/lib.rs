//! What several fuzz targets need.

mod json;
mod project;

pub use json::{Document, may_be_too_deep, rfc_8785};
pub use project::{ScratchProject, split_first_line};
