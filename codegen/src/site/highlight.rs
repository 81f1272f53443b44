//! Source text as HTML, with its comments, literals and keywords marked. What those are comes from a target's manifest.

use minijinja::{HtmlEscape, Value, context};

use crate::emit::view::SnippetView;

/// What site/snippets.html.jinja shows of a snippet.
pub(super) fn snippet(snippet: &SnippetView) -> Value {
    let text = snippet.text.as_str().unwrap_or_default();
    let html = Value::from_safe_string(to_html(text, snippet.comment.as_deref(), &snippet.language.keywords));
    context! { target => &snippet.target, html }
}

/// An example response: a status line, headers, and after a blank line the JSON.
pub(super) fn response(text: &str) -> Value {
    let (head, body) = text.split_once("\n\n").unwrap_or_default();
    let line = |line: &str| match (line.strip_prefix("HTTP/1.1 "), line.split_once(':')) {
        (Some(status), _) => format!("HTTP/1.1 <em>{}</em>\n", HtmlEscape(status)),
        (None, header) => {
            let (name, value) = header.unwrap_or_default();
            format!("<b>{}</b>:{}\n", HtmlEscape(name), HtmlEscape(value))
        }
    };
    Value::from_safe_string(format!("{}\n{}", String::from_iter(head.lines().map(line)), to_html(body, None, &[])))
}

fn to_html(text: &str, comment: Option<&str>, keywords: &[String]) -> String {
    let mut html = String::with_capacity(text.len() * 2);
    let mut rest = text;
    while !rest.is_empty() {
        let (length, tag) = token(rest, comment, keywords);
        let (token, after) = rest.split_at(length);
        html.extend(tag.into_iter().flat_map(|tag| ["<", tag, ">"]));
        if token.contains(['<', '>', '&']) {
            html.push_str(&HtmlEscape(token).to_string());
        } else {
            html.push_str(token);
        }
        html.extend(tag.into_iter().flat_map(|tag| ["</", tag, ">"]));
        rest = after;
    }
    html
}

/// The length of the token that starts `text`, and the element that the style sheet colours it by.
fn token(text: &str, comment: Option<&str>, keywords: &[String]) -> (usize, Option<&'static str>) {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let run = |is_part: &dyn Fn(char) -> bool| text.find(|c| !is_part(c)).unwrap_or(text.len());
    let first = text.chars().next().unwrap_or_default();
    if comment.is_some_and(|start| text.starts_with(start)) && first != '\n' {
        (run(&|c| c != '\n'), Some("span"))
    } else if first == '"' {
        let length = string_length(text);
        (length, Some(if text[length..].starts_with(':') { "b" } else { "i" }))
    } else if first.is_ascii_digit() {
        (run(&|c| is_word(c) || c == '.'), Some("i"))
    } else if is_word(first) {
        let word = &text[..run(&is_word)];
        (word.len(), keywords.iter().any(|keyword| keyword == word).then_some("b"))
    } else {
        (first.len_utf8(), None)
    }
}

fn string_length(text: &str) -> usize {
    let mut is_escaped = false;
    let end = text.char_indices().skip(1).find(|(_, character)| {
        let is_end = *character == '"' && !is_escaped;
        is_escaped = *character == '\\' && !is_escaped;
        is_end
    });
    end.map_or(text.len(), |(at, _)| at + 1)
}
