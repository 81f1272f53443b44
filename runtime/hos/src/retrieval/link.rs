//! The `Link` header (RFC 8288, section 3).

use http::HeaderMap;
use http::header::LINK;

/// The target of the first link whose relation is `next`.
pub(crate) fn next_link(headers: &HeaderMap) -> Option<&str> {
    let lines = headers.get_all(LINK).iter().filter_map(|line| str::from_utf8(line.as_bytes()).ok());
    lines.flat_map(|line| split_at_top_level(line, ',')).find_map(|link| {
        let mut parts = split_at_top_level(link, ';');
        let target = parts.next()?.strip_prefix('<')?.strip_suffix('>')?;
        let mut parameters = parts.filter_map(|parameter| parameter.split_once('='));
        let (_, relations) = parameters.find(|(name, _)| name.trim().eq_ignore_ascii_case("rel"))?;
        let mut relations = relations.trim().trim_matches('"').split_whitespace();
        relations.any(|relation| relation.eq_ignore_ascii_case("next")).then_some(target)
    })
}

/// Splits at each `separator` that is neither in a quoted string nor between angle brackets.
fn split_at_top_level(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut closer = None;
    let mut is_escaped = false;
    let is_separator = move |character| {
        match (closer, character) {
            _ if is_escaped => is_escaped = false,
            (Some('"'), '\\') => is_escaped = true,
            (Some(expected), _) if character == expected => closer = None,
            (None, '"') => closer = Some('"'),
            (None, '<') => closer = Some('>'),
            (None, _) => return character == separator,
            (Some(_), _) => {}
        }
        false
    };
    text.split(is_separator).map(str::trim)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_next_link_is_found_among_others() {
        for (lines, expected) in [
            (&[r#"</a?x=1,2;3>; rel="next""#][..], Some("/a?x=1,2;3")),
            (&["</a>; rel=prev, </b>;REL = Next"], Some("/b")),
            (&["</a>; rel=self", r#"</b>; rel="last next""#], Some("/b")),
            (&[r#"</a>; title="\", </evil>; rel=next"; rel=prev"#], None),
            (&["</a>; rel=prev; rel=next", "</b>; rel=next-archive", "/c; rel=next"], None),
        ] {
            let headers = HeaderMap::from_iter(lines.iter().map(|line| (LINK, line.parse().unwrap())));
            assert_eq!(next_link(&headers), expected, "{lines:?}");
        }
    }
}
