//! `init`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::Console;
use crate::Project;
use crate::diagnostic::Failure;
use crate::import::{self, Changes, Options};
use crate::init::{self, Request};
use crate::write::RunLock;

#[derive(clap::Args, Debug)]
pub struct Init {
    /// Names the generated packages, and starts every code unless they are imported, as in ACME
    #[arg(long)]
    prefix: String,
    /// The URI that a code is appended to, to make its `type`, such as https://acme.example/errors/
    #[arg(long, value_name = "URI")]
    #[allow(rustdoc::bare_urls, reason = "this is also the command's help")]
    type_base: String,
    /// Tie the generated crate to hephkit: the root of a checkout, or a git URL
    #[arg(long, value_name = "PATH|GIT-URL")]
    kit: Option<String>,
    /// Start with no codes, and then `import` this file or folder
    #[arg(long, value_name = "PATH")]
    from: Option<PathBuf>,
    /// Read codes that are all digits as text, in CSV and in the keys of a map
    #[arg(long, requires = "from")]
    text_codes: bool,
}

impl Init {
    pub(super) fn run(self, project: &Project, console: Console) -> Result<ExitCode, Failure> {
        let _turn = RunLock::exclusive(project)?;
        let request = Request {
            prefix: Some(&self.prefix),
            type_base: Some(&self.type_base),
            kit: self.kit.as_deref(),
            is_for_import: self.from.is_some(),
        };
        let mut changes = init::start(project, &request)?;
        let Some(path) = &self.from else { return finish(&changes, console) };
        let outcome = import::run(&mut changes, path, &Options { text_codes: self.text_codes, ..Options::default() })?;
        super::import::finish(&changes, outcome, console)
    }
}

/// The faults of a registry that is adopted stop nothing here: `generate` needs these settings to report them.
pub(super) fn finish(changes: &Changes<'_>, console: Console) -> Result<ExitCode, Failure> {
    changes.write()?;
    let written: Vec<_> = changes.paths().map(|path| format!("wrote {path}")).collect();
    console
        .succeed(&written, "now edit the registries in spec/, and run `hephgen generate`")
        .map(|()| ExitCode::SUCCESS)
}
