//! The page of each error code, and the indexes of them.

use std::collections::{BTreeMap, HashMap};

use minijinja::value::Serde;
use minijinja::{Value, context};
use rayon::prelude::*;

use super::paths::Paths;
use super::{SearchEntry, Section, Site, escaped, highlight};
use crate::diagnostic::Failure;
use crate::emit::File;
use crate::emit::example::Example;
use crate::emit::render::Snippets;
use crate::model::{ErrorEntry, HephCode, status_name};

pub(super) const SECTION: Section = Section { name: "Errors", href: "", is_present: |_| true, pages, search };

pub(super) const BY_STATUS: &str = "statuses/";

/// A page lists only so many of its neighbours, or the site would grow with the square of the catalogue.
const OF_AREA: usize = 15;
const OF_STATUS: usize = 5;
const AREAS: usize = 12;

fn pages(site: &Site<'_>) -> Result<Vec<File>, Failure> {
    let codes = Codes::new(site)?;
    let snippets = Snippets::new(site.templates, &site.engine.scope.subject)?;
    let page = |index: usize, path: String| codes.page(site, &snippets, index, path);
    let own_path = |page: &str| format!("{}{page}/index.html", site.layout.codes_folder);

    let own_pages = codes.entries.par_iter().enumerate().map(|(index, entry)| page(index, own_path(&entry.page)));
    let (own_pages, indexes) = rayon::join(
        || own_pages.collect::<Vec<_>>(),
        || [list(site, "", &codes.areas, false), list(site, BY_STATUS, &codes.statuses, true)],
    );
    let mut files = indexes.into_iter().chain(own_pages).collect::<Result<Vec<_>, _>>()?;
    let aliases =
        || codes.entries.iter().enumerate().flat_map(|(at, it)| it.aliases.iter().map(move |alias| (at, alias)));
    for (index, alias) in aliases() {
        files.push(codes.forwarding_page(site, index, &alias.code, own_path(&alias.page))?);
    }

    // A `type` of an entry's own, or one with a code that no folder can be named after, leads somewhere else.
    let mut paths = Paths::new(site, &files);
    let mut claim = |url: &str| site.layout.file_at(url).filter(|path| paths.claim(path));
    let elsewhere =
        codes.entries.iter().enumerate().filter_map(|(index, entry)| Some((index, claim(&entry.type_url)?)));
    let elsewhere: Vec<_> = Vec::from_iter(elsewhere).into_par_iter().map(|(index, path)| page(index, path)).collect();
    files.extend(elsewhere.into_iter().collect::<Result<Vec<_>, _>>()?);
    for (index, alias) in aliases() {
        if let Some(path) = claim(&alias.type_url) {
            files.push(codes.forwarding_page(site, index, &alias.code, path)?);
        }
    }

    // Whoever trims the code off a `type` URL should land on the index, unless another page lives there.
    if paths.claim(&format!("{}index.html", site.layout.codes_folder)) {
        files.push(list(site, &site.layout.codes_folder, &codes.areas, false)?);
    }
    Ok(files)
}

fn list<K>(site: &Site<'_>, folder: &str, groups: &BTreeMap<K, Group>, by_status: bool) -> Result<File, Failure> {
    let groups: Value = groups.values().map(|group| group.view.clone()).collect();
    let context = context! { groups, by_status, codes_at => site.layout.codes_href.as_str() };
    let canonical = if by_status { BY_STATUS } else { "" };
    site.file(&SECTION, format!("{folder}index.html"), canonical, "site/index.html.jinja", context)
}

/// The code's own page, from the site's root.
fn href(site: &Site<'_>, entry: &ErrorEntry) -> String {
    format!("{}{}/", site.layout.codes_href, entry.page)
}

