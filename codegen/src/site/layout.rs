//! Where the codes' pages go, so that each is at its `type` URL.

use percent_encoding::percent_decode_str;

use crate::diagnostic::Diagnostic;
use crate::model::Settings;
use crate::model::formats::is_web_address;

/// Where the pages go when `type_base` is a URN, or anything else that is not a web address.
const FALLBACK_FOLDER: &str = "errors/";

pub(crate) struct Layout {
    /// The folder that holds the codes' folders: empty, or ending in `/`.
    pub(super) codes_folder: String,
    /// The same as a link spells it.
    pub(super) codes_href: String,
    /// The path of the site's root on its host. It starts and ends with `/`.
    pub(super) base_path: String,
    /// The address of the site's root, ending in `/`, if that is known.
    pub(super) root_url: Option<String>,
}

impl Layout {
    /// For a site served at `base_path` of the `type` URLs' host. The warning says that they are not below that.
    pub fn new(settings: &Settings, base_path: &str) -> (Self, Option<Diagnostic>) {
        let base = folder(base_path);
        let (origin, type_folder) = match split_address(&settings.type_base) {
            Some((origin, type_folder)) => (Some(origin), type_folder),
            None => (None, format!("{base}{FALLBACK_FOLDER}")),
        };
        let below_base = type_folder.strip_prefix(&base);
        let warning = below_base.is_none().then(|| {
            Diagnostic::warning(format!("the `type` URLs will not lead to this site, since it is under `{base_path}`"))
                .at(settings.origin.key("type_base"), "")
                .help("serve the site at the host and path of `type_base`")
        });
        let codes_href = below_base.unwrap_or(&type_folder[1..]).to_owned();
        let codes_folder = percent_decode_str(&codes_href).decode_utf8_lossy().into_owned();
        let root_url = origin.filter(|_| below_base.is_some()).map(|origin| format!("{origin}{base}"));
        (Self { codes_folder, codes_href, base_path: base, root_url }, warning)
    }

    /// For a site served at the web address `url`, wherever its `type` URLs lead.
    pub fn at_url(settings: &Settings, url: &str) -> Self {
        let (origin, base_path) = split_address(url).unwrap_or_default();
        let (layout, _) = Self::new(settings, &base_path);
        Self { root_url: Some(format!("{origin}{base_path}")), ..layout }
    }

    /// The file that a host would answer `url` with, if that is in this site and any file system can hold it.
    pub(super) fn file_at(&self, url: &str) -> Option<String> {
        let below_root = url.strip_prefix(self.root_url.as_ref()?).filter(|rest| !rest.contains(['?', '#']))?;
        let names = below_root.trim_end_matches('/').split('/').map(|name| percent_decode_str(name).decode_utf8().ok());
        let names = names.collect::<Option<Vec<_>>>()?;
        let is_portable = |name: &str| {
            (1..=255).contains(&name.len())
                && !name.starts_with('.')
                && !name.ends_with(['.', ' '])
                && !name.contains(|c: char| c.is_control() || "/\\:*?\"<>|".contains(c))
        };
        let path = names.iter().all(|name| is_portable(name)).then(|| names.join("/"))?;
        Some(if path.ends_with(".html") { path } else { path + "/index.html" })
    }
}

/// The scheme and host of a web address, and its path as a [`folder`].
fn split_address(address: &str) -> Option<(&str, String)> {
    let address = address.split(['?', '#']).next().filter(|_| is_web_address(address))?;
    let path_start = address.match_indices('/').nth(2).map_or(address.len(), |(at, _)| at);
    Some((&address[..path_start], folder(&address[path_start..])))
}

/// `path` with one `/` at each end.
fn folder(path: &str) -> String {
    path.split('/').filter(|name| !name.is_empty()).fold("/".to_owned(), |folder, name| folder + name + "/")
}
