//! The `hephgen` binary, run on projects in temporary folders.

mod command_line;
mod faults;
mod golden;
mod includes;
#[path = "../project.rs"]
mod project;
mod prose;
mod source_pin;
mod support;
mod templates;
mod writing;
