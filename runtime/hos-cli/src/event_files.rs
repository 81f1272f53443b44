//! Reads the JSON Lines files of `hos ingest` and `hos send`.

use std::path::{Path, PathBuf};

use hephkit_hos::consumer::Delivery;

use crate::input;
use crate::outcome::Failure;
use crate::output::warn;

/// What was reported and left out.
#[derive(Default)]
pub struct Skipped {
    /// Lines that are no event.
    pub invalid: u64,
    /// Files.
    pub unreadable: usize,
}

/// Calls `take` with each valid event, the index of its file and the number of its line.
pub fn read(files: &[PathBuf], mut take: impl FnMut(Delivery, (usize, u64))) -> Skipped {
    let mut skipped = Skipped::default();
    let mut read = |file, path: &Path| -> Result<(), Failure> {
        let mut lines = input::lines(path)?;
        let mut is_in_document = false;
        while let Some(line) = lines.next_line().map_err(|error| input::unreadable(path, error))? {
            // An indented document is one fault, which is reported at its opening bracket.
            let goes_on = is_in_document && matches!(line.json, Ok([b' ' | b'\t' | b'}' | b']', ..]));
            is_in_document = matches!(line.json, Ok(b"{" | b"[")) || goes_on && !matches!(line.json, Ok(b"}" | b"]"));
            match line.delivery() {
                Ok(delivery) => take(delivery, (file, line.number)),
                Err(_) if goes_on => {}
                Err(faults) => {
                    skipped.invalid += 1;
                    warn(format_args!("{}:{}: {faults}", input::label(path), line.number));
                }
            }
        }
        Ok(())
    };
    for (file, path) in files.iter().enumerate() {
        if let Err(failure) = read(file, path) {
            failure.report();
            skipped.unreadable += 1;
        }
    }
    skipped
}
