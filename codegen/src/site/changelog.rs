//! What each release changed, as a page and as an Atom feed (RFC 4287).

use minijinja::{Value, context};

use super::{Section, Site, markdown};
use crate::diagnostic::Failure;
use crate::emit::File;
use crate::permanence::Release;

pub(super) const SECTION: Section =
    Section { name: "Changelog", href: "changelog/", is_present: |_| true, pages, search: |_| Vec::new() };

pub(super) const FEED: &str = "changelog/feed.xml";

fn pages(site: &Site<'_>) -> Result<Vec<File>, Failure> {
    let on_page = releases(site, &site.to_codes(SECTION.href));
    let page = site.page(&SECTION, SECTION.href, "site/changelog.html.jinja", context! { releases => on_page })?;

    // A feed is read somewhere else, so its links are whole addresses wherever those are known.
    let root = site.layout.root_url.as_deref().unwrap_or("../");
    let in_feed = releases(site, &format!("{root}{}", site.layout.codes_href));
    let feed = site.render("site/feed.xml.jinja", context! { root, releases => in_feed })?;
    Ok(vec![page, File::new(FEED, feed)])
}

/// The newest first. Codes link to their pages under `to_codes`.
fn releases(site: &Site<'_>, to_codes: &str) -> Value {
    let view = |release: &Release| {
        let changes = release.changes.iter().map(|change| {
            let sentence = format!("{}.", capitalised(&change.markdown));
            let html = markdown::to_html(markdown::linked(&sentence, &site.codes, to_codes));
            context! { html => Value::from_safe_string(html), breaking => change.breaking, waived => change.waived.as_deref() }
        });
        context! {
            version => release.version.to_string(),
            time => release.time.as_deref(),
            date => release.date(),
            note => release.note.as_deref(),
            changes => changes.collect::<Value>(),
        }
    };
    site.changelog.iter().flat_map(|changelog| &changelog.releases).map(view).collect()
}

fn capitalised(sentence: &str) -> String {
    let mut characters = sentence.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}