fn search(site: &Site<'_>) -> Vec<SearchEntry> {
    let searchable = |entry: &ErrorEntry| {
        let statuses = entry.statuses.iter().map(|status| status_name(*status));
        let members = entry.members.iter().map(|member| member.name.clone());
        let aliases = entry.aliases.iter().map(|alias| alias.code.clone());
        let more = statuses.chain(members).chain(entry.headers.iter().cloned()).chain([entry.guidance.clone()]);
        SearchEntry {
            href: href(site, entry),
            name: entry.code.clone(),
            title: entry.title.clone(),
            badge: entry.status.map_or_else(|| "err".to_owned(), |status| status.to_string()),
            summary: if entry.detail_hint != entry.title { entry.detail_hint.clone() } else { String::new() },
            more: Vec::from_iter(more).join(" "),
            other_names: aliases.chain([entry.variant.clone()]).chain(entry.own_type.clone()).collect(),
            identifies_message: true,
            caution: entry.retired.map(|_| "Retired"),
        }
    };
    // Of two equal matches the earlier wins, and that should be the live code.
    let (live, retired): (Vec<_>, Vec<_>) = site.catalogue.all_errors().partition(|entry| entry.retired.is_none());
    live.into_iter().chain(retired).map(searchable).collect()
}

/// An area, in the order of the index: the catalogue's own first, and the codes that have none after those.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct AreaKey<'a> {
    included_from: Option<&'a str>,
    is_unnamed: bool,
    name: &'a str,
}

/// Stands for no status, and sorts after every real one.
const NO_STATUS: u16 = u16::MAX;

/// Every code, with its view and its area at the same index.
struct Codes<'a> {
    entries: Vec<&'a ErrorEntry>,
    views: Vec<Value>,
    /// The HTML that names it beside other pages.
    side_labels: Vec<Value>,
    area_of: Vec<AreaKey<'a>>,
    area_keys: Vec<AreaKey<'a>>,
    areas: BTreeMap<AreaKey<'a>, Group>,
    statuses: BTreeMap<u16, Group>,
    /// The retired codes that each code replaced.
    predecessors: HashMap<&'a str, Vec<usize>>,
}

/// The codes of one area or status, in registry order.
struct Group {
    indexes: Vec<usize>,
    view: Value,
}

impl<'a> Codes<'a> {
    fn new(site: &Site<'a>) -> Result<Self, Failure> {
        let entries = Vec::from_iter(site.catalogue.all_errors());
        let views = Vec::from_iter((0..entries.len()).map(|index| site.engine.scope.error(index)));
        let side_label = |view: &Value| {
            let label = site.render("site/side-label.html.jinja", context! { code => view.clone() })?;
            Ok(Value::from_safe_string(label))
        };
        let side_labels = views.par_iter().map(side_label).collect::<Result<_, Failure>>()?;
        let area_of = Vec::from_iter(entries.iter().map(|entry| AreaKey {
            included_from: Some(entry.catalogue.as_str()).filter(|prefix| *prefix != site.catalogue.settings.prefix),
            is_unnamed: entry.area.is_empty(),
            name: &entry.area,
        }));

        let mut by_area = BTreeMap::<_, Vec<_>>::new();
        let mut by_status = BTreeMap::<_, Vec<_>>::new();
        let mut predecessors = HashMap::<_, Vec<_>>::new();
        for (index, entry) in entries.iter().enumerate() {
            by_area.entry(area_of[index]).or_default().push(index);
            for status in entry.statuses.iter().copied().chain(entry.statuses.is_empty().then_some(NO_STATUS)) {
                by_status.entry(status).or_default().push(index);
            }
            if let Some(replacement) = &entry.replaced_by {
                predecessors.entry(replacement.as_str()).or_default().push(index);
            }
        }

        let group = |(name, anchor): (String, String), indexes: Vec<usize>| {
            let codes: Value = indexes.iter().map(|index| views[*index].clone()).collect();
            let longest_code = indexes.iter().map(|index| entries[*index].code.chars().count()).max();
            Group { view: context! { name, anchor, codes, longest_code }, indexes }
        };
        let area_keys = Vec::from_iter(by_area.keys().copied());
        let areas = by_area.into_iter().enumerate();
        let areas = areas.map(|(at, (key, indexes))| (key, group(area_label(key, at, &area_keys), indexes))).collect();
        let statuses = by_status.into_iter().map(|(status, indexes)| (status, group(status_label(status), indexes)));
        Ok(Self { statuses: statuses.collect(), entries, views, side_labels, area_of, area_keys, areas, predecessors })
    }

