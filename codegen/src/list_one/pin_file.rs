//! Rewrites the pin and keeps its comments, in which teams note where an edition came from.

/// The pin that has `values`, in that order, and every comment of `old`. A key without a value is left out.
///
/// A comment stays above or beside its key, or where that key would be. Those that open the file stay at the top.
pub(super) fn with_values(old: &str, values: &[(&str, Option<String>)]) -> String {
    let mut text = String::new();
    let mut above = vec![String::new(); values.len()];
    let mut beside = vec![""; values.len()];
    let mut pending = String::new();
    let mut is_opening = true;
    for line in old.lines() {
        let (content, comment) = split_comment(line);
        let key = content.split(':').next().unwrap_or_default().trim_matches([' ', '"', '\'', '{']);
        match values.iter().position(|(name, _)| *name == key) {
            Some(index) => {
                let comments = std::mem::take(&mut pending);
                if std::mem::take(&mut is_opening) {
                    text = comments
                } else {
                    above[index] = comments
                }
                beside[index] = comment;
            }
            None if content.trim().is_empty() || !comment.is_empty() => pending += &format!("{}\n", comment.trim()),
            None => {}
        }
    }
    if is_opening {
        text = std::mem::take(&mut pending);
    }
    for (((key, value), above), beside) in values.iter().zip(above).zip(beside) {
        text += &above;
        match value {
            Some(value) => text += &format!("{key}: {value}{beside}\n"),
            None if beside.is_empty() => {}
            None => text += &format!("{}\n", beside.trim()),
        }
    }
    text + &pending
}

/// A line's YAML, and its comment with the spaces before that.
fn split_comment(line: &str) -> (&str, &str) {
    // A `#` within quotes is text, and cutting the line there leaves them open.
    let starts_comment = |at: &usize| {
        let before = &line[..*at];
        (before.is_empty() || before.ends_with([' ', '\t']))
            && serde_yaml::from_str::<serde::de::IgnoredAny>(before.trim_end_matches([' ', '\t', ',', '{', '}']))
                .is_ok()
    };
    let start = line.match_indices('#').map(|(at, _)| at).find(starts_comment).unwrap_or(line.len());
    line.split_at(line[..start].trim_end().len())
}
