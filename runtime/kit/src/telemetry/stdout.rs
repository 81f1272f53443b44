//! Standard output behind a queue, so that a reader who stalls cannot stall the service.

use std::io::{self, Write};
use std::sync::{Condvar, Mutex, MutexGuard, Once, PoisonError, mpsc};
use std::time::Duration;
use std::{mem, thread};

use tracing::Level;
use tracing_subscriber::fmt::MakeWriter;

use super::TARGET;
use super::line::Line;

const QUEUE_BYTES: usize = 8 << 20;
const LONGEST_FLUSH: Duration = Duration::from_secs(3);

/// A write of this size to a pipe is atomic on Linux, so lines do not mix with those of another process.
const WRITE_BYTES: usize = 4096;

/// The pause after each batch. Lines that come during it are queued without a system call.
const PAUSE: Duration = Duration::from_millis(1);

static QUEUE: Mutex<Queue> = Mutex::new(Queue::EMPTY);
static LINES_WAITING: Condvar = Condvar::new();
static BATCH_WRITTEN: Condvar = Condvar::new();

struct Queue {
    lines: Vec<u8>,
    /// How many lines have been dropped since the log last said so.
    dropped: usize,
    writer: Writer,
    /// Whether a flush has timed out on the batch that is being written. Another need not wait again.
    is_stalled: bool,
}

#[derive(PartialEq)]
enum Writer {
    Asleep,
    Writing,
    Pausing,
}

impl Queue {
    const EMPTY: Self = Self { lines: Vec::new(), dropped: 0, writer: Writer::Pausing, is_stalled: false };

    fn lock() -> MutexGuard<'static, Self> {
        QUEUE.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn has_unwritten_lines(&self) -> bool {
        self.writer == Writer::Writing || !self.lines.is_empty()
    }
}

/// A writer for logs that never waits for standard output. [`JsonLogs`](super::JsonLogs) uses it by default.
///
/// Lines go into a queue of 8 MiB, which a thread writes out. While the queue is full, new lines are dropped, and the
/// log later says how many. The queue is flushed when the process exits.
///
/// ```
/// use hephkit::telemetry::QueuedStdout;
///
/// tracing_subscriber::fmt().with_writer(QueuedStdout).init();
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct QueuedStdout;

impl Write for QueuedStdout {
    /// Queues or drops `line` as a whole.
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        static START: Once = Once::new();
        START.call_once(|| {
            thread::Builder::new().name("hephkit-log".into()).spawn(write_batches).expect("a thread can be started");
            // `process::exit` runs no destructor, and tends to follow the line that matters most.
            shutdown_hooks::add_shutdown_hook(flush_at_exit);
        });

        let mut queue = Queue::lock();
        if queue.lines.is_empty() || queue.lines.len() + line.len() <= QUEUE_BYTES {
            queue.lines.extend_from_slice(line);
        } else {
            queue.dropped += 1;
        }
        if queue.writer == Writer::Asleep {
            queue.writer = Writer::Pausing;
            LINES_WAITING.notify_one();
        }
        Ok(line.len())
    }

    /// Does not wait, since some log formats flush after each line.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl MakeWriter<'_> for QueuedStdout {
    type Writer = Self;

    fn make_writer(&self) -> Self {
        Self
    }
}

fn write_batches() {
    let mut batch = Vec::new();
    loop {
        let mut queue = Queue::lock();
        while queue.lines.is_empty() {
            queue.writer = Writer::Asleep;
            queue = LINES_WAITING.wait(queue).unwrap_or_else(PoisonError::into_inner);
        }
        queue.writer = Writer::Writing;
        mem::swap(&mut queue.lines, &mut batch);
        let mut dropped = mem::take(&mut queue.dropped);
        drop(queue);

        dropped += write_lines(&batch);
        if dropped > 0 && report(dropped).is_ok() {
            dropped = 0;
        }
        batch.clear();

        let mut queue = Queue::lock();
        queue.dropped += dropped;
        queue.writer = Writer::Pausing;
        queue.is_stalled = false;
        drop(queue);
        BATCH_WRITTEN.notify_all();
        thread::sleep(PAUSE);
    }
}

/// Writes whole lines, a few at a time, and counts those that an error such as a full disk has cost.
fn write_lines(mut lines: &[u8]) -> usize {
    let is_newline = |byte: &u8| *byte == b'\n';
    while !lines.is_empty() {
        let last_that_fits = lines[..lines.len().min(WRITE_BYTES)].iter().rposition(is_newline);
        let end = last_that_fits.or_else(|| lines.iter().position(is_newline)).map_or(lines.len(), |at| at + 1);
        if io::stdout().write_all(&lines[..end]).is_err() {
            break;
        }
        lines = &lines[end..];
    }
    lines.iter().filter(|byte| is_newline(byte)).count()
}

fn report(dropped: usize) -> io::Result<()> {
    let mut line = Line::now(Level::WARN);
    line.add("target", TARGET);
    line.add("message", format!("dropped {dropped} log lines, because standard output did not take them"));
    line.write_to(io::stdout())
}

/// Waits until the queue has been written, or standard output has had long enough.
pub(super) fn flush() {
    let is_worth_waiting = |queue: &mut Queue| queue.has_unwritten_lines() && !queue.is_stalled;
    let waited = BATCH_WRITTEN.wait_timeout_while(Queue::lock(), LONGEST_FLUSH, is_worth_waiting);
    let (mut queue, wait) = waited.unwrap_or_else(PoisonError::into_inner);
    queue.is_stalled |= wait.timed_out();
}

extern "C" fn flush_at_exit() {
    flush();
    let queue = Queue::lock();
    if queue.has_unwritten_lines() || queue.dropped > 0 {
        // Standard error may be the same stalled pipe, so this thread does not write to it.
        let (done, wait) = mpsc::channel();
        let tell = move || {
            let _ = writeln!(io::stderr(), "the end of the log is lost, because standard output did not take it");
            let _ = done.send(());
        };
        drop(queue);
        if thread::Builder::new().spawn(tell).is_ok() {
            let _ = wait.recv_timeout(Duration::from_millis(100));
        }
    }
}
