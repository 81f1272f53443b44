//! The page of each standard must cover every clause, and name only tests that exist.

use std::fs;

use crate::repository;

/// Each page, and how many clauses each section of its standard has.
const PAGES: [(&str, &[usize]); 2] =
    [("docs/reference/heph-spec.md", &[8, 8, 8, 3, 6, 3, 2]), ("docs/reference/hos-clauses.md", &[6, 7])];

fn page(path: &str) -> String {
    fs::read_to_string(repository().join(path)).unwrap()
}

/// The name and the path of each link of the form ``[`name`](path)``.
fn named_tests(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split("[`").skip(1).map(|link| {
        let (name, rest) = link.split_once("`](").expect("a link's text ends with its backtick");
        (name, rest.split_once(')').expect("a link's path ends with a parenthesis").0)
    })
}

fn exists(name: &str, path: &str) -> bool {
    let Ok(source) = fs::read_to_string(repository().join("docs/reference").join(path)) else { return false };
    if path.ends_with(".json") {
        return serde_json::from_str::<serde_json::Value>(&source).is_ok_and(|vectors| vectors["suite"] == name);
    }
    let on_every_store = source.split_once("on_every_store!(").and_then(|(_, rest)| rest.split_once(')'));
    if on_every_store.is_some_and(|(tests, _)| tests.split(',').any(|test| test.trim() == name)) {
        return true;
    }
    // An item's attributes lie between the blank line before it and its name.
    source.match_indices(&format!("fn {name}(")).any(|(at, _)| {
        let attributes = source[..at].rsplit("\n\n").next().unwrap_or_default();
        attributes.contains("#[test]") || attributes.contains("#[tokio::test")
    })
}

#[test]
fn every_test_that_the_page_names_exists() {
    for (file, _) in PAGES {
        let page = page(file);
        let missing: Vec<_> = named_tests(&page).filter(|&(name, path)| !exists(name, path)).collect();
        assert!(missing.is_empty(), "{file} names tests that are not in these files: {missing:#?}");
    }
}

#[test]
fn every_clause_has_a_test() {
    for (file, sections) in PAGES {
        let page = page(file);
        for (section, &clauses) in (1..).zip(sections) {
            for clause in (1..=clauses).map(|clause| format!("{section}.{clause}")) {
                let text =
                    page.split("\n#").find(|text| text.starts_with(&format!("## {clause} "))).unwrap_or_default();
                assert!(named_tests(text).next().is_some(), "{file} names no test for {clause}");
            }
        }
    }
}

#[test]
fn a_helper_function_a_missing_file_or_another_suite_does_not_count() {
    let this_file = "../../conformance/tests/conformance/clauses.rs";
    assert!(exists("every_clause_has_a_test", this_file));
    assert!(!exists("page", this_file));
    assert!(!exists("every_clause", this_file));
    assert!(!exists("every_clause_has_a_test", "../../conformance/tests/conformance/none.rs"));
    assert!(!exists("race", "../../runtime/hos/tests/hos_consumer/races.rs"));
    assert!(!exists("money.parse", "../../conformance/vectors/money/format.json"));
}
