//! The page of each error code, and the indexes of them.

use std::collections::{BTreeMap, HashMap};

use http::StatusCode;
use minijinja::{Value, context};
use rayon::prelude::*;

use super::{SearchEntry, Section, Site, highlight};
use crate::diagnostic::Failure;
use crate::emit::File;
use crate::emit::render::Snippets;
use crate::model::ErrorEntry;

pub(super) const SECTION: Section = Section { name: "Errors", href: "", is_present: |_| true, pages, search };

/// A page lists only so many of its neighbours, or the site would grow with the square of the catalogue.
const OF_AREA: usize = 15;
const OF_STATUS: usize = 5;
const AREAS: usize = 12;

/// Such as `404 Not Found`.
pub(crate) fn status_name(status: u16) -> String {
    let reason = StatusCode::from_u16(status).ok().and_then(|status| status.canonical_reason());
    reason.map_or_else(|| status.to_string(), |reason| format!("{status} {reason}"))
}

fn pages(site: &Site<'_>) -> Result<Vec<File>, Failure> {
    let codes = Codes::new(site);
    let (areas, statuses) = (codes.by_area(), codes.by_status());
    let mut replaced = HashMap::<_, Vec<_>>::new();
    for entry in &codes.entries {
        replaced.entry(entry.replaced_by.as_ref()).or_default().push(Value::from(entry.code.as_str()));
    }
    let area_keys: Vec<_> = areas.keys().copied().collect();
    let snippets = Snippets::new(site.templates, &site.engine.scope.subject)?;

    let code_page = |index: usize| {
        let entry = codes.entries[index];
        let folder = format!("{}{}/", site.layout.codes_folder, entry.code);
        let (area, status) = (&areas[&codes.area_of(index)], &statuses[&entry.status.unwrap_or_default()]);
        let same_status = around(&status.indexes, &index, OF_STATUS + 1).iter().filter(|other| **other != index);
        let nearby_areas = around(&area_keys, &codes.area_of(index), AREAS).iter().map(|key| areas[key].view.clone());
        let descriptions = entry.members.iter().map(|member| site.prose(&folder, &member.description));
        let context = context! {
            code => codes.views[index].clone(),
            included => index >= site.catalogue.errors.len(),
            guidance => site.prose(&folder, &entry.guidance),
            member_descriptions => descriptions.collect::<Value>(),
            area => area.view.clone(),
            status => status.view.clone(),
            nearby => codes.views_of(around(&area.indexes, &index, OF_AREA)),
            nearby_areas => nearby_areas.collect::<Value>(),
            same_status => codes.views_of(same_status),
            replaces => replaced.get(&Some(&entry.code)).cloned().unwrap_or_default(),
            snippets => snippets.of(index)?.iter().map(highlight::snippet).collect::<Value>(),
        };
        site.page(&SECTION, &folder, "site/code.html.jinja", context)
    };
    let (pages, indexes) = rayon::join(
        || (0..codes.entries.len()).into_par_iter().map(code_page).collect::<Vec<_>>(),
        || [list(site, "", &areas, false), list(site, "statuses/", &statuses, true)],
    );
    indexes.into_iter().chain(pages).collect()
}

/// The index by area, for another folder than the root.
pub(super) fn index(site: &Site<'_>, folder: &str) -> Result<File, Failure> {
    list(site, folder, &Codes::new(site).by_area(), false)
}

fn list<K>(site: &Site<'_>, folder: &str, groups: &BTreeMap<K, Group>, by_status: bool) -> Result<File, Failure> {
    let groups: Value = groups.values().map(|group| group.view.clone()).collect();
    let context = context! { groups, by_status, codes_at => site.layout.codes_href.as_str() };
    site.page(&SECTION, folder, "site/index.html.jinja", context)
}

fn search(site: &Site<'_>) -> Vec<SearchEntry> {
    let searchable = |entry: &ErrorEntry| {
        let members: Vec<_> = entry.members.iter().map(|member| member.name.as_str()).collect();
        SearchEntry {
            href: format!("{}{}/", site.layout.codes_href, entry.code),
            name: entry.code.clone(),
            title: entry.title.clone() + if entry.retired.is_some() { " (retired)" } else { "" },
            badge: entry.status.unwrap_or_default().to_string(),
            summary: entry.detail_hint.clone(),
            more: format!("{} {} {}", status_name(entry.status.unwrap_or_default()), members.join(" "), entry.guidance),
        }
    };
    // Of two equal matches the earlier wins, and that should be the live code.
    let (live, retired): (Vec<_>, Vec<_>) = site.catalogue.all_errors().partition(|entry| entry.retired.is_none());
    live.into_iter().chain(retired).map(searchable).collect()
}

/// Every code, and its view at the same index.
struct Codes<'a> {
    home_prefix: &'a str,
    entries: Vec<&'a ErrorEntry>,
    views: Vec<Value>,
}

impl<'a> Codes<'a> {
    fn new(site: &Site<'a>) -> Self {
        let catalogue = site.catalogue;
        let entries = Vec::from_iter(catalogue.all_errors());
        let views = (0..entries.len()).map(|index| site.engine.scope.error(index)).collect();
        Self { home_prefix: &catalogue.settings.prefix, entries, views }
    }

    /// The prefix is there only for another catalogue's areas, which so sort last.
    fn area_of(&self, index: usize) -> (Option<&'a str>, &'a str) {
        let entry = self.entries[index];
        (entry.code.split('-').next().filter(|prefix| *prefix != self.home_prefix), &entry.area)
    }

    fn by_area(&self) -> BTreeMap<(Option<&'a str>, &'a str), Group> {
        self.grouped(
            |index| self.area_of(index),
            |(prefix, area)| {
                let name = prefix.map_or_else(|| area.to_owned(), |prefix| format!("{prefix}-{area}"));
                (name.clone(), name)
            },
        )
    }

    fn by_status(&self) -> BTreeMap<u16, Group> {
        self.grouped(
            |index| self.entries[index].status.unwrap_or_default(),
            |status| (status_name(status), status.to_string()),
        )
    }

    /// `label` gives a group's name and its anchor.
    fn grouped<K: Copy + Ord>(
        &self,
        key: impl Fn(usize) -> K,
        label: impl Fn(K) -> (String, String),
    ) -> BTreeMap<K, Group> {
        let mut groups = BTreeMap::<K, Vec<usize>>::new();
        for index in 0..self.entries.len() {
            groups.entry(key(index)).or_default().push(index);
        }
        let group = |(key, indexes): (K, Vec<usize>)| {
            let (name, anchor) = label(key);
            (key, Group { view: context! { name, anchor, codes => self.views_of(&indexes) }, indexes })
        };
        groups.into_iter().map(group).collect()
    }

    fn views_of<'i>(&self, indexes: impl IntoIterator<Item = &'i usize>) -> Value {
        indexes.into_iter().map(|index| self.views[*index].clone()).collect()
    }
}

/// The codes of one area or status, in registry order.
struct Group {
    indexes: Vec<usize>,
    view: Value,
}

/// Up to `count` of the `sorted` items, with `item` as near their middle as it can be.
fn around<'a, T: Ord>(sorted: &'a [T], item: &T, count: usize) -> &'a [T] {
    let position = sorted.partition_point(|other| other < item);
    let start = position.saturating_sub(count / 2).min(sorted.len().saturating_sub(count));
    &sorted[start..sorted.len().min(start + count)]
}
