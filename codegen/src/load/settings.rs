//! spec/hephgen.yaml.

use std::path::Path;

use super::include::Request;
use super::{is_run, keys, url, version};
use crate::diagnostic::Diagnostic;
use crate::model::{Registries, Runtime, Settings, Version, Waiver};
use crate::yaml::{Fields, Value};

/// A setting with a fault takes its default or is left empty, so that the registries can still be checked.
pub(crate) fn read(root: Value<'_>, folder: &Path) -> Option<(Settings, Vec<Request>)> {
    let fields = root.fields("the settings", keys::SETTINGS)?;
    let text = |key, reader: fn(Value<'_>) -> Option<&str>| fields.optional(key).and_then(reader).map(str::to_owned);
    let prefix = fields.required("prefix").and_then(prefix).unwrap_or_default();
    let settings = Settings {
        generator: fields.optional("generator").and_then(generator),
        name: fields.optional("name").and_then(Value::line).unwrap_or_else(|| prefix.to_owned()),
        prefix: prefix.to_owned(),
        type_base: fields.required("type_base").and_then(type_base).unwrap_or_default(),
        version: fields.required("version").and_then(version).unwrap_or_default(),
        registries: registries(&fields, folder),
        output: text("output", path).unwrap_or_else(|| "generated".to_owned()),
        targets: super::targets::turned_on(fields.optional("targets"), folder),
        crate_name: text("crate", crate_name).unwrap_or_else(|| format!("{}-generated", prefix.to_lowercase())),
        kit: fields.optional("kit").and_then(kit),
        serde: fields.optional("serde").and_then(Value::boolean).unwrap_or(false),
        templates: text("templates", path),
        command: text("command", command).unwrap_or_else(|| "hephgen".to_owned()),
        waivers: fields.optional("waivers").map(|list| list.each(waiver)).unwrap_or_default(),
        origin: fields.origin(),
    };
    let request = |item: Value<'_>| Some(Request { name: path(item)?.to_owned(), place: item.place() });
    Some((settings, fields.optional("include").map(|list| list.each(request)).unwrap_or_default()))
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

/// Files of an older version always load. Those of a newer one may mean something that this version cannot know.
fn generator(value: Value<'_>) -> Option<Version> {
    let recorded = version(value)?;
    if recorded > Version::of_generator() {
        value.report(mismatch(recorded).at(value.place(), ""));
    }
    Some(recorded)
}

pub(super) fn is_prefix(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_uppercase())
        && is_run(text, 2..=16, |byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
}

fn prefix(value: Value<'_>) -> Option<&str> {
    value.matching(is_prefix, "a prefix", "use 2 to 16 capital letters and digits, starting with a letter")
}

fn type_base(value: Value<'_>) -> Option<String> {
    let base = url(value)?;
    if base.contains(['?', '#']) || base.split('/').any(|segment| matches!(segment, "." | "..")) {
        return value.refuse(
            "`type_base` has a query, a fragment or a dot segment",
            "give the address of a folder, such as `https://acme.example/errors/`",
        );
    }
    Some(format!("{}/", base.trim_end_matches('/')))
}

fn registries(settings: &Fields<'_>, folder: &Path) -> Registries {
    let named = settings.optional("registries").and_then(|map| map.fields("`registries`", keys::REGISTRIES));
    let locate = |name: &str| match named.as_ref().and_then(|named| named.optional(name)) {
        Some(value) => path(value).map(str::to_owned),
        None => ["yaml", "yml"]
            .map(|end| format!("spec/{name}.{end}"))
            .into_iter()
            .find(|usual| folder.join(usual).exists()),
    };
    Registries {
        errors: locate("errors"),
        currencies: locate("currencies"),
        attributes: locate("attributes"),
        events: locate("events"),
    }
}

/// Paths appear in the headers of generated files, which must be the same on every machine.
fn path(value: Value<'_>) -> Option<&str> {
    let is_portable =
        |text: &str| !text.starts_with('/') && !text.contains(|c: char| c.is_control() || "\\:<>\"|?*`".contains(c));
    value.matching(is_portable, "a relative path", "write it from the folder that holds spec/, with `/` between names")
}

fn waiver(item: Value<'_>) -> Option<Waiver> {
    let fields = item.fields("a waiver", keys::WAIVER)?;
    let name = fields.required("name").and_then(Value::line);
    let change = fields.required("change").and_then(|value| value.choice(&Waiver::CHANGES));
    let release = fields.required("release").and_then(version);
    let reason = fields.required("reason").and_then(|value| {
        let reason = value.prose()?;
        if reason.contains(char::is_alphabetic) { Some(reason) } else { value.refuse("this is no reason", "say why") }
    });
    Some(Waiver { name: name?, change: Waiver::CHANGES[change?], release: release?, reason: reason? })
}

fn crate_name(value: Value<'_>) -> Option<&str> {
    let is_name = |text: &str| {
        is_run(text, 1..=64, |byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte))
            && syn::parse_str::<syn::Ident>(&text.replace('-', "_")).is_ok()
    };
    value.matching(is_name, "a crate name", "use the `name` in the generated crate's Cargo.toml")
}

fn kit(value: Value<'_>) -> Option<Runtime> {
    [None, Some(Runtime::Kit), Some(Runtime::Core)][value.choice(&["false", "true", "core"])?]
}

fn command(value: Value<'_>) -> Option<&str> {
    let is_command = |text: &str| is_run(text, 1..=80, |byte| byte.is_ascii_alphanumeric() || b" -_./".contains(byte));
    value.matching(is_command, "a command", "use plain words, such as `cargo xtask`")
}
