use std::collections::BTreeMap;

use serde::Serialize;

use super::formats::{BOOLEAN, LINE, PATH, URI, VERSION, is_run};
use super::keys::{Format, KeyShape, keyed, optional, required};
use super::{Body, CodePattern, HephCode, Version, Waiver};
use crate::diagnostic::Place;
use crate::yaml::Value;

keyed! {
    /// What spec/hephgen.yaml says. Paths are relative to the project's root, the folder that holds spec/.
    pub struct Settings {
        keys {
            /// The version of hephgen that generates the output.
            generator: Option<Version> = optional("generator", VERSION);
            /// What pages call the catalogue. The default is the prefix.
            name: String = optional("name", LINE);
            /// The first segment of every code. With a `code_pattern`, it only names packages.
            prefix: String = required("prefix", PREFIX), recorded;
            /// The URI that a code is appended to, to make its `type`.
            type_base: String = required("type_base", URI), recorded;
            /// The catalogue's version.
            version: Version = required("version", VERSION);
            /// A regular expression that each whole code matches, in place of heph-spec's grammar.
            code_pattern: Option<CodePattern> = optional("code_pattern", CODE_PATTERN);
            /// Where a response holds each standard member, for an API that does not send all of RFC 9457.
            body: Body = optional("body", Body::FORMAT), recorded;
            /// Where the registries are, from the project's root.
            registries: Registries = optional("registries", Registries::FORMAT);
            /// Catalogues whose codes clients also get: `heph`, or a path.
            #[serde(skip)]
            include: Vec<Include> = optional("include", INCLUDES);
            /// The folder to write to. The default is `generated`.
            output: String = optional("output", PATH);
            /// The targets to generate. Those in spec/targets/ are on without being named.
            targets: Vec<String> = optional("targets", TARGETS);
            /// The name of each target's package. Only a target that is named here gets a manifest.
            packages: BTreeMap<String, String> = optional("packages", PACKAGES);
            /// The package name of the generated crate. The default is the prefix, then `-generated`.
            #[serde(rename = "crate")]
            crate_name: String = optional("crate", CRATE_NAME);
            /// Whether the generated crate depends on hephkit and implements its `Code`.
            /// `optional` makes that a feature.
            kit: Option<Runtime> = optional("kit", KIT);
            /// Whether a crate without `kit` depends on serde and implements its traits.
            serde: bool = optional("serde", BOOLEAN);
            /// A folder of templates that take the place of the built-in ones.
            templates: Option<String> = optional("templates", PATH);
            /// How headers and messages spell the generator. The default is `hephgen`.
            command: String = optional("command", COMMAND);
            /// Changes to released entries, each with its reason.
            #[serde(skip)]
            waivers: Vec<Waiver> = optional("waivers", WAIVERS);
        }
        derived {}
    }
}

impl Settings {
    /// Where the settings are, from the project's root.
    pub const PATH: &str = "spec/hephgen.yaml";

    /// The generated crate's name in Rust paths.
    pub fn crate_path(&self) -> String {
        self.crate_name.replace('-', "_")
    }
}

keyed! {
    /// The files of each registry. The loader adds the usual ones, and puts each folder's files in its place.
    #[derive(Default)]
    pub struct Registries {
        keys {
            /// Files or folders. The default is spec/errors.yaml and spec/errors/.
            errors: Vec<String> = optional("errors", PATHS);
            /// The default is spec/currencies.yaml, if it exists.
            currencies: Option<String> = optional("currencies", PATH);
            /// Files or folders. The default is spec/attributes.yaml and spec/attributes/.
            attributes: Vec<String> = optional("attributes", PATHS);
            /// The default is spec/events.yaml, if it exists.
            events: Option<String> = optional("events", PATH);
        }
        derived {
            /// The folders in which a new file would join a registry.
            folders: Vec<String>;
        }
    }
}

impl Registries {
    const FORMAT: Format<Self> = Format {
        shape: KeyShape::Map(Self::KEYS),
        read: |value| Some(Self::from_keys(&value.fields("`registries`", Self::KEYS)?, false)),
    };

    /// Every file of every registry.
    pub fn files(&self) -> impl Iterator<Item = &String> {
        self.errors.iter().chain(&self.currencies).chain(&self.attributes).chain(&self.events)
    }
}

/// An item of `include`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Include {
    /// `heph`, or the path of another project.
    pub name: String,
    /// Where it is written.
    pub place: Place,
}

