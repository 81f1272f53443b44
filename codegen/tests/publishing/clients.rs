//! The targets outside Rust, judged by each language's own tools on our catalogue, acme's and the awkward one.

use std::path::PathBuf;
use std::process::Command;

use serde_yaml::Value;

use crate::project::Project;
use crate::support::{between, fixture, repository, succeed, tool};

/// Each catalogue, generated, with its prefix in lower case.
fn catalogues() -> [(Project, String); 3] {
    // mypy treats a long list of overloads differently, and there is one for each code with members.
    let typed = |n| {
        let members = "[{name: count, type: integer, description: D}]";
        format!(
            "- {{code: ACME-MANY-{n}, status: 400, title: T, area: MANY, detail_hint: H, guidance: G, members: {members}}}\n"
        )
    };
    let acme = Project::acme();
    acme.write("spec/errors.yaml", acme.read("spec/errors.yaml") + &(100..160).map(typed).collect::<String>());
    [acme, Project::copy_of(&repository("")), Project::awkward()].map(|catalogue| {
        let prefix = between(&catalogue.read("spec/hephgen.yaml"), "\nprefix: ", "\n").to_lowercase();
        catalogue.run("generate", 0);
        (catalogue, prefix)
    })
}

fn script(name: &str) -> String {
    std::fs::read_to_string(fixture("scripts").join(name)).unwrap()
}

/// What the site shows for a code with a required member.
fn site_snippet(acme: &Project, language: &str) -> String {
    acme.run("site", 0);
    snippet_on(&acme.read("site/errors/ACME-PAY-402/index.html"), language)
}

fn snippet_on(page: &str, language: &str) -> String {
    let html = between(page, &format!("<pre data-language=\"{language}\">"), "</pre>");
    let text: String = html.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text)).collect();
    text.replace("&quot;", "\"").replace("&amp;", "&")
}

fn run_in(folder: PathBuf, program: impl Into<PathBuf>, arguments: &str) -> String {
    succeed(Command::new(program.into()).current_dir(folder).args(arguments.split(' ')).env("GOTOOLCHAIN", "local"))
}

#[test]
fn the_rust_snippet_on_the_kit_is_the_one_that_the_fixtures_compile() {
    let shop = Project::copy_of(&repository("codegen/tests/fixtures/shop"));
    shop.run("site", 0);
    let snippet = snippet_on(&shop.read("site/problems/SHOP-PAY-402/index.html"), "rust");
    assert_eq!(snippet, between(include_str!("../fixtures/site-snippet.md"), "ErrorCode;", "\n# assert"));
}

#[test]
fn the_rust_snippet_without_the_kit_runs() {
    let acme = Project::acme();
    acme.run("generate --only rust", 0);
    acme.write("main.rs", format!("use acme::ErrorCode;\nfn main() {{ {} }}", site_snippet(&acme, "rust")));
    run_in(acme.path(""), "rustc", "--edition=2024 --crate-type=lib --crate-name=acme generated/src/lib.rs");
    run_in(acme.path(""), "rustc", "--edition=2024 --extern acme=libacme.rlib main.rs");
    succeed(&mut Command::new(acme.path("main")));
}

#[test]
fn openapi_groups_the_codes_of_a_status_and_types_their_members() {
    let acme = Project::acme();
    acme.run("generate --only openapi", 0);
    let document: Value = serde_yaml::from_str(&acme.read("generated/openapi/components.yaml")).unwrap();
    let codes = |response: &str| -> Vec<_> {
        let schema = &document["components"]["responses"][response]["content"]["application/problem+json"]["schema"];
        schema["discriminator"]["mapping"].as_mapping().unwrap().keys().map(|code| code.as_str().unwrap()).collect()
    };
    assert_eq!(codes("Problem402"), ["ACME-PAY-402", "ACME-PAY-410", "ACME-CARD-402", "HEPH-HTTP-402"]);
    assert!(codes("Problem401").starts_with(&["ACME-AUTH-401", "HEPH-AUTH-401"]));

    let schemas = &document["components"]["schemas"];
    let own = &schemas["Pay402Problem"]["allOf"][1];
    assert_eq!(own["required"], Value::from(vec!["code", "balance"]));
    assert_eq!(own["properties"]["accounts"]["items"]["type"], "string");
    assert_eq!(schemas["Pay410Problem"]["deprecated"], true);
}

#[test]
fn guidance_reaches_no_client_and_absent_registries_leave_no_file() {
    let acme = Project::copy_of(&fixture("acme"));
    acme.run("generate --only openapi,typescript,python,go", 0);
    for path in ["openapi/components.yaml", "typescript/errors.ts", "python/acme_catalogue/errors.py", "go/errors.go"] {
        let text = acme.read(&format!("generated/{path}"));
        assert!(text.contains("Card declined") && !text.contains("acquirer"), "{path}");
    }
    assert!(!acme.path("generated/go/currencies.go").exists());
    assert!(!acme.read("generated/typescript/index.ts").contains("currencies"));
}

