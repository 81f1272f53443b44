//! `explain`.

use serde_json::json;

use super::Console;
use crate::Project;
use crate::diagnostic::{Diagnostic, Failure, Format, listed};
use crate::model::{Catalogue, ErrorEntry};
use crate::site::status_name;

#[derive(clap::Args, Debug)]
pub struct Explain {
    /// A code in any letter case, with or without its prefix, or its `type` URL
    code: String,
}

impl Explain {
    pub(super) fn run(self, project: &Project, console: Console) -> Result<(), Failure> {
        let catalogue = project.load()?;
        let entry = find(&catalogue, self.code.trim().trim_end_matches('/').rsplit('/').next().unwrap_or_default())?;
        match console.format {
            Format::Json => console.print(&format!("{}\n", json!({"diagnostics": [], "entry": entry, "ok": true}))),
            Format::Human | Format::Github => console.print(&describe(entry)),
        }
    }
}

/// Without its prefix, a code means the catalogue's own before an included one.
fn find<'a>(catalogue: &'a Catalogue, asked: &str) -> Result<&'a ErrorEntry, Diagnostic> {
    const MOST_SUGGESTIONS: usize = 4;
    const MOST_SLIPS: usize = 2;
    let bare = |code: &str| code.replace(['-', '_'], "").to_uppercase();
    let wanted = bare(asked);
    let spellings =
        |entry: &ErrorEntry| [entry.code.as_str(), entry.code.split_once('-').map_or("", |(_, rest)| rest)].map(bare);
    let exact = |form: usize| catalogue.all_errors().find(|entry| spellings(entry)[form] == wanted);
    if let Some(entry) = exact(0).or_else(|| exact(1)) {
        return Ok(entry);
    }

    let distance = |entry: &ErrorEntry| {
        if wanted == entry.area || entry.statuses.iter().any(|status| wanted == status.to_string()) {
            return Some(0);
        }
        let comparable = spellings(entry).into_iter().filter(|code| code.len().abs_diff(wanted.len()) <= MOST_SLIPS);
        comparable.map(|code| strsim::osa_distance(&code, &wanted)).min().filter(|slips| *slips <= MOST_SLIPS)
    };
    let mut near: Vec<_> = catalogue.all_errors().filter_map(|entry| Some((distance(entry)?, &entry.code))).collect();
    near.sort();
    let help = match listed(near.iter().take(MOST_SUGGESTIONS).map(|(_, code)| code.as_str())) {
        none if none.is_empty() => format!("`{} serve` lists and searches every code", catalogue.settings.command),
        codes => format!("did you mean {codes}?"),
    };
    Err(Diagnostic::error(format!("`{}` is not a registered code", asked.escape_debug())).help(help))
}

fn describe(entry: &ErrorEntry) -> String {
    let mut facts = vec![
        ("status", entry.status.map(status_name).unwrap_or_default()),
        ("type", entry.type_url.clone()),
        ("detail", entry.detail_hint.clone()),
    ];
    facts.extend(entry.retryable.then(|| ("retry", "the same request may succeed later".to_owned())));
    facts.extend(entry.retired.map(|version| match &entry.replaced_by {
        Some(replacement) => ("retired", format!("in {version}; use {replacement}")),
        None => ("retired", format!("in {version}")),
    }));
    facts.extend(entry.members.iter().map(|member| {
        let need = if member.required { "required" } else { "optional" };
        ("member", format!("{} ({}, {need}): {}", member.name, member.value_type, member.description))
    }));
    let line = |(name, value): &(&str, String)| format!("  {name:9}{}\n", value.replace('\n', "\n           "));
    let facts: String = facts.iter().map(line).collect();
    let text = format!("{}: {}\n\n{facts}\n{}\n", entry.code, entry.title, entry.guidance.trim_end());
    text.replace(|character: char| character.is_control() && !matches!(character, '\n' | '\t'), "\u{fffd}")
}
