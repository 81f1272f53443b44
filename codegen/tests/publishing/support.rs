use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::project::{Project, expect};

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A file or folder beside this one.
pub fn fixture(path: &str) -> PathBuf {
    repository("codegen/tests/publishing").join(path)
}

/// What .ci/setup/client-tools installs.
pub fn tool(path: &str) -> PathBuf {
    repository("target/tools").join(path)
}

/// The catalogues in wire/. The settings of each say what it is for.
pub const WIRE: [&str; 4] = ["typed", "numbers", "urns", "awkward"];

impl Project {
    pub fn wire(name: &str) -> Self {
        Self::copy_of(&fixture("wire").join(name))
    }

    pub fn copy_of(root: &Path) -> Self {
        let copy = Self::empty();
        copy.add_spec_files(root, "", "spec");
        copy
    }

    /// Has typed members, a retired code, markup in its prose, the included heph codes, and the real currencies.
    pub fn acme() -> Self {
        let acme = Self::copy_of(&fixture("acme"));
        acme.add_spec_files(&repository(""), "currencies", "spec");
        acme
    }

    /// Has names and prose chosen to break an emitter.
    pub fn awkward() -> Self {
        let awkward = Self::copy_of(&repository("codegen/tests/fixtures/awkward"));
        awkward.add_spec_files(&repository("codegen/tests/fixtures/shop"), "", "shop/spec");
        awkward.edit("spec/hephgen.yaml", "../shop", "shop");
        awkward
    }

    fn add_spec_files(&self, root: &Path, name_start: &str, folder: &str) {
        fs::create_dir_all(self.path(folder)).unwrap();
        for file in root.join("spec").read_dir().unwrap().map(Result::unwrap) {
            if file.path().is_file() && file.file_name().to_str().unwrap().starts_with(name_start) {
                fs::copy(file.path(), self.path(folder).join(file.file_name())).unwrap();
            }
        }
    }
}

#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    expect(command, 0)
}

/// A script that drives Chromium.
pub fn browser_script(name: &str) -> Command {
    let mut command = Command::new("node");
    command.arg(fixture("scripts").join(name)).env("TOOLS", tool(""));
    command
}

#[track_caller]
pub fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    let (_, rest) = text.split_once(start).unwrap_or_else(|| panic!("no {start} in {text}"));
    rest.split_once(end).unwrap().0
}
