use std::collections::BTreeMap;
use std::sync::Arc;

use crate::diagnostic::{Place, Source};

/// A folder of templates, and what its `target.yaml` says.
#[derive(Clone, Debug)]
pub(crate) struct Target {
    /// The name of its folder, and of the folder that it writes to.
    pub name: String,
    pub templates: TemplateFiles,
    /// The part of the generator that writes files for it without a template.
    pub emitter: Option<Emitter>,
    pub files: Vec<TargetFile>,
    /// Variables for all of its templates.
    pub variables: Vec<(String, Inline)>,
    /// The name of its package, where the settings give none.
    pub package: Option<Inline>,
    /// What a name in `packages` must be.
    pub package_pattern: Option<regex_lite::Regex>,
    pub snippet: Option<Snippet>,
    /// The ends of the names of source files in its language, without the dot.
    pub extensions: Vec<String>,
    /// How source files in its language refer to an `error`.
    pub references: Vec<Inline>,
    pub language: Arc<Language>,
}

/// The templates that a target can reach.
#[derive(Clone, Debug, Default)]
pub(crate) struct TemplateFiles {
    /// Where a name is looked for first: empty, or ending in `/`.
    pub folder: String,
    pub sources: Arc<BTreeMap<String, Source>>,
}

impl TemplateFiles {
    pub fn get(&self, name: &str) -> Option<&Source> {
        self.sources.get(&format!("{}{name}", self.folder)).or_else(|| self.sources.get(name))
    }
}

/// Output that is built as syntax or as data, where a template could only approximate it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Emitter {
    Rust,
    Tests,
    Vectors,
    Schemas,
    Events,
}

/// An entry of `files`.
#[derive(Clone, Debug)]
pub(crate) struct TargetFile {
    pub template: String,
    pub path: Inline,
    pub each: Option<Each>,
    pub when: Option<Inline>,
    pub variables: Vec<(String, Inline)>,
    /// Whether the template sees `snippets`, which take a rendering for each language.
    pub has_snippets: bool,
}

/// A list whose items get a file each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Each {
    pub list: &'static str,
    /// The variable that holds the item.
    pub item: &'static str,
}

impl Each {
    pub const ERRORS: Self = Self { list: "errors", item: "error" };
    pub const ALL: [Self; 8] = [
        Self::ERRORS,
        Self { list: "aliases", item: "alias" },
        Self { list: "areas", item: "area" },
        Self { list: "attributes", item: "attribute" },
        Self { list: "currencies", item: "currency" },
        Self { list: "events", item: "event" },
        Self { list: "member_types", item: "type" },
        Self { list: "event_types", item: "type" },
    ];
}

/// An expression or a short template that is written in the manifest.
#[derive(Clone, Debug)]
pub(crate) struct Inline {
    pub text: String,
    pub place: Place,
}

/// What a code's pages show of a language.
#[derive(Clone, Debug)]
pub(crate) struct Snippet {
    pub label: String,
    pub template: String,
    /// What starts a comment that runs to the end of its line.
    pub comment: Option<String>,
}

/// How a target's language spells names, types and text.
#[derive(Clone, Debug, Default)]
pub(crate) struct Language {
    /// The case of a member's or an attribute's identifier.
    pub case: Option<Case>,
    /// Words that an identifier writes in capitals, as `Id`.
    pub initialisms: Vec<String>,
    pub keywords: Vec<String>,
    /// Names that the target's own code has, and so no type can. One `*` stands for any text.
    pub reserved: Vec<String>,
    /// The spelling of each kind of type. In one that wraps or names another, `{}` stands for that.
    pub types: BTreeMap<String, String>,
    /// Filters by name.
    pub escapes: Vec<(String, Escape)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Case {
    Pascal,
    Camel,
    Snake,
    Constant,
    Kebab,
}

impl Case {
    pub const ALL: [(&str, Self); 5] = [
        ("pascal", Self::Pascal),
        ("camel", Self::Camel),
        ("snake", Self::Snake),
        ("constant", Self::Constant),
        ("kebab", Self::Kebab),
    ];
}

/// A way to put text into a literal or a comment.
#[derive(Clone, Debug, Default)]
pub(crate) struct Escape {
    pub is_one_line: bool,
    pub replacements: Vec<(String, String)>,
    pub before: String,
    pub after: String,
}
