//! A target's target.yaml.

use std::sync::Arc;

use regex_lite::Regex;

use super::MANIFEST;
use crate::diagnostic::{Diagnostic, listed};
use crate::model::{Case, Each, Emitter, Escape, Inline, Language, Snippet, Target, TargetFile, TemplateFiles};
use crate::yaml::{self, Fields, Value};

pub(super) const BUILT_IN_KEYS: &[&str] = &[
    "emitter",
    "files",
    "with",
    "package",
    "package_pattern",
    "snippet",
    "extensions",
    "references",
    "case",
    "initialisms",
    "keywords",
    "reserved",
    "types",
    "escapes",
];
/// Only a built-in target has an `emitter`.
pub(super) const KEYS: &[&str] = BUILT_IN_KEYS.split_at(1).1;
const FILE_KEYS: &[&str] = &["template", "path", "each", "when", "with", "snippets"];
const SNIPPET_KEYS: &[&str] = &["label", "template", "comment"];
const ESCAPE_KEYS: &[&str] = &["one_line", "replace", "before", "after"];

const EMITTERS: [(&str, Emitter); 5] = [
    ("rust", Emitter::Rust),
    ("tests", Emitter::Tests),
    ("vectors", Emitter::Vectors),
    ("schemas", Emitter::Schemas),
    ("events", Emitter::Events),
];

/// `None` if the folder has no manifest, or one that is not a map.
pub(super) fn read(
    name: &str,
    templates: TemplateFiles,
    keys: &'static [&'static str],
    faults: &mut Vec<Diagnostic>,
) -> Option<Target> {
    let source = templates.get(MANIFEST)?.clone();
    yaml::read(&source, faults, |root| {
        let fields = root.fields("a target", keys)?;
        let emitter = fields.optional("emitter").and_then(|value| one_of(value, &EMITTERS));
        let files = if emitter.is_some() { fields.optional("files") } else { fields.required("files") };
        Some(Target {
            name: name.to_owned(),
            emitter,
            files: files.map(|list| list.each(|item| file(item, &templates))).unwrap_or_default(),
            variables: variables(&fields),
            package: fields.optional("package").and_then(inline),
            package_pattern: fields.optional("package_pattern").and_then(pattern),
            snippet: fields.optional("snippet").and_then(|value| snippet(value, &templates)),
            extensions: words(&fields, "extensions"),
            references: fields.optional("references").map(|list| list.each(inline)).unwrap_or_default(),
            language: Arc::new(language(&fields)),
            templates,
        })
    })
    .flatten()
}

fn file(item: Value<'_>, templates: &TemplateFiles) -> Option<TargetFile> {
    let fields = item.fields("a file", FILE_KEYS)?;
    let template = fields.required("template").and_then(|value| template(value, templates));
    let path = fields.required("path").and_then(inline);
    let each = fields.optional("each").and_then(|value| one_of(value, &Each::ALL.map(|each| (each.list, each))));
    let has_snippets = fields.optional("snippets").and_then(|value| {
        let is_on = value.boolean()?;
        if is_on && each != Some(Each::ERRORS) {
            return value.refuse("a snippet belongs to one code", "add `each: errors`");
        }
        Some(is_on)
    });
    let when = fields.optional("when").and_then(inline);
    let variables = variables(&fields);
    Some(TargetFile {
        template: template?,
        path: path?,
        each,
        when,
        variables,
        has_snippets: has_snippets == Some(true),
    })
}

fn template(value: Value<'_>, templates: &TemplateFiles) -> Option<String> {
    let name = value.text()?;
    let name = name.strip_prefix("./").unwrap_or(name);
    if templates.get(name).is_none() {
        let inside = templates.sources.keys().filter_map(|path| path.strip_prefix(&templates.folder));
        let inside = inside.filter(|name| *name != MANIFEST);
        let help = match listed(inside.clone()) {
            none if none.is_empty() => "add it beside the manifest".to_owned(),
            names => format!("its templates are {names}"),
        };
        let fault = Diagnostic::error(format!("the target's folder has no template `{}`", name.escape_debug()));
        value.report(fault.at(value.place(), "").suggest(name, inside, help));
        return None;
    }
    Some(name.to_owned())
}

fn snippet(value: Value<'_>, templates: &TemplateFiles) -> Option<Snippet> {
    let fields = value.fields("a snippet", SNIPPET_KEYS)?;
    let label = fields.required("label").and_then(Value::line);
    let template = fields.required("template").and_then(|value| template(value, templates));
    let comment = fields.optional("comment").and_then(text);
    Some(Snippet { label: label?, template: template?, comment })
}

fn language(fields: &Fields<'_>) -> Language {
    Language {
        case: fields.optional("case").and_then(|value| one_of(value, &Case::ALL)),
        initialisms: words(fields, "initialisms"),
        keywords: words(fields, "keywords"),
        reserved: words(fields, "reserved"),
        types: pairs(fields, "types", text).into_iter().collect(),
        escapes: pairs(fields, "escapes", escape),
    }
}

fn escape(value: Value<'_>) -> Option<Escape> {
    let fields = value.fields("an escape", ESCAPE_KEYS)?;
    Some(Escape {
        is_one_line: fields.optional("one_line").and_then(Value::boolean).unwrap_or(false),
        replacements: pairs(&fields, "replace", text),
        before: fields.optional("before").and_then(text).unwrap_or_default(),
        after: fields.optional("after").and_then(text).unwrap_or_default(),
    })
}

fn variables(fields: &Fields<'_>) -> Vec<(String, Inline)> {
    pairs(fields, "with", inline)
}

fn inline(value: Value<'_>) -> Option<Inline> {
    if value.is_map() {
        return value.refuse("YAML takes this for a map", "put text that starts with `{{` in quotes");
    }
    Some(Inline { text: value.scalar()?.to_owned(), place: value.place() })
}

fn pattern(value: Value<'_>) -> Option<Regex> {
    match Regex::new(&format!("^(?:{})$", value.text()?)) {
        Ok(pattern) => Some(pattern),
        Err(error) => value.refuse(format!("this is not a regular expression: {error}"), "check its brackets"),
    }
}

/// Any text, even blank.
fn text(value: Value<'_>) -> Option<String> {
    value.as_text().or_else(|| value.scalar()).map(str::to_owned)
}

fn words(fields: &Fields<'_>, key: &str) -> Vec<String> {
    fields.optional(key).map(|list| list.each(|item| item.scalar().map(str::to_owned))).unwrap_or_default()
}

fn pairs<T>(fields: &Fields<'_>, key: &str, reader: fn(Value<'_>) -> Option<T>) -> Vec<(String, T)> {
    let pair = |key: Value<'_>, value: Value<'_>| Some((text(key)?, reader(value)?));
    fields.optional(key).map(|map| map.each_pair(pair)).unwrap_or_default()
}

fn one_of<T: Copy>(value: Value<'_>, choices: &[(&str, T)]) -> Option<T> {
    let names = Vec::from_iter(choices.iter().map(|(name, _)| *name));
    Some(choices[value.choice(&names)?].1)
}
