//! Runs the implementation under test once, within limits of time and output.

use std::io;
use std::process::Stdio;
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, Command};

use crate::outcome::Failure;

const MOST_OUTPUT: u64 = 256 << 20;
const KEPT_STDERR: usize = 64 << 10;

#[derive(Default)]
pub struct Run {
    pub stdout: Vec<u8>,
    /// The end of it.
    pub stderr: Vec<u8>,
    /// Why the run failed, whatever it printed.
    pub problem: Option<String>,
}

/// Fails only if the user interrupts.
pub async fn run(command: &str, input: String, timeout: Duration) -> Result<Run, Failure> {
    let mut child = match shell(command).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn() {
        Ok(child) => child,
        Err(error) => return Ok(Run { problem: Some(format!("it could not be started: {error}")), ..Run::default() }),
    };
    let group = child.id();
    let mut run = Run::default();
    let ended = tokio::select! {
        result = converse(&mut child, input, &mut run) => Ok(result.err().map(|error| error.to_string())),
        () = tokio::time::sleep(timeout) => {
            Ok(Some(format!("it did not finish within {} seconds", timeout.as_secs_f64())))
        }
        // In a group of its own, the child does not hear the terminal.
        Ok(()) = tokio::signal::ctrl_c() => Err(Failure::new("interrupted")),
    };
    if !matches!(ended, Ok(None)) {
        kill_group(group);
        let _ = child.kill().await;
    }
    Ok(Run { problem: ended?, ..run })
}

async fn converse(child: &mut Child, input: String, run: &mut Run) -> io::Result<()> {
    let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
    let ((mut stdin, stdout), stderr) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
    let feed = async move {
        // An implementation that stops reading is judged by its answers and its exit status.
        let _ = stdin.write_all(input.as_bytes()).await;
        Ok(())
    };
    let listen = async {
        match stdout.take(MOST_OUTPUT + 1).read_to_end(&mut run.stdout).await? as u64 {
            ..=MOST_OUTPUT => Ok(()),
            _ => Err(io::Error::other(format!("it printed more than {} MiB", MOST_OUTPUT >> 20))),
        }
    };
    tokio::try_join!(feed, listen, keep_end(stderr, &mut run.stderr))?;
    let status = child.wait().await?;
    if status.success() { Ok(()) } else { Err(io::Error::other(format!("it ended with {status}"))) }
}

async fn keep_end(mut reader: impl AsyncRead + Unpin, end: &mut Vec<u8>) -> io::Result<()> {
    while reader.read_buf(end).await? > 0 {
        end.drain(..end.len().saturating_sub(KEPT_STDERR));
    }
    Ok(())
}

#[cfg(unix)]
fn shell(command: &str) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", command]).process_group(0);
    shell
}

#[cfg(windows)]
fn shell(command: &str) -> Command {
    let mut shell = Command::new("cmd");
    shell.args(["/d", "/s", "/c"]).raw_arg(format!("\"{command}\""));
    shell
}

#[cfg(unix)]
fn kill_group(leader: Option<u32>) {
    use rustix::process::{Pid, Signal, kill_process_group};
    if let Some(group) = leader.and_then(|id| Pid::from_raw(id.cast_signed())) {
        // It fails only if they have all gone already.
        let _ = kill_process_group(group, Signal::KILL);
    }
}

#[cfg(windows)]
fn kill_group(_: Option<u32>) {}
