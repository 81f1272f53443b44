//! The static site: a page at every `type` URL, lists of the other registries, and search.

mod changelog;
mod codes;
mod data;
mod events;
mod highlight;
mod layout;
mod markdown;
mod paths;
mod registries;
mod search;
mod sitemap;

use std::sync::Arc;

pub(crate) use layout::Layout;
use minijinja::{HtmlEscape, Value, context};
use search::SearchEntry;

use crate::diagnostic::Failure;
use crate::emit::render::Engine;
use crate::emit::view::Subject;
use crate::emit::{File, Templates};
use crate::model::{Catalogue, CodeIndex};
use crate::permanence::Changelog;

/// The parts of the site, in the order of the top bar.
const SECTIONS: &[Section] =
    &[codes::SECTION, registries::CURRENCIES, registries::ATTRIBUTES, events::SECTION, changelog::SECTION];

const ASSETS: &[&str] = &[
    "assets/icon.svg",
    "assets/not-found.js",
    "assets/search.js",
    "assets/search-match.js",
    "assets/search-names.js",
    "assets/search-words.js",
    "assets/site.css",
    "assets/site.js",
];
pub(crate) const NOT_FOUND_PAGE: &str = "404.html";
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

/// What every page is made with.
struct Site<'a> {
    catalogue: &'a Catalogue,
    /// `None` if nothing was released.
    changelog: Option<&'a Changelog>,
    templates: &'a Templates,
    engine: Engine,
    layout: &'a Layout,
    codes: CodeIndex<'a>,
    navigation: Value,
}

/// Every file of the site.
pub(crate) fn build(
    catalogue: &Catalogue,
    changelog: Option<&Changelog>,
    templates: &Templates,
    layout: &Layout,
) -> Result<Vec<File>, Failure> {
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
    let site = Site { catalogue, changelog, templates, engine, layout, codes, navigation };

    let (pages, data) = rayon::join(
        || sections.iter().map(|section| (section.pages)(&site)).collect::<Result<Vec<_>, _>>(),
        || {
            let entries = Vec::from_iter(sections.iter().flat_map(|section| (section.search)(&site)));
            let lists = sections.iter().map(|section| section.href).chain([codes::BY_STATUS]);
            let own_pages = entries.iter().map(|entry| entry.href.as_str()).filter(|href| !href.contains('#'));
            let pages = Vec::from_iter(lists.chain(own_pages).map(str::to_owned));
            let mut files = layout.root_url.as_ref().map(|url| sitemap::files(url, &pages)).unwrap_or_default();
            files.extend([search::index(entries.into_iter()), data::file(catalogue, &site.codes)]);
            files
        },
    );
    let mut files: Vec<_> = pages?.into_iter().flatten().chain(data).collect();
    files.push(site.not_found_page()?);
    for &asset in ASSETS {
        files.push(File::new(asset, site.engine.render(&format!("site/{asset}"), ())?));
    }
    Ok(files)
}

impl Site<'_> {
    /// The index.html of `folder`. Templates extend site/base.html.jinja, and start each link with `root`.
    fn page(&self, section: &Section, folder: &str, template: &str, own: Value) -> Result<File, Failure> {
        self.file(section, format!("{folder}index.html"), folder, template, own)
    }

    /// A page at `path`. Search engines should know it as `canonical`, which is from the site's root.
    fn file(
        &self,
        section: &Section,
        path: String,
        canonical: &str,
        template: &str,
        own: Value,
    ) -> Result<File, Failure> {
        let root = root_of(&path);
        let base_path = &self.layout.base_path;
        let context = context! {
            canonical => format!("{}{canonical}", self.layout.root_url.as_ref().unwrap_or(&root)),
            own_address => (base_path != "/").then(|| format!("{base_path}{}", path.trim_end_matches("index.html"))),
            root => Value::from_safe_string(root),
            section => section.name,
            sections => self.navigation.clone(),
            ..own
        };
        Ok(File::new(path, self.render(template, context)?))
    }

    /// A host sends this page for any address, so its links cannot be relative.
    fn not_found_page(&self) -> Result<File, Failure> {
        let context = context! {
            canonical => (),
            own_address => (),
            root => self.layout.base_path.as_str(),
            section => (),
            sections => self.navigation.clone(),
        };
        Ok(File::new(NOT_FOUND_PAGE, self.render("site/404.html.jinja", context)?))
    }

    fn render(&self, template: &str, context: Value) -> Result<String, Failure> {
        // The engine escapes `/` too, which HTML does not need and which hides URLs from a plain text search.
        Ok(self.engine.render(template, context)?.replace("&#x2f;", "/"))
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

/// For a path that a page repeats, which is cheaper to escape once.
fn escaped(path: &str) -> Value {
    Value::from_safe_string(HtmlEscape(path).to_string().replace("&#x2f;", "/"))
}

/// The way up from a page, or from a folder whose path ends in `/`.
fn root_of(path: &str) -> String {
    "../".repeat(path.matches('/').count())
}
