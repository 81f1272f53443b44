//! The page of each standard must cover every clause, and name only tests that exist.

use std::fs;

use syn::Item;

use crate::repository;

/// Each page, and how many clauses each section of its standard has.
const PAGES: [(&str, &[usize]); 2] =
    [("docs/reference/heph-spec.md", &[8, 8, 8, 3, 6, 3, 2]), ("docs/reference/hos-clauses.md", &[6, 7])];

fn page(path: &str) -> String {
    fs::read_to_string(repository().join(path)).unwrap()
}

/// The name and the path of each link of the form ``[`name`](path)`` that does not lead to a page.
fn named_tests(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let links = text.split("[`").skip(1).map(|link| {
        let (name, rest) = link.split_once("`](").expect("a link's text ends with its backtick");
        (name, rest.split_once(')').expect("a link's path ends with a parenthesis").0)
    });
    links.filter(|(_, path)| !path.contains(".md"))
}

/// When a named test runs.
#[derive(Debug, PartialEq)]
enum Runs {
    Always,
    /// It is `#[ignore]`d, because it needs a server or published data.
    OnlyInCi,
}

/// When the test `name` of the file at `path` runs, or `None` if there is no such test.
fn find_test(name: &str, path: &str) -> Option<Runs> {
    let source = fs::read_to_string(repository().join("docs/reference").join(path)).ok()?;
    if path.ends_with(".json") {
        let vectors: serde_json::Value = serde_json::from_str(&source).ok()?;
        return (vectors["suite"] == name).then_some(Runs::Always);
    }
    find_among(name, &syn::parse_file(&source).ok()?.items)
}

fn find_among(name: &str, items: &[Item]) -> Option<Runs> {
    items.iter().find_map(|item| match item {
        Item::Fn(function) if function.sig.ident == name => {
            let has = |word| function.attrs.iter().any(|it| it.path().segments.last().unwrap().ident == word);
            has("test").then_some(if has("ignore") { Runs::OnlyInCi } else { Runs::Always })
        }
        Item::Mod(module) => find_among(name, &module.content.as_ref()?.1),
        // Both make a test of each function that they name.
        Item::Macro(call) if call.mac.path.is_ident("on_every_store") || call.mac.path.is_ident("proptest") => {
            call.mac.tokens.clone().into_iter().any(|token| token.to_string() == name).then_some(Runs::Always)
        }
        _ => None,
    })
}

#[test]
fn every_test_that_the_page_names_exists() {
    for (file, _) in PAGES {
        let page = page(file);
        let missing: Vec<_> = named_tests(&page).filter(|&(name, path)| find_test(name, path).is_none()).collect();
        assert!(missing.is_empty(), "{file} names tests that are not in these files: {missing:#?}");
    }
}

#[test]
fn every_clause_has_a_test_that_always_runs() {
    for (file, sections) in PAGES {
        let page = page(file);
        for (section, &clauses) in (1..).zip(sections) {
            for clause in (1..=clauses).map(|clause| format!("{section}.{clause}")) {
                let text =
                    page.split("\n#").find(|text| text.starts_with(&format!("## {clause} "))).unwrap_or_default();
                let is_covered = named_tests(text).any(|(name, path)| find_test(name, path) == Some(Runs::Always));
                assert!(is_covered, "{file} names no test for {clause} that a plain `cargo test` runs");
            }
        }
    }
}

#[test]
fn only_a_real_test_counts() {
    let source = "
        #[test] fn plain() {}
        #[tokio::test] #[ignore = \"needs PostgreSQL\"] async fn ignored() {}
        // #[test] fn commented() {}
        fn helper() {}
    ";
    let items = syn::parse_file(source).unwrap().items;
    assert_eq!(find_among("plain", &items), Some(Runs::Always));
    assert_eq!(find_among("ignored", &items), Some(Runs::OnlyInCi));
    assert_eq!(find_among("commented", &items), None);
    assert_eq!(find_among("helper", &items), None);
    assert_eq!(find_test("plain", "../../conformance/tests/conformance/none.rs"), None);
    assert_eq!(find_test("money.parse", "../../conformance/vectors/money/format.json"), None);
}
