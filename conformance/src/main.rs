//! Runs heph-spec conformance vectors through hephkit's public API.

mod report;
mod suites;
mod vectors;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use crate::report::Report;

/// Runs heph-spec conformance vectors against hephkit.
///
/// Exits with 0 when every case passes, 1 when one fails or there are none, and 2 when a path cannot be read or
/// the report written.
#[derive(Parser)]
#[command(version)]
struct Args {
    /// A vector file, or a folder to search for *.json
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

fn main() -> ExitCode {
    let mut report = Report::default();
    for path in Args::parse().paths {
        let before = report.total();
        vectors::run(&path, &mut report);
        // A mistyped or emptied folder must not hide behind the cases of another.
        if report.total() == before {
            report.fail(path.display(), "no cases");
        }
    }
    report.finish()
}
