//! Peak resident memory, on Linux.

use std::fs;
use std::hint::black_box;
use std::process::Command;

use crate::{Figure, run};

/// Runs the program, arguments and folder of `command` under GNU time and returns its peak.
///
/// A direct child would be charged with this process's own peak, which Linux carries across `exec`.
pub fn peak_memory_of(command: &Command) -> Figure {
    let report = tempfile::NamedTempFile::new().expect("a temporary file");
    let mut timed = Command::new("time");
    timed.args(["--format=%M", "--output"]).arg(report.path()).arg(command.get_program()).args(command.get_args());
    if let Some(folder) = command.get_current_dir() {
        timed.current_dir(folder);
    }
    run(&mut timed);
    kibibytes(&fs::read_to_string(report.path()).expect("GNU time's report"))
}

/// How far `job` raises this process's peak. Call it before other work leaves freed memory for `job` to reuse.
pub fn peak_memory_growth<T>(job: impl FnOnce() -> T) -> Figure {
    const RESET_PEAK: &str = "5";
    fs::write("/proc/self/clear_refs", RESET_PEAK).expect("Linux");
    let before = own_peak();
    let result = black_box(job());
    let after = own_peak();
    drop(result);
    after.minus(before)
}

fn own_peak() -> Figure {
    let status = fs::read_to_string("/proc/self/status").expect("Linux");
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    kibibytes(peak.expect("a VmHWM line"))
}

fn kibibytes(text: &str) -> Figure {
    Figure::Bytes(text.trim().parse::<f64>().expect("a number of KiB") * 1024.0)
}
