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
    /// The address of the site's root, if it is on the web.
    root_url: Option<String>,
}

impl Layout {
    /// For a site served at `base_path` of its host. The warning says that the `type` URLs are not below that.
    pub fn new(settings: &Settings, base_path: &str) -> (Self, Option<Diagnostic>) {
        if !is_web_address(&settings.type_base) {
            let folder = || FALLBACK_FOLDER.to_owned();
            return (Self { codes_folder: folder(), codes_href: folder(), root_url: None }, None);
        }
        let segments = |path: &str| path.split('/').filter(|name| !name.is_empty()).map(str::to_owned).collect();
        let type_folder = settings.type_base.split(['?', '#']).next().unwrap_or_default();
        let address: Vec<String> = segments(type_folder);
        let base: Vec<String> = segments(base_path);
        // The scheme and the host come first.
        let whole = address.get(2..).unwrap_or_default();
        let below_base = whole.strip_prefix(&base[..]);
        let warning = below_base.is_none().then(|| {
            Diagnostic::warning(format!("the `type` URLs will not lead to this site, since it is under `{base_path}`"))
                .at(settings.origin.key("type_base"), "")
                .help("serve the site at the host and path of `type_base`")
        });
        let codes_href: String = below_base.unwrap_or(whole).iter().map(|name| format!("{name}/")).collect();
        let codes_folder = percent_decode_str(&codes_href).decode_utf8_lossy().into_owned();
        let root_url = type_folder.strip_suffix(&codes_href).map(str::to_owned);
        (Self { codes_folder, codes_href, root_url }, warning)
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
