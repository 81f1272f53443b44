//! spec/hephgen.yaml: its defaults, and what must hold between its keys.

use std::path::Path;

use crate::diagnostic::Diagnostic;
use crate::model::formats::is_web_address;
use crate::model::settings::CRATE_NAME;
use crate::model::{Settings, Version};
use crate::yaml::{Fields, Value};

/// A setting with a fault takes its default or is left empty, so that the registries can still be checked.
pub(crate) fn read(root: Value<'_>, folder: &Path) -> Option<Settings> {
    let fields = root.fields("the settings", Settings::KEYS)?;
    let mut settings = Settings::from_keys(&fields, true);
    settings.targets = super::targets::turned_on(fields.optional("targets"), folder);
    settings.type_base = type_base(&settings, &fields).unwrap_or_default();
    if let Some(name) = rust_package(&settings, &fields) {
        settings.crate_name = name;
    }

    let default_crate = format!("{}-generated", settings.prefix.to_lowercase());
    for (setting, default) in [
        (&mut settings.name, settings.prefix.as_str()),
        (&mut settings.output, "generated"),
        (&mut settings.crate_name, &default_crate),
        (&mut settings.command, "hephgen"),
    ] {
        if setting.is_empty() {
            setting.push_str(default);
        }
    }

    // Files of an older version always load. Those of a newer one may mean something that this version cannot know.
    if let Some(newer) = settings.generator.filter(|recorded| *recorded > Version::of_generator()) {
        root.report(mismatch(newer).at(settings.origin.key("generator"), ""));
    }
    if settings.kit.is_some() && settings.body.is_custom {
        let fault = Diagnostic::error("`kit` cannot go with `body`: the kit sends only RFC 9457")
            .at(settings.origin.key("kit"), "")
            .at(settings.origin.key("body"), "");
        root.report(fault.help("remove `kit`, and every target still works; or remove `body` to send RFC 9457"));
    }
    Some(settings)
}

/// The fault to report in place of the drift that another version of the generator would show.
pub(crate) fn generator_mismatch(settings: &Settings) -> Option<Diagnostic> {
    let recorded = settings.generator.filter(|recorded| *recorded != Version::of_generator())?;
    Some(mismatch(recorded).at(settings.origin.key("generator"), ""))
}

fn mismatch(recorded: Version) -> Diagnostic {
    let running = Version::of_generator();
    Diagnostic::error(format!("this catalogue is generated with hephgen {recorded}, and this is hephgen {running}"))
        .help(format!("install hephgen {recorded}, or set `generator: {running}` and run `generate`"))
}

/// The type base, ending in what comes before a code.
fn type_base(settings: &Settings, fields: &Fields<'_>) -> Option<String> {
    let base = Some(settings.type_base.as_str()).filter(|base| !base.is_empty())?;
    let value = fields.optional("type_base")?;
    let has_query = base.contains(['?', '#']);
    let is_heph = fields.optional("code_pattern").or(fields.optional("body")).is_none();
    if has_query && is_heph || base.split('/').any(|segment| matches!(segment, "." | "..")) {
        return value.refuse(
            "`type_base` has a query, a fragment or a dot segment",
            "give the address of a folder, such as `https://acme.example/errors/`",
        );
    }
    Some(if is_web_address(base) && !has_query {
        format!("{}/", base.trim_end_matches('/'))
    } else if has_query || !base.ends_with(|c: char| c.is_ascii_alphanumeric()) {
        base.to_owned()
    } else {
        format!("{base}{}", if base.contains('/') { '/' } else { ':' })
    })
}

/// The generated crate's name, if `packages` gives it.
fn rust_package(settings: &Settings, fields: &Fields<'_>) -> Option<String> {
    let value = fields.optional("packages")?.get("rust").filter(|_| settings.packages.contains_key("rust"))?;
    let name = (CRATE_NAME.read)(value)?;
    if !settings.crate_name.is_empty() && settings.crate_name != name {
        return value.refuse("`crate` gives the generated crate another name", "keep one of them");
    }
    Some(name)
}
