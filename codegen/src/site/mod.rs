//! The static site: a page at every `type` URL, lists of the other registries, and search.

mod codes;
mod data;
mod events;
mod highlight;
mod layout;
mod markdown;
mod paths;
mod registries;

use std::sync::Arc;

pub(crate) use layout::Layout;
use minijinja::{Value, context};
use serde_json::json;

use crate::diagnostic::Failure;
use crate::emit::render::Engine;
use crate::emit::view::Subject;
use crate::emit::{File, Templates};
use crate::model::{Catalogue, CodeIndex};

/// The parts of the site, in the order of the top bar.
const SECTIONS: &[Section] = &[codes::SECTION, registries::CURRENCIES, registries::ATTRIBUTES, events::SECTION];

const ASSETS: [&str; 4] = ["assets/icon.svg", "assets/search.js", "assets/site.css", "assets/site.js"];
const SEARCH_INDEX: &str = "assets/search-index.js";
const DATA_FILE: &str = "catalogue.json";

/// The pages of one registry.
struct Section {
    name: &'static str,
    /// Its first page's folder from the site's root: empty, or ending in `/`.
    href: &'static str,
    is_present: fn(&Catalogue) -> bool,
    pages: fn(&Site<'_>) -> Result<Vec<File>, Failure>,
    search: fn(&Site<'_>) -> Vec<SearchEntry>,
}

/// Something that search can find.
struct SearchEntry {
    /// From the site's root.
    href: String,
    /// What a program calls it, such as a code.
    name: String,
    title: String,
    /// Up to three characters, such as a status.
    badge: String,
    summary: String,
    /// Searched, and not shown.
    more: String,
}

/// What every page is made with.
struct Site<'a> {
    catalogue: &'a Catalogue,
    templates: &'a Templates,
    engine: Engine,
    layout: &'a Layout,
    codes: CodeIndex<'a>,
    navigation: Value,
}

/// Every file of the site.
pub(crate) fn build(catalogue: &Catalogue, templates: &Templates, layout: &Layout) -> Result<Vec<File>, Failure> {
    let mut catalogue = catalogue.clone();
    // Numbers are looked up by size. Other codes stay in the order that their registry gives them.
    catalogue.errors.sort_by_key(|entry| entry.code.parse::<i64>().ok().filter(|_| entry.is_number));
    paths::move_aside(&mut catalogue, layout);
    let subject = Subject::new(Arc::new(catalogue));
    let catalogue = &*subject.catalogue;

    let sections: Vec<_> = SECTIONS.iter().filter(|section| (section.is_present)(catalogue)).collect();
    let navigation = sections.iter().map(|section| context! { name => section.name, href => section.href }).collect();
    let codes = CodeIndex::new(catalogue);
    let engine = Engine::new(&templates.built_in, &Arc::default(), &subject);
    let site = Site { catalogue, templates, engine, layout, codes, navigation };

    let (pages, data) = rayon::join(
        || sections.iter().map(|section| (section.pages)(&site)).collect::<Result<Vec<_>, _>>(),
        || {
            [
                search_index(sections.iter().flat_map(|section| (section.search)(&site))),
                data::file(catalogue, &site.codes),
            ]
        },
    );
    let mut files: Vec<_> = pages?.into_iter().flatten().chain(data).collect();
    for asset in ASSETS {
        files.push(File::new(asset, site.engine.render(&format!("site/{asset}"), ())?));
    }
    Ok(files)
}

impl Site<'_> {
    /// The index.html of `folder`. Templates extend site/base.html.jinja, and start each link with `root`.
    fn page(&self, section: &Section, folder: &str, template: &str, own: Value) -> Result<File, Failure> {
        self.file(section, format!("{folder}index.html"), template, own)
    }

    fn file(&self, section: &Section, path: String, template: &str, own: Value) -> Result<File, Failure> {
        let root = Value::from_safe_string(root_of(&path));
        let context = context! { root, section => section.name, sections => self.navigation.clone(), ..own };
        // The engine escapes `/` too, which HTML does not need and which hides URLs from a plain text search.
        let html = self.engine.render(template, context)?.replace("&#x2f;", "/");
        Ok(File::new(path, html))
    }

    /// A registry's Markdown as HTML, for the page or the folder at `path`.
    fn prose(&self, path: &str, text: &str) -> Value {
        Value::from_safe_string(markdown::to_html(markdown::linked(text, &self.codes, &self.to_codes(path))))
    }

    /// As [`Self::prose`], with an id on each heading. A page has only one such text.
    fn guidance(&self, path: &str, text: &str) -> Value {
        let mut events = markdown::linked(text, &self.codes, &self.to_codes(path));
        markdown::name_headings(&mut events);
        Value::from_safe_string(markdown::to_html(events))
    }

    fn to_codes(&self, path: &str) -> String {
        root_of(path) + &self.layout.codes_href
    }
}

/// The way up from a page, or from a folder whose path ends in `/`.
fn root_of(path: &str) -> String {
    "../".repeat(path.matches('/').count())
}

fn search_index(entries: impl Iterator<Item = SearchEntry>) -> File {
    let rows: Vec<_> = entries.map(|it| [it.href, it.name, it.title, it.badge, it.summary, it.more]).collect();
    File::new(SEARCH_INDEX, format!("window.searchIndex = {};\n", json!(rows)))
}