/// The crate whose `Code` trait the generated `ErrorCode` implements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Runtime {
    /// `kit: true`: the crate depends on hephkit.
    #[serde(rename = "hephkit")]
    Kit,
    /// `kit: optional`: the crate depends on hephkit-core under its Cargo feature `kit`.
    #[serde(rename = "optional")]
    Optional,
    /// `kit: core`: the crate depends on hephkit-core, as the one that hephkit itself is built on must.
    #[serde(rename = "hephkit_core")]
    Core,
}

impl Runtime {
    /// The crate's name in Rust paths.
    pub fn crate_path(self) -> &'static str {
        match self {
            Self::Kit => "hephkit",
            Self::Optional | Self::Core => "hephkit_core",
        }
    }
}

const PREFIX: Format<String> = Format {
    shape: KeyShape::Pattern("^[A-Z][A-Z0-9]{1,15}$"),
    read: |value| {
        let help = "use 2 to 16 capital letters and digits, starting with a letter";
        value.matching(HephCode::is_prefix, "a prefix", help).map(str::to_owned)
    },
};

const CODE_PATTERN: Format<CodePattern> = Format {
    shape: KeyShape::Text,
    read: |value| match CodePattern::new(value.text()?) {
        Ok(pattern) => Some(pattern),
        Err(error) => {
            let help = "write it in single quotes, as in '[a-z_]+'; there is no look-around and no back-reference";
            value.refuse(format!("`code_pattern` is not a regular expression: {error}"), help)
        }
    },
};

const PATHS: Format<Vec<String>> = Format {
    shape: KeyShape::Either(&[PATH.shape, KeyShape::List(&PATH.shape)]),
    read: |value| Some(value.one_or_each(PATH.read)),
};

const INCLUDES: Format<Vec<Include>> = Format {
    shape: KeyShape::List(&PATH.shape),
    read: |list| Some(list.each(|item| Some(Include { name: (PATH.read)(item)?, place: item.place() }))),
};

const TARGETS: Format<Vec<String>> = Format::left_to_loader(KeyShape::List(&KeyShape::Target));

const PACKAGES: Format<BTreeMap<String, String>> = Format {
    shape: KeyShape::Entries(&KeyShape::Text),
    read: |map| Some(BTreeMap::from_iter(map.each_pair(|key, name| Some((key.text()?.to_owned(), package(name)?))))),
};

/// What package registries allow between them. It may become part of a path.
fn package(value: Value<'_>) -> Option<String> {
    let is_step = |step: &str| {
        step.trim_start_matches('@').starts_with(|c: char| c.is_ascii_alphanumeric())
            && is_run(step, 1..=214, |byte| byte.is_ascii_alphanumeric() || b"@._~-".contains(byte))
    };
    let help = "write it as its language does, as in `\"@acme/errors\"` or `github.com/acme/errors`";
    value.matching(|text| text.split('/').all(is_step), "a package's name", help).map(str::to_owned)
}

pub(crate) const CRATE_NAME: Format<String> = Format {
    shape: KeyShape::Text,
    read: |value| {
        let is_name = |text: &str| {
            is_run(text, 1..=64, |byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte))
                && syn::parse_str::<syn::Ident>(&text.replace('-', "_")).is_ok()
        };
        value.matching(is_name, "a crate name", "use the `name` in the generated crate's Cargo.toml").map(str::to_owned)
    },
};

const KIT: Format<Runtime> = Format {
    shape: KeyShape::Either(&[KeyShape::Boolean, KeyShape::Choice(&["optional", "core"])]),
    read: |value| {
        value.choice(&["false", "true", "optional", "core"])?;
        match value.scalar()? {
            "true" => Some(Runtime::Kit),
            "optional" => Some(Runtime::Optional),
            "core" => Some(Runtime::Core),
            _ => None,
        }
    },
};

const COMMAND: Format<String> = Format {
    shape: KeyShape::Text,
    read: |value| {
        let is_command =
            |text: &str| is_run(text, 1..=80, |byte| byte.is_ascii_alphanumeric() || b" -_./".contains(byte));
        value.matching(is_command, "a command", "use plain words, such as `cargo xtask`").map(str::to_owned)
    },
};

const WAIVERS: Format<Vec<Waiver>> = Format {
    shape: KeyShape::List(&KeyShape::Map(Waiver::KEYS)),
    read: |list| Some(list.each(|item| Some(Waiver::from_keys(&item.fields("a waiver", Waiver::KEYS)?, true)))),
};
