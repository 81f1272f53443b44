//! The targets outside Rust, judged by each language's own tools on catalogues of every shape.

use std::path::PathBuf;
use std::process::Command;

use serde_yaml::Value;

use crate::awkward_names;
use crate::project::{Project, outcome};
use crate::support::{WIRE, between, fixture, repository, succeed, tool};

/// Each catalogue, generated, with its prefix in lower case.
fn catalogues() -> Vec<(Project, String)> {
    // mypy treats a long list of overloads differently, and there is one for each code with members. From 316 codes,
    // tsc refuses a type that pairs each with each.
    let code = |n| {
        let members = if n < 160 { "[{name: count, type: integer, description: D}]" } else { "[]" };
        format!(
            "- {{code: ACME-MANY-{n}, status: 400, title: T, area: MANY, detail_hint: H, guidance: G, members: {members}}}\n"
        )
    };
    let acme = Project::acme();
    acme.append("spec/errors.yaml", &(100..400).map(code).collect::<String>());
    let projects = [acme, Project::copy_of(&repository("")), Project::awkward()];
    projects.into_iter().chain(WIRE.map(Project::wire)).chain(awkward_names::projects(1, "")).map(generated).collect()
}

fn generated(catalogue: Project) -> (Project, String) {
    let prefix = between(&catalogue.read("spec/hephgen.yaml"), "prefix: ", "\n").trim_matches('"').to_lowercase();
    catalogue.run("generate", 0);
    (catalogue, prefix)
}

fn script(name: &str) -> String {
    std::fs::read_to_string(fixture("scripts").join(name)).unwrap()
}

/// What the Markdown page shows, for the catalogues that have a code with required members.
fn snippet(catalogue: &Project, prefix: &str, language: &str) -> Option<String> {
    let page = format!("generated/docs/errors/{}-PAY-402.md", prefix.to_uppercase());
    catalogue.has(&page).then(|| between(&catalogue.read(&page), &format!("```{language}\n"), "\n```").to_owned())
}

fn run_in(folder: PathBuf, program: impl Into<PathBuf>, arguments: &str) -> String {
    succeed(Command::new(program.into()).current_dir(folder).args(arguments.split(' ')).env("GOTOOLCHAIN", "local"))
}

#[test]
fn the_site_shows_the_snippets_that_are_compiled_from_the_markdown_page() {
    let (typed, prefix) = generated(Project::wire("typed"));
    typed.run("site", 0);
    let page = typed.read("site/errors/TYPED-PAY-402/index.html");
    for language in ["rust", "typescript", "python", "go"] {
        let html = between(&page, &format!("<pre data-language=\"{language}\">\n"), "</pre>");
        let text: String = html.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text)).collect();
        assert_eq!(Some(text.replace("&amp;", "&")), snippet(&typed, &prefix, language));
    }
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
    let formats = ["balance", "overdraft_rate"].map(|name| own["properties"][name]["format"].as_str());
    assert_eq!(formats, [Some("int64"), Some("double")]);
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
    catalogues().iter().for_each(check_openapi);
}

#[test]
#[ignore = "needs .ci/setup/client-tools"]
fn typescript_compiles_strictly_and_passes_the_vectors() {
    catalogues().iter().for_each(check_typescript);
}

#[test]
#[ignore = "needs .ci/setup/client-tools"]
fn python_type_checks_strictly_and_passes_the_vectors() {
    catalogues().iter().for_each(check_python);
}

#[test]
#[ignore = "needs .ci/setup/client-tools"]
fn go_is_formatted_vets_clean_and_passes_the_vectors() {
    catalogues().iter().for_each(check_go);
}

#[test]
#[ignore = "needs HEPHKIT_REFERENCE and .ci/setup/client-tools"]
fn reference_catalogues_pass_their_vectors_in_every_language() {
    let folder = PathBuf::from(std::env::var_os("HEPHKIT_REFERENCE").unwrap()).join("catalogues");
    for source in ["smartbear.csv", "belgif.csv", "CAMARA_common.yaml", "twilio.json"] {
        let team = Project::empty();
        // The exit code says whether the source has flawed rows, as one does.
        outcome(team.command("init --prefix TEAM --type-base https://team.example/ --from").arg(folder.join(source)));
        let team = generated(team);
        for check in [check_typescript, check_python, check_go, check_openapi] {
            check(&team);
        }
    }
}

