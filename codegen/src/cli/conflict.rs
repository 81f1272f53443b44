//! Text with git's conflict markers in it.

use crate::model::Version;

/// A text as each side of a merge would have it. What git merged by itself is in all of them.
pub(super) struct Conflict {
    pub ours: String,
    /// Only the `diff3` style of markers shows the common ancestor.
    pub base: Option<String>,
    pub theirs: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Merged,
    Ours,
    Base,
    Theirs,
}

impl Conflict {
    /// `None` if `text` has no conflict.
    pub fn in_text(text: &str) -> Option<Self> {
        let lines = sections(text);
        let has = |wanted| lines.iter().any(|(section, _)| *section == wanted);
        let side = |wanted| {
            let own = lines.iter().filter(|(section, _)| [Section::Merged, wanted].contains(section));
            own.filter_map(|(_, line)| *line).collect::<String>()
        };
        has(Section::Theirs).then(|| Self {
            ours: side(Section::Ours),
            base: has(Section::Base).then(|| side(Section::Base)),
            theirs: side(Section::Theirs),
        })
    }
}

/// The settings without their conflict, if the two sides differ in nothing but `version`. The higher one stays.
pub(super) fn with_higher_version(settings: &str) -> Option<String> {
    let Conflict { ours, theirs, .. } = Conflict::in_text(settings)?;
    let is_other_line = |line: &&str| !line.starts_with("version:");
    let version = |text: &str| {
        let value = text.lines().find_map(|line| line.strip_prefix("version:"))?;
        value.split_whitespace().next()?.trim_matches(['"', '\'']).parse::<Version>().ok()
    };
    let differ_in_no_more = ours.lines().filter(is_other_line).eq(theirs.lines().filter(is_other_line));
    let is_ours_higher = version(&ours)? >= version(&theirs)?;
    differ_in_no_more.then_some(if is_ours_higher { ours } else { theirs })
}

/// Each line with the section that it is in. A marker is `None`, in the section that it opens.
fn sections(text: &str) -> Vec<(Section, Option<&str>)> {
    let mut current = Section::Merged;
    let classify = |line| {
        let opened = match (current, str::get(line, ..7)) {
            (Section::Merged, Some("<<<<<<<")) => Section::Ours,
            (Section::Ours, Some("|||||||")) => Section::Base,
            (Section::Ours | Section::Base, Some("=======")) => Section::Theirs,
            (Section::Theirs, Some(">>>>>>>")) => Section::Merged,
            _ => return (current, Some(line)),
        };
        current = opened;
        (opened, None)
    };
    text.split_inclusive('\n').map(classify).collect()
}
