//! The `go` target.

use crate::clients::{catalogues, run_in, script, snippet};
use crate::project::Project;
use crate::support::tool;

#[test]
#[ignore = "needs .ci/setup/client-tools"]
fn go_is_formatted_vets_clean_and_passes_the_vectors() {
    catalogues().iter().for_each(check);
}

pub fn check((catalogue, prefix): &(Project, String)) {
    let installed = |name: &str| Some(tool("go/bin").join(name)).filter(|path| path.exists()).unwrap_or(name.into());
    let folder = || catalogue.path("generated/go");
    let write = |name: &str, text: String| catalogue.write(&format!("generated/go/{name}"), text);
    assert_eq!(run_in(folder(), installed("gofmt"), "-d ."), "");
    if !catalogue.has("generated/go/go.mod") {
        write("go.mod", "module example.com/acme\n\ngo 1.18\n".to_owned());
    }
    let mut vectors = script("vectors_test.go").replace("acmecatalogue", &format!("{prefix}catalogue"));
    if !catalogue.read("generated/go/problem.go").contains("func WithStatus") {
        vectors += "\nfunc WithStatus(int) Option { panic(\"every code has one status\") }\n";
    }
    write("vectors_test.go", vectors);
    if let Some(snippet) = snippet(catalogue, prefix, "go") {
        let start = format!("package snippet\nimport {prefix} \"example.com/acme\"");
        write("snippet/snippet.go", format!("{start}\nfunc _(body []byte) bool {{\n{snippet}\nreturn found\n}}"));
        write("own_test.go", script(&format!("{prefix}_test.go")));
    }
    if prefix == "acme" {
        write("manual/main.go", manual::block("docs/catalogue/clients.md", "go"));
        assert_eq!(run_in(folder(), installed("go"), "run -trimpath ./manual"), "30 2\n");
    }
    run_in(folder(), installed("go"), "vet -trimpath ./...");
    run_in(folder(), installed("go"), "test -trimpath -vet=off .");
}
