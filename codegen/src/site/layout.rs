//! Where the codes' pages go, so that each is at its `type` URL.

use percent_encoding::percent_decode_str;

use crate::diagnostic::Diagnostic;
use crate::model::Settings;

pub(crate) struct Layout {
    /// The folder that holds the codes' folders: empty, or ending in `/`.
    pub(super) codes_folder: String,
    /// The same as a link spells it.
    pub(super) codes_href: String,
}

impl Layout {
    /// For a site served at `base_path` of its host. The warning says that the `type` URLs are not below that.
    pub fn new(settings: &Settings, base_path: &str) -> (Self, Option<Diagnostic>) {
        let segments = |path: &str| path.split('/').filter(|name| !name.is_empty()).map(str::to_owned).collect();
        let [address, base]: [Vec<String>; 2] = [settings.type_base.as_str(), base_path].map(segments);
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
        (Self { codes_folder, codes_href }, warning)
    }
}
