//! Standard output.

use std::fmt::{self, Display, Write as _};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::sync::LazyLock;

use indicatif::MultiProgress;
use serde::Serialize;

/// The progress bars on standard error, drawn only if that is a terminal.
pub static PROGRESS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Buffered standard output that outlives its reader: after `| head` has left, writes are dropped, so the command
/// still finishes and its exit code is still true.
pub struct Output {
    stdout: BufWriter<AboveProgress>,
    closed: bool,
}

impl Output {
    pub fn stdout() -> Self {
        Self { stdout: BufWriter::with_capacity(64 * 1024, AboveProgress), closed: false }
    }

    /// Whether the reader has left.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// Prints one indented document.
    pub fn json(&mut self, value: &impl Serialize) -> io::Result<()> {
        serde_json::to_writer_pretty(&mut *self, value)?;
        writeln!(self)?;
        self.flush()
    }

    fn unless_closed(&mut self, write: impl FnOnce(&mut BufWriter<AboveProgress>) -> io::Result<()>) -> io::Result<()> {
        if self.is_closed() {
            return Ok(());
        }
        match write(&mut self.stdout) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => {
                self.closed = true;
                Ok(())
            }
            result => result,
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unless_closed(|stdout| stdout.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.unless_closed(Write::flush)
    }
}

/// Standard output, which may share a terminal with the progress bars.
struct AboveProgress;

impl Write for AboveProgress {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        PROGRESS.suspend(|| io::stdout().write(bytes)).map_err(named)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush().map_err(named)
    }
}

fn named(error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write to standard output: {error}"))
}

/// Says something on standard error, above any progress bar.
pub fn warn(message: impl Display) {
    let line = format!("hos: {}\n", printable(&message.to_string()));
    // With standard error closed, the exit code is all that is left to tell.
    let _ = PROGRESS.suspend(|| io::stderr().write_all(line.as_bytes()));
}

pub fn mark(passed: bool) -> char {
    if passed { '✓' } else { '✗' }
}

/// Text from a document, with its control characters escaped so that it cannot drive a terminal.
pub fn printable(text: &str) -> impl Display {
    fmt::from_fn(move |f| {
        text.chars().try_for_each(|c| if c.is_control() { c.escape_default().fmt(f) } else { f.write_char(c) })
    })
}
