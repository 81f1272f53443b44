//! `explain`.

use serde_json::json;

use super::Console;
use crate::Project;
use crate::diagnostic::{Diagnostic, Failure, Format, listed};
use crate::model::{Catalogue, CodeIndex, CodeScheme, ErrorEntry, Member, ValueType, status_name};

const MOST_SUGGESTIONS: usize = 4;
const MOST_SLIPS: usize = 2;

#[derive(clap::Args, Debug)]
pub struct Explain {
    /// A code or an alias, in any letter case and with or without its prefix; its generated name; or its `type`
    #[arg(allow_negative_numbers = true)]
    code: String,
}

impl Explain {
    pub(super) fn run(self, project: &Project, console: Console) -> Result<(), Failure> {
        let catalogue = project.load()?;
        let entry = find(&catalogue, self.code.trim())?;
        if console.format != Format::Json {
            return console.print(&describe(entry));
        }
        // The model keeps annotations out of whatever is published. Here the reader has the registry anyway.
        let mut shown = json!(entry);
        shown["annotations"] = json!(entry.annotations);
        shown["code"] = entry.code_json();
        console.print(&format!("{}\n", json!({"diagnostics": [], "entry": shown, "ok": true})))
    }
}

/// The most exact reading of `asked` that any entry has. It fails if several entries have that reading.
fn find<'a>(catalogue: &'a Catalogue, asked: &str) -> Result<&'a ErrorEntry, Diagnostic> {
    let index = CodeIndex::new(catalogue);
    let address = asked.trim_end_matches('/');
    let last_segment = address.rsplit('/').next().unwrap_or_default();
    if let Some(entry) = index.find(asked) {
        return Ok(entry);
    }
    let has_type = |entry: &ErrorEntry| {
        let mut types = entry.aliases.iter().map(|alias| &alias.type_url).chain([&entry.type_url]);
        types.any(|type_url| type_url.trim_end_matches('/') == address)
    };
    let wanted = bare(last_segment);
    let readings: [&dyn Fn(&ErrorEntry) -> bool; 6] = [
        &has_type,
        &|entry| [&entry.code, &entry.variant, &entry.constant].iter().any(|name| *name == last_segment),
        &|entry| codes_of(entry).any(|code| bare(code) == bare(asked) || bare(code) == wanted),
        // Without its prefix, a code means the catalogue's own before an included one.
        &|entry| bare(&entry.variant) == wanted,
        &|entry| bare(&without_prefix(catalogue, entry)) == wanted,
        &|entry| entry.replaces.iter().any(|code| bare(code) == wanted),
    ];
    for is_meant in readings {
        match Vec::from_iter(catalogue.all_errors().filter(|entry| is_meant(entry)))[..] {
            [] => {}
            [entry] => return Ok(entry),
            ref several => {
                let fault = Diagnostic::error(format!("`{}` could be several codes", asked.escape_debug()));
                return Err(fault.help(format!("name one of {}", listed(several.iter().map(|it| it.code.as_str())))));
            }
        }
    }
    Err(Diagnostic::error(format!("`{}` is not a registered code", last_segment.escape_debug()))
        .help(advice(catalogue, &wanted)))
}

/// The codes of that area or status, or else those that `wanted` may be a slip for.
fn advice(catalogue: &Catalogue, wanted: &str) -> String {
    let distance = |entry: &ErrorEntry| {
        let is_its_area = !wanted.is_empty() && wanted == bare(&entry.area);
        if is_its_area || entry.statuses.iter().any(|status| status.to_string() == wanted) {
            return Some(0);
        }
        let spellings = [bare(&entry.code), bare(&without_prefix(catalogue, entry))];
        let comparable = spellings.iter().filter(|code| code.len().abs_diff(wanted.len()) <= MOST_SLIPS);
        comparable.map(|code| strsim::osa_distance(code, wanted)).min().filter(|slips| *slips <= MOST_SLIPS)
    };
    let mut near: Vec<_> = catalogue.all_errors().filter_map(|entry| Some((distance(entry)?, &entry.code))).collect();
    near.sort();
    match listed(near.iter().take(MOST_SUGGESTIONS).map(|(_, code)| code.as_str())) {
        none if none.is_empty() => format!("`{} serve` lists and searches every code", catalogue.settings.command),
        codes => format!("did you mean {codes}?"),
    }
}

fn codes_of(entry: &ErrorEntry) -> impl Iterator<Item = &str> {
    entry.aliases.iter().map(|alias| alias.code.as_str()).chain([entry.code.as_str()])
}

/// The code as its own catalogue would name it, and so without that one's prefix.
fn without_prefix(catalogue: &Catalogue, entry: &ErrorEntry) -> String {
    let name = CodeScheme::of(&catalogue.settings).identifier(&entry.code).map(|name| bare(&name.variant));
    let name = name.unwrap_or_default();
    name.strip_prefix(&entry.catalogue).unwrap_or(&name).to_owned()
}

/// Without letter case or punctuation.
fn bare(text: &str) -> String {
    text.replace(|character: char| !character.is_alphanumeric(), "").to_uppercase()
}

fn describe(entry: &ErrorEntry) -> String {
    let joined = |items: Vec<String>| items.join(", ");
    let mut facts = vec![
        ("status", joined(entry.statuses.iter().map(|status| status_name(*status)).collect())),
        ("type", entry.type_url.clone()),
        ("name", entry.name.clone().unwrap_or_default()),
        ("aliases", joined(entry.aliases.iter().map(|alias| alias.code.clone()).collect())),
        ("replaces", entry.replaces.join(", ")),
        ("detail", entry.detail_hint.clone()),
        ("template", entry.detail_template.as_ref().map(|template| template.text.clone()).unwrap_or_default()),
        ("headers", entry.headers.join(", ")),
    ];
    facts.extend(entry.retryable.then(|| ("retry", "the same request may succeed later".to_owned())));
    facts.extend(entry.retired.map(|version| match &entry.replaced_by {
        Some(replacement) => ("retired", format!("in {version}; use {replacement}")),
        None => ("retired", format!("in {version}")),
    }));
    facts.extend(entry.members.iter().map(|member| ("member", describe_member(member))));
    facts.extend(entry.annotations.iter().map(|(key, value)| {
        ("note", format!("{key}: {}", value.as_str().map_or_else(|| value.to_string(), str::to_owned)))
    }));

    let line = |(name, value): &(&str, String)| format!("  {name:9}{}\n", value.replace('\n', "\n           "));
    let facts: String = facts.iter().filter(|(_, value)| !value.is_empty()).map(line).collect();
    let text = format!("{}: {}\n\n{facts}\n{}", entry.code, entry.title, entry.guidance);
    text.trim_end().replace(|character: char| character.is_control() && !matches!(character, '\n' | '\t'), "\u{fffd}")
        + "\n"
}

/// One line, and below it the member's values or its own members.
fn describe_member(member: &Member) -> String {
    let need = if member.required { "required" } else { "optional" };
    let below = match member.value_type.item() {
        ValueType::Choice(choice) => vec![format!("one of {}", listed(choice.texts()))],
        ValueType::Object(object) => object.members.iter().map(describe_member).collect(),
        _ => Vec::new(),
    };
    let below: String = below.iter().map(|text| format!("\n{text}").replace('\n', "\n  ")).collect();
    format!("{} ({}, {need}): {}{below}", member.name, member.value_type, member.description)
}
