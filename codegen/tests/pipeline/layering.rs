//! The generator flows one way: a module uses only those that come before it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};

/// Every top-level module, each after all that it may use.
const ORDER: &[&str] = &[
    "diagnostic",
    "yaml",
    "model",
    "load",
    "permanence",
    "emit",
    "site",
    "write",
    "build_script",
    "list_one",
    "audit",
    "import",
    "init",
    "scan",
    "serve",
    "git",
    "cli",
];

fn rust_files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| rust_files(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().filter(|end| *end == "rs").map(|_| path.to_owned())),
    }
}

/// The first name of each path that starts at the crate's root. Code that is quoted for output does not count.
fn collect_imports(tokens: TokenStream, names: &mut BTreeSet<String>) {
    let tokens = Vec::from_iter(tokens);
    let is_word = |at: usize, word: &str| matches!(&tokens[at], TokenTree::Ident(name) if name == word);
    for (at, token) in tokens.iter().enumerate() {
        let follows_crate = at >= 3 && is_word(at - 3, "crate") && tokens[at - 1].to_string() == ":";
        let is_quoted = at >= 2 && is_word(at - 2, "quote");
        match token {
            TokenTree::Ident(name) if follows_crate => drop(names.insert(name.to_string())),
            TokenTree::Group(list) if follows_crate => {
                names.extend(list.stream().into_iter().map(|token| token.to_string()));
            }
            TokenTree::Group(group) if !is_quoted => collect_imports(group.stream(), names),
            _ => {}
        }
    }
}

#[test]
fn no_module_imports_a_later_one() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("codegen/src");
    let mut backward = Vec::new();
    for entry in fs::read_dir(source).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        if matches!(module, "lib" | "main") {
            continue;
        }
        let rank = ORDER.iter().position(|name| *name == module);
        let later = &ORDER[rank.unwrap_or_else(|| panic!("give `{module}` its place in ORDER")) + 1..];
        for file in rust_files(&path) {
            let mut names = BTreeSet::new();
            collect_imports(fs::read_to_string(&file).unwrap().parse().unwrap(), &mut names);
            let wrong = later.iter().filter(|name| names.contains(**name));
            backward.extend(wrong.map(|name| format!("{} uses `{name}`", file.display())));
        }
    }
    assert!(backward.is_empty(), "{backward:#?}");
}
