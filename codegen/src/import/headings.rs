//! Which field of a source means which key of the registry.

/// Each key and the headings that mean it, best first, in [plain] form.
///
/// A description may be written for colleagues, so it becomes guidance, which never goes on the wire.
pub(super) const HEADINGS: [(EntryKey, &[&str]); 9] = [
    (EntryKey::Code, &["errorcode", "code", "errorid", "errcode", "errno", "errornumber", "errorkey", "id"]),
    (EntryKey::Status, &["httpstatus", "httpstatuscode", "statuscode", "httpcode", "http", "status", "statuses"]),
    (EntryKey::Title, &["title", "errortitle", "summary", "name", "errorname"]),
    (
        EntryKey::DetailHint,
        &[
            "detailhint",
            "hint",
            "detail",
            "message",
            "errormessage",
            "usermessage",
            "msg",
            "errmsg",
            "errortext",
            "text",
            "en",
        ],
    ),
    (
        EntryKey::Guidance,
        &[
            "guidance",
            "description",
            "errordescription",
            "desc",
            "meaning",
            "explanation",
            "resolution",
            "howtofix",
            "fix",
            "notes",
        ],
    ),
    (EntryKey::Type, &["type", "typeuri", "typeurl", "problemtype"]),
    (EntryKey::Retryable, &["retryable", "retriable", "retry"]),
    (EntryKey::Retired, &["retired", "retiredin"]),
    (EntryKey::ReplacedBy, &["replacedby", "replacement"]),
];

/// These hold the code only in a table that has no other, since they are as often a message or a wrapper.
pub(super) const DOUBTFUL_CODE_HEADINGS: [&str; 3] = ["error", "key", "reason"];

/// A key of an error that a source can fill.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum EntryKey {
    Code,
    Status,
    Title,
    DetailHint,
    Guidance,
    Type,
    Retryable,
    Retired,
    ReplacedBy,
}

impl EntryKey {
    pub fn of_heading(heading: &str) -> Option<Self> {
        let heading = plain(heading);
        HEADINGS.iter().find(|(_, synonyms)| synonyms.contains(&heading.as_str())).map(|(key, _)| *key)
    }

    /// As the registry spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Code => "code",
            Self::Status => "status",
            Self::Title => "title",
            Self::DetailHint => "detail_hint",
            Self::Guidance => "guidance",
            Self::Type => "type",
            Self::Retryable => "retryable",
            Self::Retired => "retired",
            Self::ReplacedBy => "replaced_by",
        }
    }
}

/// In lower case, and without spaces or punctuation.
pub(super) fn plain(heading: &str) -> String {
    heading.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
