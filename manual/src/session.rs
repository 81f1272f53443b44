//! The commands of a page, run in one shell as a reader would run them.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, iter};

/// The shell prints this after each step.
const SEPARATOR: char = '\x1e';

/// What a page tells its reader to do, in order.
///
/// - Each line of an `sh` block is a command.
/// - In a `console` block a command starts with `$ ` and continues on lines that start with `> `. The other lines are
///   what it must print, where `...` stands for any text within a line.
/// - A command must succeed, unless it ends in `# exits with N`.
/// - A block that [names a file](crate::Block::file) is written there.
#[must_use]
pub struct Session {
    page: String,
    steps: Vec<Step>,
}

struct Step {
    command: String,
    shown: Option<Vec<String>>,
}

impl Session {
    /// The steps of `page`.
    pub fn of(page: &str) -> Self {
        let mut steps = Vec::new();
        for block in crate::blocks(page) {
            let unchecked = |command| Step { command, shown: None };
            match (block.language.as_str(), block.file()) {
                ("sh", _) => steps.extend(block.text.lines().map(String::from).map(unchecked)),
                ("console", _) => steps.extend(transcript(&block.text)),
                (_, Some(path)) => {
                    let text = &block.text;
                    steps.push(unchecked(format!("mkdir -p $(dirname {path}); cat > {path} <<'END'\n{text}END")));
                }
                _ => {}
            }
        }
        Self { page: page.to_owned(), steps }
    }

    /// Fills in what only the reader knows, such as a URL or a free port.
    #[track_caller]
    pub fn replace(mut self, from: &str, to: &str) -> Self {
        assert!(self.steps.iter().any(|step| step.command.contains(from)), "{} does not say `{from}`", self.page);
        self.steps.iter_mut().for_each(|step| step.command = step.command.replace(from, to));
        self
    }

    /// Leaves the command that begins with `start`, such as a server's, to the caller, and gives the rest of it.
    #[track_caller]
    pub fn take(&mut self, start: &str) -> String {
        let found = self.steps.iter().position(|step| step.command.starts_with(start));
        let index = found.unwrap_or_else(|| panic!("{} does not show `{start}`", self.page));
        self.steps.remove(index).command.split_off(start.len())
    }

    /// Runs the steps in `folder`, with the folder of `program` first on the path, and gives all that they printed.
    #[track_caller]
    pub fn follow(self, folder: impl AsRef<Path>, program: impl AsRef<Path>) -> String {
        // A server that the page started in the background must not outlive it.
        let mut script = String::from("exec 2>&1; trap 'kill $! 2>/dev/null' EXIT\n");
        for Step { command, .. } in &self.steps {
            let status = command.split_once("# exits with ").map_or("0", |(_, status)| status);
            script += &format!("{command}\n[ $? = {status} ] || exit; printf '{SEPARATOR}'\n");
        }
        let usual = env::var_os("PATH").unwrap_or_default();
        let path = iter::once(program.as_ref().with_file_name("")).chain(env::split_paths(&usual));
        let mut shell = Command::new("sh");
        shell.args(["-c", &script]).current_dir(folder).stdin(Stdio::null());
        shell.env("PATH", env::join_paths(path).unwrap()).env("no_proxy", "*").env_remove("HOS_STORE");
        let printed = String::from_utf8(shell.output().unwrap().stdout).unwrap();

        let mut outputs = printed.split_inclusive(SEPARATOR);
        for Step { command, shown } in &self.steps {
            let output = outputs.next().unwrap_or_default();
            let output = output.strip_suffix(SEPARATOR).unwrap_or_else(|| {
                panic!("{}: `{command}` had another exit code, and printed:\n{output}", self.page);
            });
            let is_as_shown = |shown: &Vec<String>| {
                output.lines().count() == shown.len() && iter::zip(output.lines(), shown).all(|(a, b)| matches(a, b))
            };
            assert!(shown.as_ref().is_none_or(is_as_shown), "{}: `{command}` printed instead:\n{output}", self.page);
        }
        printed.replace(SEPARATOR, "")
    }
}

fn transcript(text: &str) -> Vec<Step> {
    let mut steps = Vec::new();
    for line in text.lines() {
        if let Some(command) = line.strip_prefix("$ ") {
            steps.push(Step { command: command.to_owned(), shown: Some(Vec::new()) });
            continue;
        }
        let step = steps.last_mut().expect("a console block starts with a command");
        match line.strip_prefix("> ") {
            Some(more) => step.command.extend(["\n", more]),
            None => step.shown.get_or_insert_default().push(line.to_owned()),
        }
    }
    steps
}

fn matches(printed: &str, shown: &str) -> bool {
    let Some((start, rest)) = shown.split_once("...") else { return printed == shown };
    let Some(printed) = printed.strip_prefix(start) else { return false };
    (0..=printed.len()).filter_map(|skipped| printed.get(skipped..)).any(|tail| matches(tail, rest))
}