fn check_openapi((catalogue, prefix): &(Project, String)) {
    let mut documents = "generated/openapi/components.yaml".to_owned();
    if prefix == "acme" {
        catalogue.write("api.yaml", manual::block("docs/catalogue/openapi.md", "yaml"));
        documents += " api.yaml";
    }
    run_in(catalogue.path(""), tool("python/bin/openapi-spec-validator"), &documents);
    catalogue.write("generated/check.py", script("openapi.py"));
    run_in(catalogue.path("generated"), tool("python/bin/python"), "check.py");
}

fn check_typescript((catalogue, prefix): &(Project, String)) {
    const STRICT: &str = "--strict --noUncheckedIndexedAccess --exactOptionalPropertyTypes --noUnusedLocals \
        --noUnusedParameters --noPropertyAccessFromIndexSignature --erasableSyntaxOnly --verbatimModuleSyntax";
    let folder = || catalogue.path("generated/typescript");
    let write = |name: &str, text: String| catalogue.write(&format!("generated/typescript/{name}"), text);
    let cases = |name: &str| {
        let path = format!("generated/vectors/{name}.json");
        let text = if catalogue.has(&path) { catalogue.read(&path) } else { r#"{"cases": []}"#.to_owned() };
        format!("any[] = JSON.parse({}).cases;", serde_json::Value::from(text))
    };
    if catalogue.has("generated/typescript/package.json") {
        run_in(folder(), tool("node_modules/.bin/tsc"), "--project .");
        std::fs::remove_file(folder().join("tsconfig.json")).unwrap();
        let name = between(&catalogue.read("generated/typescript/package.json"), "\"name\": ", ",").to_owned();
        write("use.mjs", format!("import {{ buildProblem }} from {name};\nconsole.log(typeof buildProblem);"));
        assert_eq!(run_in(folder(), "node", "use.mjs"), "function\n");
    } else {
        write("package.json", r#"{"type": "module"}"#.to_owned());
    }
    write(
        "cases.ts",
        format!("export const building: {}\nexport const parsing: {}", cases("errors"), cases("parsing")),
    );
    write("assert.ts", script("assert.ts"));

    let mut programs = vec![("vectors", script("vectors.ts"))];
    programs.extend(snippet(catalogue, prefix, "typescript").map(|snippet| {
        let imports = "import { ErrorCode, buildProblem, isProblem, parseProblem } from './index.js';";
        ("snippet", format!("{imports}\nconst body = '';\n{snippet}\nconsole.log(problem);"))
    }));
    match prefix.as_str() {
        "acme" => programs.extend([
            ("acme", script("acme.ts")),
            ("manual", manual::block("docs/catalogue/clients.md", "typescript")),
        ]),
        "typed" => programs.push(("typed", script("typed.ts"))),
        "x9" => {
            let call = "buildProblem('X9-SELF-000', { members: { class: '', retryAfter: [] } })";
            programs.push(("awkward", format!("import {{ buildProblem }} from './index.js';\n{call};")));
        }
        _ => {}
    }
    let mut arguments = format!("{STRICT} --target es2019 --module nodenext --outDir out");
    for (name, text) in &programs {
        write(&format!("{name}.ts"), text.clone());
        arguments += &format!(" {name}.ts");
    }
    run_in(folder(), tool("node_modules/.bin/tsc"), &arguments);
    for (name, _) in programs {
        let printed = run_in(folder(), "node", &format!("out/{name}.js"));
        assert!(name != "manual" || printed == "30 2\n", "{printed}");
    }
}

fn check_python((catalogue, prefix): &(Project, String)) {
    let folder = || catalogue.path("generated/python");
    let mut programs = vec![("vectors", script("vectors.py").replace("acme_", &format!("{prefix}_")))];
    let start = format!("from {prefix}_catalogue import *\nbody = '{{}}'");
    programs.extend(snippet(catalogue, prefix, "python").map(|snippet| ("snippet", format!("{start}\n{snippet}"))));
    match prefix.as_str() {
        "acme" => programs
            .extend([("acme", script("acme.py")), ("manual", manual::block("docs/catalogue/clients.md", "python"))]),
        "typed" => programs.push(("typed", script("typed.py"))),
        _ => {}
    }
    for (name, text) in programs {
        catalogue.write(&format!("generated/python/{name}.py"), text);
        let printed = run_in(folder(), tool("python/bin/python"), &format!("-W error {name}.py"));
        assert!(name != "manual" || printed == "30 2\n", "{printed}");
    }
    // The cache saves checking the standard library for each catalogue.
    let cache = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("mypy");
    succeed(
        Command::new(tool("python/bin/mypy"))
            .current_dir(folder())
            .args(["--strict", "."])
            .env("MYPY_CACHE_DIR", cache),
    );
}

fn check_go((catalogue, prefix): &(Project, String)) {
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
