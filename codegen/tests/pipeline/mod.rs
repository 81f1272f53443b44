//! The `hephgen` binary, run on projects in temporary folders.

mod branches;
mod command_line;
mod faults;
#[cfg(unix)]
mod full_disk;
mod golden;
mod includes;
mod layering;
mod limits;
mod prose;
mod scan;
mod sharing;
mod source_pin;
mod support;
mod targets;
mod templates;
mod writing;
