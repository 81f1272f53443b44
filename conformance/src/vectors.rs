//! Finds vector files and reads their cases.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};
use walkdir::{DirEntry, WalkDir};

use crate::report::Report;
use crate::suites;

#[derive(Deserialize)]
#[serde(expecting = "an object with `suite` and `cases`")]
struct VectorFile {
    suite: String,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `name`, `input` and `expect`")]
struct Case {
    name: String,
    input: Value,
    expect: Value,
}

/// Runs a file, or every `*.json` under a folder.
pub fn run(root: &Path, report: &mut Report) {
    let wanted = |entry: &DirEntry| entry.depth() == 0 || !(is_hidden(entry) || is_side_of_pairs(entry));
    for entry in WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().filter_entry(wanted) {
        match entry {
            Err(error) => {
                let why = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                report.unreadable(error.path().unwrap_or(root), why);
            }
            Ok(entry) if entry.file_type().is_dir() => {
                if holds_pairs(entry.path()) {
                    run_pairs(entry.path(), report);
                }
            }
            Ok(entry) => {
                if entry.depth() == 0 || entry.path().extension().is_some_and(|end| end.eq_ignore_ascii_case("json")) {
                    run_file(entry.path(), report);
                }
            }
        }
    }
}

fn is_hidden(entry: &DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().starts_with(b".")
}

fn run_file(path: &Path, report: &mut Report) {
    let file = match read(path).map(|bytes| parse(&bytes)) {
        Ok(Ok(file)) => file,
        Ok(Err(why)) => return report.fail(path.display(), format_args!("not a vector file: {why}")),
        Err(why) => return report.unreadable(path, why),
    };
    let Some(operation) = suites::find(&file.suite) else {
        let known = suites::names().collect::<Vec<_>>().join(", ");
        return report.fail(path.display(), format_args!("unknown suite {:?}; the suites are {known}", file.suite));
    };
    if file.cases.is_empty() {
        report.fail(path.display(), "no cases");
    }
    let mut names = HashSet::new();
    for case in &file.cases {
        let title = format_args!("{}: {}", path.display(), case.name.escape_debug());
        match suites::outcome(operation, &case.input) {
            _ if !names.insert(&case.name) => report.fail(title, "an earlier case has this name"),
            Ok(actual) => report.compare(title, &suites::expectation(&file.suite, &case.expect), &actual),
            Err(why) => report.fail(title, format_args!("the input does not fit {}: {why}", file.suite)),
        }
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    const MAX_MIB: u64 = 64;
    let mut bytes = Vec::new();
    if File::open(path)?.take((MAX_MIB << 20) + 1).read_to_end(&mut bytes)? as u64 > MAX_MIB << 20 {
        return Err(io::Error::other(format!("it is larger than {MAX_MIB} MiB")));
    }
    Ok(bytes)
}

fn parse(bytes: &[u8]) -> Result<VectorFile, Box<dyn std::error::Error>> {
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        return Err(format!("it is not {}", encoding.name()).into());
    }
    Ok(serde_json::from_str(&text)?)
}

const SIDES: [&str; 2] = ["input", "output"];

fn holds_pairs(folder: &Path) -> bool {
    SIDES.iter().all(|side| folder.join(side).is_dir())
}

fn is_side_of_pairs(entry: &DirEntry) -> bool {
    SIDES.iter().any(|side| entry.file_name() == *side) && entry.path().parent().is_some_and(holds_pairs)
}

/// The layout of RFC 8785's test data: each file of `input/` canonicalises to the file of its name in `output/`.
fn run_pairs(folder: &Path, report: &mut Report) {
    for entry in WalkDir::new(folder.join("input")).min_depth(1).max_depth(1).sort_by_file_name() {
        let input = match entry {
            Ok(entry) if is_hidden(&entry) => continue,
            Ok(entry) => entry.into_path(),
            Err(error) => return report.unreadable(folder, error),
        };
        let output = folder.join("output").join(input.file_name().unwrap_or_default());
        match (read(&input), read(&output).and_then(|bytes| io::read_to_string(&bytes[..]))) {
            (Ok(json), Ok(canonical)) => {
                report.compare(input.display(), &json!({ "canonical": canonical }), &suites::canonical_outcome(&json));
            }
            (Err(error), _) => report.unreadable(&input, error),
            (_, Err(error)) => report.unreadable(&output, error),
        }
    }
}
