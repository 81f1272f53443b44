use serde::Serialize;

use super::{Version, Waiver};
use crate::diagnostic::Origin;

/// What spec/hephgen.yaml says. Paths are relative to the project's root, the folder that holds spec/.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Settings {
    /// The version of hephgen that the output was generated with.
    pub generator: Option<Version>,
    /// What pages call the catalogue. The default is the prefix.
    pub name: String,
    /// The first segment of every code.
    pub prefix: String,
    /// What precedes the code in a `type` URL. It ends in `/`.
    pub type_base: String,
    /// The catalogue's version.
    pub version: Version,
    /// The registries that the project has.
    pub registries: Registries,
    /// The folder that the generator writes to.
    pub output: String,
    /// The names of the targets to generate, those in spec/targets/ among them.
    pub targets: Vec<String>,
    /// The package name of the generated crate.
    #[serde(rename = "crate")]
    pub crate_name: String,
    /// The runtime that the generated crate is tied to.
    pub kit: Option<Runtime>,
    /// Whether a crate without a runtime implements serde's traits. One with a runtime always does.
    pub serde: bool,
    /// A folder of templates that take the place of the built-in ones.
    pub templates: Option<String>,
    /// How messages and headers spell the generator: `hephgen`, or a wrapper such as `cargo xtask`.
    pub command: String,
    /// The changes to released entries that the permanence gate lets through.
    #[serde(skip)]
    pub waivers: Vec<Waiver>,
    /// Where the settings are written.
    #[serde(skip)]
    pub origin: Origin,
}

impl Settings {
    /// Where the settings are, from the project's root.
    pub const PATH: &str = "spec/hephgen.yaml";

    /// The generated crate's name in Rust paths.
    pub fn crate_path(&self) -> String {
        self.crate_name.replace('-', "_")
    }
}

/// The path of each registry that the settings name, or that is at its usual path.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Registries {
    /// Usually spec/errors.yaml.
    pub errors: Option<String>,
    /// Usually spec/currencies.yaml. The pin and the withdrawn currencies are beside it.
    pub currencies: Option<String>,
    /// Usually spec/attributes.yaml.
    pub attributes: Option<String>,
    /// Usually spec/events.yaml.
    pub events: Option<String>,
}

/// The crate whose `Code` trait the generated `ErrorCode` implements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Runtime {
    /// `kit: true`: the crate depends on hephkit.
    #[serde(rename = "hephkit")]
    Kit,
    /// `kit: core`: the crate depends on hephkit-core, as the one that hephkit itself is built on must.
    #[serde(rename = "hephkit_core")]
    Core,
}

impl Runtime {
    /// The crate's name in Rust paths.
    pub fn crate_path(self) -> &'static str {
        match self {
            Self::Kit => "hephkit",
            Self::Core => "hephkit_core",
        }
    }
}
