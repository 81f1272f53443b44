//! Faults in a user's files: what is wrong, where, and how to fix it.

mod render;
mod source;

use std::fmt::{self, Display};
use std::path::Path;

pub use render::Format;
pub(crate) use source::{MAX_FILE_MIB, files_under, read_at_most, read_file_at_most, shown};
pub use source::{Origin, Place, Source};

/// One fault. The first place is where to look; later ones show what it clashes with.
///
/// ```
/// use hephkit_codegen::diagnostic::{Diagnostic, Source};
///
/// let source = Source::new("errors.yaml", "- status: 200\n");
/// let fault = Diagnostic::error("200 is not an error status").at(source.place(10..13), "").help("use 400 to 599");
/// assert!(fault.to_string().contains("errors.yaml:1:11"));
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Diagnostic(Box<Parts>);

#[derive(Clone, Debug)]
struct Parts {
    severity: Severity,
    message: String,
    labels: Vec<(Place, String)>,
    file: Option<String>,
    diff: Option<String>,
    help: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
enum Severity {
    Error,
    Warning,
}

impl Diagnostic {
    /// A fault that stops the command.
    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message.into())
    }

    /// Something to know that stops nothing.
    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message.into())
    }

    fn new(severity: Severity, message: String) -> Self {
        Self(Box::new(Parts { severity, message, labels: Vec::new(), file: None, diff: None, help: None }))
    }

    /// Underlines `place`, with `label` beside it unless that is empty. Call it again to show a second place.
    pub fn at(mut self, place: Place, label: impl Into<String>) -> Self {
        self.0.labels.push((place, label.into()));
        self
    }

    /// Names a file as a whole, for a fault that has no line.
    pub fn in_file(mut self, path: &Path) -> Self {
        self.0.file = Some(shown(path));
        self
    }

    /// The same, as a fault that stops the command.
    pub(crate) fn into_error(mut self) -> Self {
        self.0.severity = Severity::Error;
        self
    }

    /// Attaches a unified diff.
    pub fn diff(mut self, diff: String) -> Self {
        self.0.diff = Some(diff);
        self
    }

    /// Says how to fix the fault.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Suggests the candidate nearest to `wrong`, or gives `otherwise` as the help when none is near.
    pub fn suggest<'a>(
        self,
        wrong: &str,
        candidates: impl IntoIterator<Item = &'a str>,
        otherwise: impl Into<String>,
    ) -> Self {
        match nearest(wrong, candidates) {
            Some(right) => self.help(format!("did you mean `{right}`?")),
            None => self.help(otherwise),
        }
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Where to look.
    pub(crate) fn place(&self) -> Option<&Place> {
        self.0.labels.first().map(|(place, _)| place)
    }

    /// The same fault in the file that its text was made from. Places without a counterpart there are dropped.
    pub(crate) fn moved(mut self, counterpart: impl Fn(&Place) -> Option<Place>) -> Self {
        self.0.labels =
            self.0.labels.drain(..).filter_map(|(place, label)| Some((counterpart(&place)?, label))).collect();
        self
    }

    /// The file to look in, as messages show it.
    pub(crate) fn path(&self) -> Option<&str> {
        self.position().map(|(path, _)| path).or(self.0.file.as_deref())
    }

    /// Sorts faults as a reader meets them: by file, then from the top.
    pub(crate) fn sort(faults: &mut [Self]) {
        faults.sort_by(|a, b| a.position().cmp(&b.position()));
    }

    fn position(&self) -> Option<(&str, usize)> {
        self.place().map(|place| (place.path(), place.span.start))
    }
}

/// The human form, without colour.
impl Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&render::human(self, &annotate_snippets::Renderer::plain()))
    }
}

/// The candidate that `wrong` is most likely a slip for, ignoring letter case.
pub(crate) fn nearest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wrong = wrong.to_lowercase();
    let distance = |candidate: &str| {
        let tolerance = (candidate.len() / 3).clamp(1, 3);
        (candidate.len().abs_diff(wrong.len()) <= tolerance)
            .then(|| strsim::osa_distance(&wrong, &candidate.to_lowercase()))
            .filter(|distance| *distance <= tolerance)
    };
    candidates.into_iter().filter_map(|candidate| Some((distance(candidate)?, candidate))).min().map(|(_, best)| best)
}

/// Lists names for a message: `` `a`, `b`, `c` ``.
pub(crate) fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    names.into_iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

/// Counts for a message: `1 file`, `2 files`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Why a command stopped.
#[derive(Clone, Debug)]
pub enum Failure {
    /// The input is invalid or a check failed. The exit code is 1.
    Invalid(Vec<Diagnostic>),
    /// The command was used wrongly, or something could not be read or written. The exit code is 2.
    Unusable(Diagnostic),
}

impl Failure {
    /// `cannot {verb} {path}: {error}`.
    pub fn io(verb: &str, path: &Path, error: impl Display) -> Self {
        Self::Unusable(Diagnostic::error(format!("cannot {verb} {}: {error}", shown(path))))
    }

    /// Fails with `faults`, unless there are none.
    pub fn unless_empty(faults: Vec<Diagnostic>) -> Result<(), Self> {
        if faults.is_empty() { Ok(()) } else { Err(Self::Invalid(faults)) }
    }

    /// Everything that went wrong.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        match self {
            Self::Invalid(faults) => faults,
            Self::Unusable(fault) => std::slice::from_ref(fault),
        }
    }

    /// The process's exit code.
    pub fn exit_code(&self) -> u8 {
        if matches!(self, Self::Invalid(_)) { 1 } else { 2 }
    }
}

impl From<Diagnostic> for Failure {
    fn from(fault: Diagnostic) -> Self {
        Self::Invalid(vec![fault])
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostics().iter().try_for_each(|fault| writeln!(f, "{fault}\n"))
    }
}

impl std::error::Error for Failure {}
