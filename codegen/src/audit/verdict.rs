//! What is wrong with one response.

use serde_json::Value;

/// The most characters of a recorded value that a message repeats.
const QUOTED_LENGTH: usize = 100;

/// The outcome for one error response.
#[derive(Default)]
pub(super) struct Verdict {
    /// The registered code that it stands for or, failing that, the one that it has.
    pub code: Option<String>,
    pub findings: Vec<Finding>,
}

pub(super) struct Finding {
    pub severity: Severity,
    /// The member or header at fault, spelt as in the recording.
    pub subject: Option<String>,
    pub message: String,
    pub help: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Severity {
    /// The service breaks a rule.
    Breach,
    /// The recording does not show whether it does.
    Unread,
    Warning,
}

impl Verdict {
    pub fn has(&self, severity: Severity) -> bool {
        self.findings.iter().any(|finding| finding.severity == severity)
    }

    pub fn fail(&mut self, member: Option<&str>, message: impl Into<String>, help: impl Into<String>) {
        self.report(Severity::Breach, member, message, help);
    }

    /// A breach that is shown at `text`, such as a header's value.
    pub fn fail_at(&mut self, text: Option<&str>, message: String, help: String) {
        self.findings.push(Finding { severity: Severity::Breach, subject: text.map(str::to_owned), message, help });
    }

    pub fn report(
        &mut self,
        severity: Severity,
        member: Option<&str>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        let subject = member.map(|name| format!("\"{name}\""));
        self.findings.push(Finding { severity, subject, message: message.into(), help: help.into() });
    }
}

/// A recorded value, for a message.
pub(super) fn quoted(value: &Value) -> String {
    let json = value.to_string();
    json.char_indices().nth(QUOTED_LENGTH).map_or_else(|| json.clone(), |(end, _)| format!("{}...", &json[..end]))
}