    fn page(&self, site: &Site<'_>, snippets: &Snippets<'_>, index: usize, path: String) -> Result<File, Failure> {
        let entry = self.entries[index];
        let area = &self.areas[&self.area_of[index]];
        let status = &self.statuses[&entry.status.unwrap_or(NO_STATUS)];
        let same_status = around(&status.indexes, &index, OF_STATUS + 1).iter();
        let nearby = around(&area.indexes, &index, OF_AREA);
        let nearby_areas = around(&self.area_keys, &self.area_of[index], AREAS);
        let predecessors = self.predecessors.get(entry.code.as_str()).map_or(&[][..], Vec::as_slice);
        let statuses = entry.statuses.iter().map(|status| self.statuses[status].view.clone());

        let members = self.views[index].get_attr("all_members").and_then(|members| members.try_iter());
        let descriptions = members.into_iter().flatten().filter_map(|member| member.get_attr("description").ok());
        let descriptions = descriptions.map(|text| site.prose(&path, text.as_str().unwrap_or_default()));
        let snippets = snippets.of(index)?;
        let response = Example::of(entry).response(&site.catalogue.settings.body);
        let context = context! {
            code => self.views[index].clone(),
            codes_at => escaped(&site.to_codes(&path)),
            included => index >= site.catalogue.errors.len(),
            has_releases => site.changelog.is_some(),
            since => Value::from(Serde(site.changelog.and_then(|changelog| changelog.since(&entry.code)))),
            guidance => site.guidance(&path, &entry.guidance),
            member_descriptions => descriptions.collect::<Value>(),
            area => area.view.clone(),
            status => status.view.clone(),
            all_statuses => statuses.collect::<Value>(),
            nearby => self.views_of(nearby),
            nearby_labels => nearby.iter().map(|index| self.side_labels[*index].clone()).collect::<Value>(),
            nearby_areas => nearby_areas.iter().map(|key| self.areas[key].view.clone()).collect::<Value>(),
            same_status => self.views_of(same_status.filter(|other| **other != index && entry.status.is_some())),
            predecessors => self.views_of(predecessors),
            replaces => predecessors.iter().map(|index| &self.entries[*index].code).collect::<Value>(),
            replacement => entry.replaced_by.as_deref().and_then(|code| site.codes.find(code)).map(|it| it.page.as_str()),
            response => highlight::response(&response),
            languages => snippets.iter().map(|it| Value::from([&it.target, &it.label].map(Value::clone))).collect::<Value>(),
            snippets => snippets.iter().map(highlight::snippet).collect::<Value>(),
        };
        site.file(&SECTION, path, &href(site, entry), "site/code.html.jinja", context)
    }

    /// The page of an alias, which leads on to that of the code at `index`.
    fn forwarding_page(&self, site: &Site<'_>, index: usize, alias: &str, path: String) -> Result<File, Failure> {
        let context = context! { alias, code => self.views[index].clone(), codes_at => site.to_codes(&path) };
        site.file(&SECTION, path, &href(site, self.entries[index]), "site/alias.html.jinja", context)
    }

    fn views_of<'i>(&self, indexes: impl IntoIterator<Item = &'i usize>) -> Value {
        indexes.into_iter().map(|index| self.views[*index].clone()).collect()
    }
}

/// The name and the anchor of the area at `position` of `all`.
fn area_label(key: AreaKey<'_>, position: usize, all: &[AreaKey<'_>]) -> (String, String) {
    let name = match (key.included_from, key.is_unnamed) {
        (Some(prefix), true) => prefix.to_owned(),
        (Some(prefix), false) => format!("{prefix}-{}", key.name),
        (None, true) => if position == 0 && all.len() == 1 { "All codes" } else { "Other codes" }.to_owned(),
        (None, false) => key.name.to_owned(),
    };
    // Any other name may be no valid id, or be one that the page already has.
    let anchor = if HephCode::is_area(key.name) { name.clone() } else { format!("area-{}", position + 1) };
    (name, anchor)
}

fn status_label(status: u16) -> (String, String) {
    if status == NO_STATUS {
        ("No fixed status".to_owned(), "none".to_owned())
    } else {
        (status_name(status), status.to_string())
    }
}

/// Up to `count` of the `sorted` items, with `item` as near their middle as it can be.
fn around<'a, T: Ord>(sorted: &'a [T], item: &T, count: usize) -> &'a [T] {
    let position = sorted.partition_point(|other| other < item);
    let start = position.saturating_sub(count / 2).min(sorted.len().saturating_sub(count));
    &sorted[start..sorted.len().min(start + count)]
}
