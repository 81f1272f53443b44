//! Faults and issues as text.

use std::io::{self, Write};

use hephkit_hos::state::Citation;
use hephkit_hos::stream::{Issue, Severity};
use hephkit_hos::{Fault, Rule};

use crate::output::printable;

/// The errors and warnings of one document, indented under its heading.
pub fn faults(out: &mut impl Write, errors: &[Fault], warnings: &[Fault]) -> io::Result<()> {
    for (severity, faults) in [(Severity::Error, errors), (Severity::Warning, warnings)] {
        for fault in faults {
            writeln!(out, "  {}: {}", severity.as_str(), printable(&fault.to_string()))?;
        }
    }
    Ok(())
}

/// One issue of a stream, after the `file:line` that editors jump to.
pub fn issue(out: &mut impl Write, file: &str, issue: &Issue) -> io::Result<()> {
    write!(out, "{}", printable(file))?;
    if let Some(line) = issue.line {
        write!(out, ":{line}")?;
    }
    writeln!(out, ": {}: {}", issue.severity.as_str(), printable(&issue.fault.to_string()))
}

/// What to say of a known `source` and `id` that came with other content.
pub fn clash(Citation { source, id, .. }: &Citation) -> String {
    format!("{source} sent the id {id} before with other content; the first version stays [{}]", Rule::IMMUTABLE_FACTS)
}

/// "1 event", "2 events".
pub fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
