//! Reads a project's files as they were at a revision. It runs the user's `git`, and changes nothing in the repository.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::diagnostic::{Diagnostic, Failure, Source};

/// Git, run in one folder of a checkout.
pub(crate) struct Git {
    folder: PathBuf,
}

/// A commit's full id.
pub(crate) struct Commit(String);

impl Git {
    pub fn in_folder(folder: &Path) -> Self {
        Self { folder: Path::new(".").join(folder) }
    }

    /// The commit that `revision` names. The failure suits an option that takes a file or a revision.
    pub fn commit(&self, revision: &OsStr) -> Result<Commit, Failure> {
        let mut wanted = revision.to_owned();
        wanted.push("^{commit}");
        let id = self.line(self.command(["rev-parse", "--verify", "--end-of-options"]).arg(wanted));
        id.map(Commit).map_err(|reason| {
            let message = format!("`{}` is neither a file nor a git revision ({reason})", revision.display());
            Failure::Unusable(Diagnostic::error(message).help("in CI, fetch the branch and name it as `origin/main`"))
        })
    }

    /// Where the branch that is checked out left `base`. `None` if a shallow clone does not reach back that far.
    pub fn branch_point(&self, base: &Commit) -> Option<Commit> {
        self.line(&mut self.command(["merge-base", "HEAD", &base.0])).ok().map(Commit)
    }

    /// The file at `path` from this folder in `commit`, if it has one. Messages call it `label:path`.
    pub fn file_at(&self, commit: &Commit, path: &str, label: &str) -> Result<Option<Source>, Failure> {
        let name = PathBuf::from(format!("{label}:{path}"));
        let request = format!("{}:./{path}\n", commit.0);
        let mut command = self.command(["cat-file", "--batch=%(objecttype)", "--follow-symlinks"]);
        let answer = run(&mut command, request.as_bytes()).map_err(|reason| Failure::io("read", &name, reason))?;
        match answer.strip_prefix(b"blob\n").and_then(|rest| rest.strip_suffix(b"\n")) {
            Some(bytes) => Source::decode(&name, bytes).map(Some),
            None if answer.ends_with(b" missing\n") => Ok(None),
            None => Err(Failure::io("read", &name, "it is a folder, or a link to no file of that commit")),
        }
    }

    /// The common ancestor, ours and theirs of the file `name`, each if git holds it for a merge that has stopped.
    pub fn merge_stages(&self, name: &OsStr) -> [Option<Vec<u8>>; 3] {
        [1, 2, 3].map(|stage| {
            let object = format!(":{stage}:./{}", name.display());
            run(&mut self.command(["cat-file", "blob", &object]), b"").ok()
        })
    }

    /// The root of the checkout.
    pub fn top(&self) -> Result<PathBuf, String> {
        self.line(&mut self.command(["rev-parse", "--show-toplevel"])).map(PathBuf::from)
    }

    /// Copies the links of `commit`, and those of its files that `is_wanted`, into `destination`.
    ///
    /// This folder must be the root of the checkout. `index` is a scratch file, so that the user's index is not used.
    pub fn export(
        &self,
        commit: &Commit,
        is_wanted: impl Fn(&str) -> bool,
        index: &Path,
        destination: &Path,
    ) -> Result<(), String> {
        const LINK: &[u8] = b"120000 ";
        const FILE: &[u8] = b"100";
        let listing = run(&mut self.command(["ls-tree", "-r", "-z", &commit.0]), b"")?;
        let is_exported = |entry: &&[u8]| {
            let text = String::from_utf8_lossy(entry);
            let path = text.trim_end_matches('\0').split_once('\t').map_or("", |(_, path)| path);
            entry.starts_with(LINK) || entry.starts_with(FILE) && is_wanted(path)
        };
        let entries: Vec<_> = listing.split_inclusive(|byte| *byte == 0).filter(is_exported).collect();
        let mut fill = self.command(["-c", "core.splitIndex=false", "update-index", "-z", "--index-info"]);
        run(fill.env("GIT_INDEX_FILE", index), &entries.concat())?;
        let mut copy = self.command(["checkout-index", "--all", "--prefix"]);
        run(copy.arg(destination.join("")).env("GIT_INDEX_FILE", index), b"").map(drop)
    }

    fn command<const N: usize>(&self, arguments: [&str; N]) -> Command {
        let mut command = Command::new("git");
        command.current_dir(&self.folder).args(arguments);
        command
    }

    fn line(&self, command: &mut Command) -> Result<String, String> {
        run(command, b"").map(|output| String::from_utf8_lossy(&output).trim_end().to_owned())
    }
}

/// What `command` prints when it is given `input`, or its complaint.
fn run(command: &mut Command, input: &[u8]) -> Result<Vec<u8>, String> {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().map_err(|error| format!("cannot run git: {error}"))?;
    let stdin = child.stdin.take();
    let output = std::thread::scope(|scope| {
        // If git stops reading, its complaint says why.
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
        child.wait_with_output().map_err(|error| error.to_string())
    })?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    Err(format!("git says: {}", complaint.lines().next().unwrap_or_default().trim_start_matches("fatal: ")))
}
