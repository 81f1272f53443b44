//! Guidance as HTML. Whatever could run or load something stays text.

use std::collections::{HashMap, HashSet};

use pulldown_cmark::{CowStr, Event, HeadingLevel, LinkType, Tag, TagEnd, html};

use crate::model::{CodeIndex, ErrorEntry};

/// The ids that a code's page has of its own.
const PAGE_IDS: [&str; 8] = ["facts", "guidance", "main", "members", "query", "related", "results", "tally"];

/// The events to show. A mention of a code becomes a link to its page, which is under `to_codes`.
pub(super) fn linked<'a>(markdown: &'a str, codes: &CodeIndex<'_>, to_codes: &str) -> Vec<Event<'a>> {
    let page_of = |entry: &ErrorEntry| format!("{to_codes}{}/", entry.page);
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
            Event::Code(ref code) if open_links.is_empty() => match codes.find(code).map(page_of) {
                Some(page) => events.extend(link(page, event)),
                None => events.push(event),
            },
            Event::Text(text) if open_links.is_empty() && !in_code_block => {
                let mut done = 0;
                for (mention, entry) in codes.mentions(&text) {
                    events.push(owned_text(&text[done..mention.start]));
                    done = mention.end;
                    events.extend(link(page_of(entry), owned_text(&text[mention])));
                }
                events.push(owned_text(&text[done..]));
            }
            other => events.push(other),
        }
    }
    events
}

pub(super) fn to_html(events: Vec<Event<'_>>) -> String {
    let mut output = String::new();
    html::push_html(&mut output, events.into_iter());
    output
}

/// Gives each heading the id that GitHub would. Where the page has that id already, links to the heading follow it.
pub(super) fn name_headings(events: &mut [Event<'_>]) {
    let mut written = HashSet::new();
    let mut moved = HashMap::new();
    for start in 0..events.len() {
        let (Event::Start(Tag::Heading { id, .. }), rest) = events[start..].split_first_mut().expect("it is in range")
        else {
            continue;
        };
        let slug = slug(rest);
        let numbered = (1..).map(|number| format!("{slug}-{number}"));
        let name =
            std::iter::once(slug.clone()).chain(numbered).find(|name| written.insert(name.clone())).unwrap_or_default();
        let is_taken = name.is_empty() || PAGE_IDS.contains(&name.as_str());
        let own = if is_taken { format!("guidance.{name}") } else { name.clone() };
        moved.insert(format!("#{name}"), format!("#{own}"));
        *id = Some(own.into());
    }
    for event in events {
        if let Event::Start(Tag::Link { dest_url, .. }) = event
            && let Some(anchor) = moved.get(&dest_url.to_lowercase())
        {
            *dest_url = anchor.clone().into();
        }
    }
}

/// From the events that follow a heading's start.
fn slug(events: &[Event<'_>]) -> String {
    let inside = events.iter().take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
    let texts =
        inside.filter_map(|event| if let Event::Text(text) | Event::Code(text) = event { Some(&**text) } else { None });
    let text = String::from_iter(texts).to_lowercase().replace(' ', "-");
    text.replace(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_'), "")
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
