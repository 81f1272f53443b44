//! Lists templates/ for `load::targets` to embed, so that a new built-in target is a new folder and nothing else.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=templates");
    let mut names = Vec::new();
    collect("", &mut names)?;
    names.sort();
    let entry = |name: &String| {
        format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/templates/\", {name:?}))),\n")
    };
    let entries: String = names.iter().map(entry).collect();
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("templates.rs"), format!("&[\n{entries}]\n"))
}

fn collect(parent: &str, names: &mut Vec<String>) -> io::Result<()> {
    for entry in Path::new("templates").join(parent).read_dir()? {
        let entry = entry?;
        let name = entry.file_name().display().to_string();
        if entry.file_type()?.is_dir() {
            collect(&format!("{parent}{name}/"), names)?;
        } else if !name.starts_with('.') && !name.ends_with('~') {
            names.push(format!("{parent}{name}"));
        }
    }
    Ok(())
}
