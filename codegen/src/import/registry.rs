//! Appends entries to a registry file. The loader judges them, so that no rule is written here a second time.

use std::cell::Cell;
use std::path::Path;

use super::changes::Changes;
use super::draft::Draft;
use crate::diagnostic::{Diagnostic, Failure, Place, Source, shown};
use crate::yaml::Data;

/// A registry file that is a list, up to where new entries go.
pub(super) struct RegistryFile {
    pub path: String,
    text: String,
    /// How far in its dashes are.
    indent: usize,
}

impl RegistryFile {
    /// `registry` is `errors` or `attributes`, and `files` are those that it has. `chosen` is the user's choice.
    pub fn choose(
        changes: &Changes<'_>,
        registry: &str,
        files: &[String],
        chosen: Option<&str>,
    ) -> Result<Self, Failure> {
        let usual = format!("spec/{registry}.yaml");
        let help = format!("name a file with `--into`, such as `--into spec/{registry}/imported.yaml`");
        let path = match (chosen, files) {
            (Some(path), _) => path.trim_start_matches("./").to_owned(),
            (None, [only]) => only.clone(),
            (None, _) if files.is_empty() || files.contains(&usual) => usual,
            (None, _) => {
                return Err(Failure::Unusable(
                    Diagnostic::error(format!("the {registry} are in several files")).help(help),
                ));
            }
        };
        let text = changes.text(&path)?.unwrap_or_default();
        let is_content = |line: &&str| !matches!(line.trim_start().chars().next(), None | Some('#' | '%'));
        let mut content = text.lines().filter(is_content).filter(|line| line.trim_end() != "---");
        let first = content.next().unwrap_or("-");
        if first.trim() == "[]" {
            let text = text.lines().filter(|line| line.trim() != "[]").map(|line| format!("{line}\n")).collect();
            return Ok(Self { path, text, indent: 0 });
        }
        // In `{types: ..., errors: [...]}` the list can be continued only if it comes last.
        let list_start = match Data::parse(&Source::new(&path, &text)).ok().as_ref().and_then(|it| it.pairs().last()) {
            Some(last) if last.key == registry => text.lines().skip(last.key_data.place.line()).find(is_content),
            Some(_) => None,
            None => Some(first),
        };
        let Some(item) = list_start.filter(|line| line.trim_start().starts_with('-')) else {
            let fault = Diagnostic::error("`import` adds only to a file that ends in a list written with dashes");
            return Err(Failure::Unusable(fault.in_file(&changes.root().join(path)).help(help)));
        };
        let indent = item.len() - item.trim_start().len();
        let mut text = text.strip_suffix("\n...\n").unwrap_or(&text).to_owned();
        text += if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        Ok(Self { path, text, indent })
    }

    /// Adds the drafts that load and gives their number. The faults of the others are moved to their source.
    pub fn append(
        &self,
        changes: &mut Changes<'_>,
        drafts: &[Draft],
        refused: &mut Vec<Diagnostic>,
    ) -> Result<usize, Failure> {
        let mut drafts: Vec<_> = drafts.iter().map(|draft| (&draft.place, draft.to_yaml(self.indent))).collect();
        // Leaving one out can leave another's `replaced_by` naming nothing.
        while !drafts.is_empty() {
            let mut trial = changes.clone();
            trial.set(&self.path, drafts.iter().fold(self.text.clone(), |text, (_, yaml)| text + yaml));
            match trial.load() {
                Ok(catalogue) => {
                    let registries = catalogue.settings.registries;
                    if !registries.errors.contains(&self.path) && !registries.attributes.contains(&self.path) {
                        let fault = Diagnostic::error(format!("the catalogue would not read {}", self.path));
                        return Err(Failure::Unusable(
                            fault.help("name a file that `registries` in the settings covers"),
                        ));
                    }
                    *changes = trial;
                    break;
                }
                Err(Failure::Invalid(faults)) => refused.extend(self.leave_out(changes.root(), &mut drafts, faults)?),
                Err(unusable) => return Err(unusable),
            }
        }
        Ok(drafts.len())
    }

    /// A fault that is in no draft is the whole catalogue's, and stops the import.
    fn leave_out(
        &self,
        root: &Path,
        drafts: &mut Vec<(&Place, String)>,
        faults: Vec<Diagnostic>,
    ) -> Result<Vec<Diagnostic>, Failure> {
        let path = shown(&root.join(&self.path));
        let mut line = self.text.lines().count();
        let lines_before = drafts.iter().map(|(_, yaml)| {
            let before = line;
            line += yaml.lines().count();
            before
        });
        let lines_before: Vec<_> = lines_before.collect();
        let draft_at = |place: &Place| {
            lines_before
                .partition_point(|before| *before < place.line())
                .checked_sub(1)
                .filter(|_| place.path() == path)
        };

        let mut is_left_out = vec![false; drafts.len()];
        let mut moved = Vec::new();
        let mut general = Vec::new();
        for fault in faults {
            // Of two that clash, the earlier stays.
            let guilty = Cell::new(None);
            let in_source = fault.clone().moved(|place| {
                guilty.set(guilty.get().max(draft_at(place)));
                Some(draft_at(place).map_or(place, |index| drafts[index].0).clone())
            });
            match guilty.get() {
                Some(index) => {
                    is_left_out[index] = true;
                    moved.push(in_source);
                }
                None => general.push(fault),
            }
        }
        Failure::unless_empty(general)?;
        let mut is_left_out = is_left_out.into_iter();
        drafts.retain(|_| is_left_out.next() == Some(false));
        Ok(moved)
    }
}
