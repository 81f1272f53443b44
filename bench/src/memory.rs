//! Peak resident memory, on Linux.

use std::fs;
use std::hint::black_box;
use std::process::{Command, Stdio};

use crate::{Figure, run, time_once};

/// Runs the program, arguments and folder of `command` under GNU time, and returns how long it took and its peak.
///
/// A direct child would be charged with this process's own peak, which Linux carries across `exec`.
pub fn time_and_peak_of(command: &Command) -> [Figure; 2] {
    let report = tempfile::NamedTempFile::new().expect("a temporary file");
    let mut timed = Command::new("time");
    timed.args(["--format=%M", "--output"]).arg(report.path()).arg(command.get_program()).args(command.get_args());
    if let Some(folder) = command.get_current_dir() {
        timed.current_dir(folder);
    }
    let time = time_once(|| run(timed.stdout(Stdio::null())));
    [time, kibibytes(&fs::read_to_string(report.path()).expect("GNU time's report"))]
}

/// How far `job` raises this process's peak. Call it before other work leaves freed memory for `job` to reuse.
pub fn peak_memory_growth<T>(job: impl FnOnce() -> T) -> Figure {
    const RESET_PEAK: &str = "5";
    fs::write("/proc/self/clear_refs", RESET_PEAK).expect("Linux");
    let before = peak_memory_so_far(std::process::id());
    // Never freed, so that the next job cannot reuse it.
    std::mem::forget(black_box(job()));
    peak_memory_so_far(std::process::id()).minus(before)
}

/// The peak of a process that is still running.
pub fn peak_memory_so_far(process: u32) -> Figure {
    let status = fs::read_to_string(format!("/proc/{process}/status")).expect("Linux");
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    kibibytes(peak.expect("a VmHWM line"))
}

fn kibibytes(text: &str) -> Figure {
    Figure::Bytes(text.trim().parse::<f64>().expect("a number of KiB") * 1024.0)
}
