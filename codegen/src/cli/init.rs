//! `init`.

use std::path::PathBuf;

use super::Console;
use crate::Project;
use crate::diagnostic::{Diagnostic, Failure, Format, Source, counted};
use crate::init::{Request, Starter};

#[derive(clap::Args, Debug)]
pub struct Init {
    /// The first segment of every code, such as ACME
    #[arg(long)]
    prefix: String,
    /// The URL that a code is appended to, to make its `type`, such as https://acme.example/errors/
    #[arg(long, value_name = "URL")]
    #[allow(rustdoc::bare_urls, reason = "this is also the command's help")]
    type_base: String,
    /// Tie the generated crate to hephkit: the root of a checkout, or a git URL
    #[arg(long, value_name = "PATH|GIT-URL")]
    kit: Option<String>,
    /// Import the error codes from a spreadsheet
    #[arg(long, value_name = "FILE.csv")]
    from: Option<PathBuf>,
}

impl Init {
    pub(super) fn run(self, project: &Project, console: Console) -> Result<(), Failure> {
        let sheet = self.from.as_deref().map(Source::read).transpose()?;
        let request = Request {
            prefix: &self.prefix,
            type_base: &self.type_base,
            kit: self.kit.as_deref(),
            sheet: sheet.as_ref(),
        };
        let starter = Starter::new(project.root(), &request)?;
        starter.write(project.root())?;

        let mut changes: Vec<_> = starter.files.iter().map(|file| format!("wrote {}", file.path)).collect();
        let Some(mut import) = starter.import else {
            return console.succeed(&changes, "now edit spec/errors.yaml and run `hephgen generate`");
        };
        changes.append(&mut import.notes);
        if import.faults.is_empty() {
            let summary = format!("imported {}; now run `hephgen generate`", counted(import.imported, "code"));
            return console.succeed(&changes, &summary);
        }
        let summary = format!(
            "imported {} of {}; the others are comments in spec/errors.yaml, to mend there",
            import.imported,
            counted(import.rows, "row")
        );
        // A JSON report is one object.
        if console.format == Format::Json {
            import.faults.push(Diagnostic::warning(summary).help(changes.join("\n")));
        } else {
            console.succeed(&changes, &summary)?;
        }
        Err(Failure::Invalid(import.faults))
    }
}
