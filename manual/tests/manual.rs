//! Nothing that the manual shows goes unrun, and nothing that it points at is missing.

use std::fs;
use std::path::Path;

use manual::{Session, blocks, repository};
use proc_macro2::{TokenStream, TokenTree};
use pulldown_cmark::{Event, Options, Parser, Tag};
use walkdir::WalkDir;

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(repository().join(path)).unwrap()
}

/// Every page, by its path from the root.
fn pages() -> Vec<String> {
    let files = WalkDir::new(repository().join("docs")).into_iter().map(|entry| entry.unwrap().into_path());
    let paths = files.map(|file| file.strip_prefix(repository()).unwrap().display().to_string());
    let guides = paths.filter(|path| path.ends_with(".md"));
    guides.chain(["README.md", "ARCHITECTURE.md", "CHANGELOG.md"].map(String::from)).collect()
}

/// The text of each call of `callee` in `source` whose only argument is a string, such as the page in
/// `Session::of("page")`. Comments and other strings do not count.
fn string_arguments(source: &str, callee: &str) -> Vec<String> {
    fn collect(tokens: TokenStream, callee: &str, found: &mut Vec<String>) {
        let mut before = String::new();
        for token in tokens {
            let TokenTree::Group(group) = token else {
                before += &token.to_string();
                continue;
            };
            if before.ends_with(callee) {
                found.push(group.stream().to_string().trim_matches('"').to_owned());
            }
            before.clear();
            collect(group.stream(), callee, found);
        }
    }
    let mut found = Vec::new();
    collect(source.parse().unwrap_or_default(), callee, &mut found);
    found
}

/// The page of each `follow` command in a shell script.
fn followed_in_script(script: &str) -> impl Iterator<Item = String> {
    script.lines().filter_map(|line| Some(line.trim_start().strip_prefix("follow ")?.split(' ').next()?.to_owned()))
}

/// The pages whose commands a test or a check runs.
fn followed_pages() -> Vec<String> {
    let folders = [".ci/checks", "codegen/tests", "conformance/tests", "runtime"].map(|it| repository().join(it));
    let mut pages = Vec::new();
    for path in folders.iter().flat_map(WalkDir::new).map(|entry| entry.unwrap().into_path()) {
        match path.extension() {
            Some(extension) if extension == "rs" => pages.extend(string_arguments(&read(path), "Session::of")),
            None if path.starts_with(&folders[0]) && path.is_file() => pages.extend(followed_in_script(&read(path))),
            _ => {}
        }
    }
    pages
}

#[test]
fn a_page_that_is_only_mentioned_is_not_followed() {
    let source = r#"
        // Session::of("comment.md")
        /// Session::of("rustdoc.md")
        fn test() { println!("Session::of(\"string.md\")"); run(manual::Session::of("called.md")); }
    "#;
    assert_eq!(string_arguments(source, "Session::of"), ["called.md"]);
    assert!(followed_in_script("# follow comment.md\n  follow run.md A B").eq(["run.md"]));
}

#[test]
fn something_runs_every_block_of_commands_or_rust() {
    let followed = followed_pages();
    let doctests = string_arguments(&read("manual/src/doctests.rs"), "include_str!");
    for page in pages() {
        for block in blocks(&page) {
            let is_run = match block.language.as_str() {
                _ if block.is_shell() || block.file().is_some() => followed.contains(&page),
                "rust" => doctests.contains(&format!("../../{page}")),
                "go" | "java" | "json" | "python" | "toml" | "typescript" | "yaml" => true,
                "text" => !["$ ", "cargo ", "hephgen ", "hos "].iter().any(|command| block.text.starts_with(command)),
                _ => false,
            };
            assert!(is_run, "nothing runs this block of {page}; see manual/src/lib.rs:\n{}", block.text);
        }
    }
}

/// Only rustdoc hides them. In a page that is read as Markdown they are noise.
#[test]
fn no_rust_block_has_a_hidden_line() {
    for page in pages() {
        for block in blocks(&page).iter().filter(|block| block.language == "rust") {
            let hidden = block.text.lines().find(|line| line.split_whitespace().next() == Some("#"));
            assert_eq!(hidden, None, "{page}: show the line, inside a `fn main` if need be");
        }
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        heading.to_lowercase().replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    for page in pages() {
        for event in Parser::new_ext(&read(&page), Options::ENABLE_TABLES) {
            let Event::Start(Tag::Link { dest_url: link, .. } | Tag::Image { dest_url: link, .. }) = event else {
                continue;
            };
            let (path, fragment) = link.split_once('#').unwrap_or((&link, ""));
            let here = repository().join(&page);
            let target = if path.is_empty() { here } else { here.with_file_name(path) };
            let is_heading =
                |line: &str| line.starts_with('#') && anchor(line.trim_start_matches(['#', ' '])) == fragment;
            let resolves = || target.exists() && (fragment.is_empty() || read(&target).lines().any(is_heading));
            assert!(link.starts_with("https://") || resolves(), "{page} links to {link}");
        }
    }
}

#[test]
fn the_index_leads_to_every_page() {
    let index = read("docs/README.md");
    for page in pages().iter().filter_map(|page| page.strip_prefix("docs/")) {
        assert!(page == "README.md" || index.contains(&format!("]({page})")), "docs/README.md does not list {page}");
    }
}

#[test]
fn each_path_in_the_architecture_is_in_the_tree() {
    let tree = WalkDir::new(repository())
        .into_iter()
        .filter_entry(|it| !it.path().ends_with("target") && !it.path().ends_with(".git"));
    let paths = Vec::from_iter(tree.map(|entry| entry.unwrap().into_path()));
    let page = read("ARCHITECTURE.md");
    let spans = Parser::new(&page).filter_map(|event| if let Event::Code(span) = event { Some(span) } else { None });
    for shown in spans.filter(|span| span.ends_with('/') || span.ends_with(".rs")) {
        assert!(paths.iter().any(|path| path.ends_with(&*shown)), "{shown}");
    }
}

/// Follows a page whose one block is `transcript`.
fn follow(transcript: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("page.md");
    fs::write(&page, format!("```console\n{transcript}\n```\n")).unwrap();
    Session::of(page.to_str().unwrap()).follow(&folder, &page)
}

#[test]
fn a_session_holds_each_command_to_its_output_and_exit_code() {
    assert_eq!(follow("$ a=one\n$ echo $a two\no... two\n$ false # exits with 1"), "one two\n");
    for untrue in ["$ echo one\ntwo", "$ echo one", "$ true\none", "$ false\n$ true", "$ true # exits with 1"] {
        assert!(std::panic::catch_unwind(|| follow(untrue)).is_err(), "{untrue}");
    }
}
