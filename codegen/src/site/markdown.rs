//! Guidance as HTML. Whatever could run or load something stays text.

use std::sync::LazyLock;

use pulldown_cmark::{CowStr, Event, HeadingLevel, LinkType, Tag, TagEnd, html};
use regex::Regex;

static CODE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("[A-Z][A-Z0-9]*-[A-Z]+-[0-9]+").expect("the pattern is valid"));

/// A mention of a code becomes a link to the address that `page_of` gives for it.
pub(super) fn to_html(markdown: &str, page_of: impl Fn(&str) -> Option<String>) -> String {
    let mut events = Vec::new();
    // What closes each link or image that is open.
    let mut open_links = Vec::new();
    let mut in_code_block = false;

    for event in crate::emit::markdown::events(markdown) {
        match event {
            Event::Html(text) | Event::InlineHtml(text) => events.push(Event::Text(text)),
            Event::Start(Tag::HtmlBlock) => events.push(Event::Start(Tag::Paragraph)),
            Event::End(TagEnd::HtmlBlock) => events.push(Event::End(TagEnd::Paragraph)),

            // An image becomes a link to it, since a page loads nothing from another host.
            Event::Start(
                Tag::Link { link_type, dest_url, title, id } | Tag::Image { link_type, dest_url, title, id },
            ) => {
                if open_links.is_empty() && is_plain_address(&dest_url) {
                    events.push(Event::Start(Tag::Link { link_type, dest_url, title, id }));
                    open_links.push(Event::End(TagEnd::Link));
                } else {
                    let address =
                        if link_type == LinkType::Autolink { String::new() } else { format!(" ({dest_url})") };
                    open_links.push(Event::Text(address.into()));
                }
            }
            Event::End(TagEnd::Link | TagEnd::Image) => events.extend(open_links.pop()),

            Event::Start(Tag::Heading { level, id, classes, attrs }) => {
                events.push(Event::Start(Tag::Heading { level: below_the_page(level), id, classes, attrs }));
            }
            Event::End(TagEnd::Heading(level)) => events.push(Event::End(TagEnd::Heading(below_the_page(level)))),

            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
                in_code_block = !in_code_block;
                events.push(event);
            }
            Event::Code(ref code) if open_links.is_empty() => match page_of(code) {
                Some(page) => events.extend(link(page, event)),
                None => events.push(event),
            },
            Event::Text(text) if open_links.is_empty() && !in_code_block => {
                let mut done = 0;
                for (code, page) in CODE.find_iter(&text).filter_map(|code| Some((code, page_of(code.as_str())?))) {
                    events.push(owned_text(&text[done..code.start()]));
                    events.extend(link(page, owned_text(code.as_str())));
                    done = code.end();
                }
                events.push(owned_text(&text[done..]));
            }
            other => events.push(other),
        }
    }
    let mut output = String::with_capacity(markdown.len() + markdown.len() / 4);
    html::push_html(&mut output, events.into_iter());
    output
}

/// Relative, or with a scheme that only navigates.
fn is_plain_address(address: &str) -> bool {
    let before_path = address.split(['/', '?', '#']).next().unwrap_or_default();
    before_path
        .split_once(':')
        .is_none_or(|(scheme, _)| ["http", "https", "mailto"].iter().any(|plain| scheme.eq_ignore_ascii_case(plain)))
}

/// The page has the first two levels.
fn below_the_page(level: HeadingLevel) -> HeadingLevel {
    level.max(HeadingLevel::H3)
}

fn link(page: String, label: Event<'_>) -> [Event<'_>; 3] {
    let dest_url = page.into();
    let start = Tag::Link { link_type: LinkType::Inline, dest_url, title: "".into(), id: "".into() };
    [Event::Start(start), label, Event::End(TagEnd::Link)]
}

fn owned_text(text: &str) -> Event<'static> {
    Event::Text(CowStr::from(text.to_owned()))
}
