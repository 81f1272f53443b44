//! Guidance on a generated page, as a Markdown renderer sees it. Rustdoc gets the same text.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

use crate::pipeline::support::{Project, assert_has, entry, repository};

const PIECES: &str = "word,Vec,7, , ,\n,\n,\n\n,    ,\t,`,```,~~~,rust,*,**,_,[,],(,),<,>,<b>,<div>,<!--,\\,#,# ,- ,1. ,> ,\
                      |,---,===,!,:,&,\",[a](javascript:b),https://example.com/x,[r]: /u,é";

/// The letters that a reader sees. It panics at anything that would act in place of being read.
fn letters(markdown: &str, must_be_inert: bool) -> String {
    let mut text = String::new();
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        let is_active = match &event {
            Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Image { .. }) => true,
            Event::Start(Tag::CodeBlock(kind)) => *kind != CodeBlockKind::Fenced("text".into()),
            Event::Start(Tag::Link { dest_url, .. }) => !dest_url.starts_with("https://"),
            _ => false,
        };
        assert!(!(is_active && must_be_inert), "{event:?} in {markdown:?}");
        if let Event::Text(part) | Event::Code(part) | Event::Html(part) | Event::InlineHtml(part) = event {
            text.extend(part.chars().filter(|c| c.is_alphabetic()));
        }
    }
    text
}

#[test]
fn any_guidance_is_shown_whole_and_does_nothing() {
    let pieces = prop::collection::vec(prop::sample::select(Vec::from_iter(PIECES.split(','))), 1..25);
    let mut runner = TestRunner::deterministic();
    let samples = Vec::from_iter((0..1000).map(|_| pieces.new_tree(&mut runner).unwrap().current().concat() + "z"));
    let registry = samples.iter().enumerate().map(|(number, sample)| {
        entry(&format!("ACME-PAY-{number:03}")).replace("Ask the bank.", &serde_json::json!(sample).to_string())
    });
    let project = Project::new()
        .with_settings("templates: look")
        .with("look/docs/error.md.jinja", "{{ error.guidance | markdown }}")
        .with("spec/errors.yaml", registry.collect::<String>());
    project.run("generate --only docs", 0);

    for (number, sample) in samples.iter().enumerate() {
        let page = project.read(&format!("generated/docs/errors/ACME-PAY-{number:03}.md"));
        let shown = letters(&page, true);
        let mut shown = shown.chars();
        assert!(letters(sample, false).chars().all(|letter| shown.any(|c| c == letter)), "{sample:?} became {page:?}");
    }
}

#[test]
fn markdown_keeps_its_meaning_and_everything_else_becomes_text() {
    let page = repository().join("codegen/tests/fixtures/awkward/generated/docs/errors/X9-SELF-000.md");
    let mut html = String::new();
    pulldown_cmark::html::push_html(
        &mut html,
        Parser::new_ext(&std::fs::read_to_string(page).unwrap(), Options::all()),
    );
    let expected = [
        "Send &lt;tenant&gt; as <code>tenants[0]</code>, not as [0] or [Vec] or Vec&lt;String&gt;",
        "&lt;script&gt;alert(1)&lt;/script&gt;",
        "Run me (javascript:alert(1))",
        "<a href=\"https://www.rfc-editor.org/rfc/rfc9457\">the RFC</a>",
        "<td><code>a|b</code></td>",
        "[unused]: still-shown",
    ];
    assert_has(&html, &expected);
}

#[test]
fn a_backslash_is_shown_on_the_page_and_on_the_site() {
    let text = r"Match ^\d+\.\d+$ in C:\path\*.rs, \\server\[0] and \<a>, under C:\";
    let guidance = format!("|\n    {text}\n    or `a\\*`.\n\n    | a |\n    |---|\n    | b\\|c |");
    let project = Project::new().with("spec/errors.yaml", entry("ACME-PAY-402").replace("Ask the bank.", &guidance));
    project.run("generate --only docs", 0);
    project.run("site", 0);
    let mut page = String::new();
    let markdown = project.read("generated/docs/errors/ACME-PAY-402.md");
    pulldown_cmark::html::push_html(&mut page, Parser::new_ext(&markdown, Options::ENABLE_TABLES));
    let shown = text.replace('<', "&lt;").replace('>', "&gt;");
    for html in [page, project.read("site/errors/ACME-PAY-402/index.html")] {
        assert_has(&html, &[&format!("<p>{shown}\nor <code>a\\*</code>.</p>"), "<td>b|c</td>"]);
    }
}
