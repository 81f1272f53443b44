//! Keeps the codes' pages off each other and off the rest of the site, also where file names ignore case.

use std::collections::HashSet;

use super::{DATA_FILE, Layout, NOT_FOUND_PAGE, SECTIONS, Site, changelog, codes, search, sitemap};
use crate::emit::File;
use crate::model::Catalogue;

/// The files and folders that the site has beside the codes' pages, in lower case.
fn fixed_paths(catalogue: &Catalogue) -> Vec<String> {
    let sections = SECTIONS.iter().filter(|section| (section.is_present)(catalogue)).map(|section| section.href);
    let events = catalogue.events.names().map(|name| format!("events/{name}/"));
    let pages = sections.chain([codes::BY_STATUS]).map(str::to_owned).chain(events).map(|folder| folder + "index.html");
    let assets =
        super::ASSETS.iter().copied().chain([search::INDEX, sitemap::PATH, changelog::FEED, NOT_FOUND_PAGE, DATA_FILE]);
    pages.chain(assets.map(str::to_owned)).collect()
}

/// Renames the pages that would take the place of another part of the site, as that of a code `assets` might.
pub(super) fn move_aside(catalogue: &mut Catalogue, layout: &Layout) {
    let fixed = fixed_paths(catalogue);
    let codes_folder = layout.codes_folder.to_lowercase();
    let fixed: HashSet<_> =
        fixed.iter().filter_map(|path| path.strip_prefix(&codes_folder)?.split('/').next()).collect();
    let entries = catalogue.errors.iter_mut().chain(&mut catalogue.included);
    let pages =
        entries.flat_map(|entry| entry.aliases.iter_mut().map(|alias| &mut alias.page).chain([&mut entry.page]));
    for page in pages.filter(|page| fixed.contains(page.to_lowercase().as_str())) {
        // No page's own name has a `~`.
        page.push('~');
    }
}

/// What is taken so far, in lower case.
#[derive(Default)]
pub(super) struct Paths {
    files: HashSet<String>,
    folders: HashSet<String>,
}

impl Paths {
    pub fn new(site: &Site<'_>, files: &[File]) -> Self {
        let mut paths = Self::default();
        for path in fixed_paths(site.catalogue).iter().chain(files.iter().map(|file| &file.path)) {
            paths.claim(path);
        }
        paths
    }

    /// Whether a file can still go at `path`. If so, it is now taken.
    pub fn claim(&mut self, path: &str) -> bool {
        let path = path.to_lowercase();
        let folders = || path.match_indices('/').map(|(end, _)| &path[..end]);
        if self.files.contains(&path) || self.folders.contains(&path) || folders().any(|it| self.files.contains(it)) {
            return false;
        }
        self.folders.extend(folders().map(str::to_owned));
        self.files.insert(path)
    }
}
