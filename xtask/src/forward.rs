//! Passes a command that xtask does not build to the whole `hephgen`.

use std::process::{Command, ExitCode};

use hephkit_codegen::cli::Options;

use crate::shell::{Failure, root};

/// Runs hephgen with this process's arguments and working directory, and gives its exit code.
pub fn run(options: &Options) -> Result<ExitCode, Failure> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--quiet", "--package", "hephkit-codegen", "--manifest-path"]);
    cargo.arg(root().join("Cargo.toml")).arg("--");
    // A `-C` after the command's name is not in `options`, and takes the place of this one.
    if options.directory.is_none() {
        cargo.arg("-C").arg(root());
    }
    cargo.args(std::env::args_os().skip(1));
    let status = cargo.status().map_err(|error| Failure::Usage(format!("cannot start cargo: {error}")))?;
    Ok(status.code().and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from))
}
