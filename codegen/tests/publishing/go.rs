//! The `go` target.

use std::path::PathBuf;
use std::process::Command;

use crate::project::{Project, assert_has, outcome};
use crate::publishing::adapters;
use crate::publishing::clients::{add_package, catalogues, run_in, script, snippet, with_events};
use crate::publishing::support::{fixture, tool};

fn installed(name: &str) -> PathBuf {
    Some(tool("go/bin").join(name)).filter(|path| path.exists()).unwrap_or(name.into())
}

fn go(project: &Project, folder: &str, arguments: &str) -> String {
    run_in(project.path(folder), installed("go"), arguments)
}

#[test]
#[ignore = "needs .ci/setup/client-tools"]
fn go_is_formatted_vets_clean_and_passes_the_vectors() {
    catalogues().iter().for_each(check);
}

pub fn check((catalogue, prefix): &(Project, String)) {
    add_package(catalogue, "go", "example.com/acme");
    let folder = "generated/go";
    let write = |name: &str, text: String| catalogue.write(&format!("{folder}/{name}"), text);
    assert_eq!(run_in(catalogue.path(folder), installed("gofmt"), "-d ."), "");
    match prefix.as_str() {
        "acme" => {
            write("own_test.go", script("acme_test.go"));
            let blocks = manual::blocks("docs/catalogue/go.md").into_iter().filter(|block| block.language == "go");
            for (index, block) in blocks.filter(|block| !block.text.contains("/events")).enumerate() {
                write(&format!("manual{index}/main.go"), block.text);
            }
            assert_eq!(go(catalogue, folder, "run -trimpath ./manual1"), "30 2\n");
        }
        "typed" => {
            write("own_test.go", script("typed_test.go"));
            write("adapter_test.go", script("adapter_test.go"));
            let snippet = snippet(catalogue, prefix, "go").unwrap();
            let (import, lines) = snippet.split_once('\n').unwrap();
            write(
                "snippet/it.go",
                format!("package it\n{import}\nfunc _(body []byte) bool {{{lines}\nreturn found\n}}"),
            );
        }
        "numbers" => write("own_test.go", script("numbers_test.go")),
        _ => {}
    }
    go(catalogue, folder, "vet -trimpath ./...");
    assert_has(&go(catalogue, folder, "test -trimpath -vet=off -v ."), &["PASS: TestParsingVectors/"]);
}

#[test]
#[ignore = "needs .ci/setup/client-tools"]
fn events_are_a_tagged_union_that_holds_every_example() {
    for (project, _) in with_events() {
        add_package(&project, "go", "example.com/acme");
        assert_eq!(run_in(project.path("generated/go"), installed("gofmt"), "-d events"), "");
        let mut tests = script("events_test.go");
        if project.has("generated/examples/events/stay.checked_in.json") {
            let page = manual::blocks("docs/catalogue/go.md").pop().unwrap();
            project.write("generated/go/manual/main.go", page.text);
            assert_eq!(go(&project, "generated/go", "run -trimpath ./manual"), "unit_7\n");
        } else {
            tests = tests[..tests.find("func TestDataIsClosed").unwrap()].replace("\"strings\"", "");
        }
        project.write("generated/go/events/events_test.go", tests);
        go(&project, "generated/go", "test -trimpath -vet=all ./events");
    }
}

#[test]
#[ignore = "needs .ci/setup/client-tools"]
fn net_http_sends_only_registered_problems() {
    adapters::check("go: example.com/shop", |shop| {
        let module =
            "module app\ngo 1.22\nrequire example.com/shop v0.0.0\nreplace example.com/shop => ../generated/go\n";
        shop.write("app/go.mod", module);
        let server = std::fs::read_to_string(fixture("servers/shop.go")).unwrap();
        shop.write("app/main.go", server.replace("Problem(30, ", "Problem("));
        let (_, refusal) =
            outcome(Command::new(installed("go")).current_dir(shop.path("app")).args(["build", "-trimpath"]));
        assert_has(&refusal, &["as int64 value in argument"]);

        shop.write("app/main.go", server);
        go(shop, "app", "build -trimpath .");
        Command::new(shop.path("app/app"))
    });
}