#[test]
#[ignore = "needs .ci/setup/client-tools"]
fn openapi_is_valid_and_describes_the_vectors() {
    for (catalogue, prefix) in catalogues() {
        let mut documents = "generated/openapi/components.yaml".to_owned();
        if prefix == "acme" {
            catalogue.write("api.yaml", manual::block("docs/openapi.md", "yaml"));
            documents += " api.yaml";
        }
        run_in(catalogue.path(""), tool("python/bin/openapi-spec-validator"), &documents);
        catalogue.write("generated/check.py", script("openapi.py"));
        run_in(catalogue.path("generated"), tool("python/bin/python"), "check.py");
    }
}

#[test]
#[ignore = "needs .ci/setup/client-tools"]
fn typescript_compiles_strictly_and_passes_the_vectors() {
    const STRICT: &str = "--strict --noUncheckedIndexedAccess --exactOptionalPropertyTypes --noUnusedLocals \
        --noPropertyAccessFromIndexSignature --erasableSyntaxOnly --verbatimModuleSyntax";
    for (catalogue, prefix) in catalogues() {
        let write = |name: &str, text: String| catalogue.write(&format!("generated/typescript/{name}"), text);
        let vectors = catalogue.read("generated/vectors/errors.json");
        write("package.json", r#"{"type": "module"}"#.to_owned());
        write("cases.ts", format!("export const {{ cases }}: {{ cases: any[] }} = ({vectors}) as any;"));
        write("assert.ts", script("assert.ts"));
        let mut programs = vec![("vectors", script("vectors.ts"))];
        if prefix == "acme" {
            let imports = "import { ErrorCode, buildProblem, isProblem, parseProblem } from './index.js';";
            let snippet = site_snippet(&catalogue, "typescript");
            programs.push(("snippet", format!("{imports}\nconst body = '';\n{snippet}\nconsole.log(problem);")));
            programs.extend([("acme", script("acme.ts")), ("manual", manual::block("docs/clients.md", "typescript"))]);
        }
        if prefix == "x9" {
            let call = "buildProblem('X9-SELF-000', { members: { class: '', retryAfter: [] } })";
            programs.push(("awkward", format!("import {{ buildProblem }} from './index.js';\n{call};")));
        }
        let mut arguments = format!("{STRICT} --target es2019 --module nodenext --outDir out");
        for (name, text) in &programs {
            write(&format!("{name}.ts"), text.clone());
            arguments += &format!(" {name}.ts");
        }
        let folder = || catalogue.path("generated/typescript");
        run_in(folder(), tool("node_modules/.bin/tsc"), &arguments);
        for (name, _) in programs {
            let printed = run_in(folder(), "node", &format!("out/{name}.js"));
            assert!(name != "manual" || printed == "30 2\n", "{printed}");
        }
    }
}

#[test]
#[ignore = "needs .ci/setup/client-tools"]
fn python_type_checks_strictly_and_passes_the_vectors() {
    let cache = tempfile::tempdir().unwrap();
    for (catalogue, prefix) in catalogues() {
        let mut programs = vec![("vectors", script("vectors.py").replace("acme_", &format!("{prefix}_")))];
        if prefix == "acme" {
            let snippet = site_snippet(&catalogue, "python");
            programs.push(("snippet", format!("from acme_catalogue import *\nbody = '{{}}'\n{snippet}")));
            programs.extend([("acme", script("acme.py")), ("manual", manual::block("docs/clients.md", "python"))]);
        }
        let folder = || catalogue.path("generated/python");
        for (name, text) in programs {
            catalogue.write(&format!("generated/python/{name}.py"), text);
            let printed = run_in(folder(), tool("python/bin/python"), &format!("-W error {name}.py"));
            assert!(name != "manual" || printed == "30 2\n", "{printed}");
        }
        let mut mypy = Command::new(tool("python/bin/mypy"));
        succeed(mypy.current_dir(folder()).args(["--strict", "."]).env("MYPY_CACHE_DIR", cache.path()));
    }
}

#[test]
#[ignore = "needs .ci/setup/client-tools"]
fn go_is_formatted_vets_clean_and_passes_the_vectors() {
    let installed = |name: &str| Some(tool("go/bin").join(name)).filter(|path| path.exists()).unwrap_or(name.into());
    for (catalogue, prefix) in catalogues() {
        let folder = || catalogue.path("generated/go");
        let write = |name: &str, text: String| catalogue.write(&format!("generated/go/{name}"), text);
        assert_eq!(run_in(folder(), installed("gofmt"), "-d ."), "");
        write("go.mod", "module example.com/acme\n\ngo 1.18\n".to_owned());
        write("vectors_test.go", script("vectors_test.go").replace("acmecatalogue", &format!("{prefix}catalogue")));
        if prefix == "acme" {
            let (start, snippet) =
                ("package snippet\nimport acme \"example.com/acme\"", site_snippet(&catalogue, "go"));
            write("snippet/snippet.go", format!("{start}\nfunc _(body []byte) bool {{\n{snippet}\nreturn found\n}}"));
            write("acme_test.go", script("acme_test.go"));
            write("manual/main.go", manual::block("docs/clients.md", "go"));
            assert_eq!(run_in(folder(), installed("go"), "run -trimpath ./manual"), "30 2\n");
        }
        run_in(folder(), installed("go"), "vet -trimpath ./...");
        run_in(folder(), installed("go"), "test -trimpath -vet=off .");
    }
}
