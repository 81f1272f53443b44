use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

pub use crate::project::{Project, assert_has, expect, hephgen};

pub const SETTINGS: &str = "prefix: ACME\ntype_base: https://acme.example/errors/\nversion: 1.0.0\n";

/// A valid entry of six lines.
pub fn entry(code: &str) -> String {
    let area = code.split('-').nth(1).unwrap();
    format!(
        "- code: {code}\n  status: 402\n  title: Declined\n  area: {area}\n  detail_hint: Pay.\n  guidance: Ask the bank.\n"
    )
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

impl Project {
    /// A project with the code ACME-PAY-402.
    pub fn new() -> Self {
        Self::empty().with("spec/hephgen.yaml", SETTINGS).with("spec/errors.yaml", entry("ACME-PAY-402"))
    }

    pub fn with_settings(self, more: &str) -> Self {
        self.with("spec/hephgen.yaml", format!("{SETTINGS}{more}\n"))
    }

    /// What `generate` finds wrong, each as `file:line:column message | help`. It must have written nothing.
    #[track_caller]
    pub fn faults(&self) -> Vec<String> {
        let before = self.files("");
        let report: Value = serde_json::from_str(&self.run("generate --format json", 1)).unwrap();
        assert_eq!(self.files(""), before);
        let describe = |fault: &Value| {
            let text = |key: &str| fault[key].as_str().unwrap();
            format!("{}:{}:{} {} | {}", text("file"), fault["line"], fault["column"], text("message"), text("help"))
        };
        report["diagnostics"].as_array().unwrap().iter().map(describe).collect()
    }

    /// Every file below `folder`, by its path from there.
    pub fn files(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let mut files = BTreeMap::new();
        let mut pending = vec![self.path(folder)];
        while let Some(path) = pending.pop() {
            match path.read_dir() {
                Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
                Err(_) => {
                    drop(files.insert(path.strip_prefix(self.path(folder)).unwrap().into(), fs::read(&path).unwrap()))
                }
            }
        }
        files
    }
}
