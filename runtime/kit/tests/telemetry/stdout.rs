//! A real process whose standard output is a pipe that nobody reads.

use std::process::Stdio;
use std::time::Duration;

use hephkit::telemetry::{self, InitError};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::time::timeout;

use crate::HOTEL;
use crate::process::{command, log_lines, run};

const TIME_LIMIT: Duration = Duration::from_secs(60);

/// Well over what the queue and the batch that is being written hold together.
const LINES: usize = 20_000;

/// Logs far more than a pipe takes, says so on standard error, and ends when its input does.
async fn chatty_service() -> Result<(), InitError> {
    let _telemetry = telemetry::init("hotel", HOTEL)?;
    let padding = "x".repeat(1000);
    for number in 0..LINES {
        tracing::info!(number, padding);
    }
    std::thread::spawn(|| panic!("this is logged too")).join().unwrap_err();
    eprintln!("served");
    std::io::read_to_string(std::io::stdin()).unwrap();
    Ok(())
}

/// The service once it has done all its work, though not a byte of its log has been read.
async fn stalled() -> tokio::process::Child {
    let mut command = command(chatty_service()).await;
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut errors = BufReader::new(child.stderr.as_mut().unwrap()).lines();
    assert_eq!(timeout(TIME_LIMIT, errors.next_line()).await.unwrap().unwrap().unwrap(), "served");
    child
}

#[tokio::test]
async fn work_goes_on_and_each_line_is_either_written_or_counted() {
    let output = stalled().await.wait_with_output().await.unwrap();
    let (reports, written): (Vec<_>, Vec<_>) = log_lines(str::from_utf8(&output.stdout).unwrap())
        .into_iter()
        .partition(|line| line["target"] == "hephkit::telemetry");
    let count = |report: &serde_json::Value| report["message"].as_str()?.split(' ').nth(1)?.parse::<usize>().ok();
    let dropped: usize = reports.iter().map(|report| count(report).unwrap()).sum();

    assert!(dropped > 0 && written.len() > 5000, "{dropped} dropped, {} written", written.len());
    assert_eq!(written.len() + dropped, LINES + 1);
    assert!(written.iter().filter_map(|line| line["number"].as_u64()).is_sorted());
}

#[tokio::test]
async fn the_process_ends_though_its_log_is_never_read_and_says_so() {
    let mut child = stalled().await;
    let _unread = child.stdout.take();
    let output = timeout(TIME_LIMIT, child.wait_with_output()).await.unwrap().unwrap();

    assert!(output.status.success());
    assert!(str::from_utf8(&output.stderr).unwrap().starts_with("the end of the log is lost"), "{output:?}");
}

#[tokio::test]
async fn the_last_lines_survive_an_exit_that_runs_no_destructor() {
    let service = async {
        let _telemetry = telemetry::init("hotel", HOTEL)?;
        (0..1000).for_each(|number| tracing::info!(number));
        tracing::error!(padding = "x".repeat(100_000), "cannot go on");
        std::process::exit(0)
    };
    let lines = log_lines(&run(service, &[]).await.0);
    assert_eq!((lines.len(), &lines[1000]["message"]), (1001, &"cannot go on".into()));
}
