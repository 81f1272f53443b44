//! What the tests of the targets outside Rust share. Each language's own tools judge it, on catalogues of every shape.

use std::path::PathBuf;
use std::process::Command;

use crate::project::{Project, outcome};
use crate::publishing::support::{WIRE, between, fixture, repository, succeed};
use crate::publishing::{awkward_names, go, java, openapi, python, typescript};

/// Each catalogue, generated, with its prefix in lower case.
pub fn catalogues() -> Vec<(Project, String)> {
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

pub fn generated(catalogue: Project) -> (Project, String) {
    let prefix = between(&catalogue.read("spec/hephgen.yaml"), "prefix: ", "\n").trim_matches('"').to_lowercase();
    catalogue.run("generate", 0);
    (catalogue, prefix)
}

pub fn script(name: &str) -> String {
    std::fs::read_to_string(fixture("scripts").join(name)).unwrap()
}

/// What the Markdown page shows, for the catalogues that have a code with required members.
pub fn snippet(catalogue: &Project, prefix: &str, language: &str) -> Option<String> {
    let page = format!("generated/docs/errors/{}-PAY-402.md", prefix.to_uppercase());
    catalogue.has(&page).then(|| between(&catalogue.read(&page), &format!("```{language}\n"), "\n```").to_owned())
}

pub fn run_in(folder: PathBuf, program: impl Into<PathBuf>, arguments: &str) -> String {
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
#[ignore = "needs HEPHKIT_REFERENCE and .ci/setup/client-tools"]
fn reference_catalogues_pass_their_vectors_in_every_language() {
    let folder = PathBuf::from(std::env::var_os("HEPHKIT_REFERENCE").unwrap()).join("catalogues");
    for source in ["smartbear.csv", "belgif.csv", "CAMARA_common.yaml", "twilio.json"] {
        let team = Project::empty();
        // The exit code says whether the source has flawed rows, as one does.
        outcome(team.command("init --prefix TEAM --type-base https://team.example/ --from").arg(folder.join(source)));
        let team = generated(team);
        for check in [typescript::check, python::check, go::check, openapi::check] {
            check(&team);
        }
        // The largest is the one that meets the JVM's limits.
        if source == "twilio.json" {
            java::check(&team);
        }
    }
}

/// Names `target` in `packages`, unless the catalogue does, and generates it again.
pub fn add_package(catalogue: &Project, target: &str, name: &str) {
    let mut settings: serde_yaml::Value = serde_yaml::from_str(&catalogue.read("spec/hephgen.yaml")).unwrap();
    if settings["packages"][target].is_null() {
        settings["packages"][target] = name.into();
        catalogue.write("spec/hephgen.yaml", serde_yaml::to_string(&settings).unwrap());
        catalogue.run(&format!("generate --only {target}"), 0);
    }
}

/// Our own events, and those with awkward names, generated. Each comes with its example events as a JSON list.
pub fn with_events() -> [(Project, String); 2] {
    let settings = "{ prefix: HEPH, type_base: 'https://odd.example/', version: 1.0.0, kit: true }";
    let odd = Project::empty().with("spec/hephgen.yaml", settings);
    odd.write("spec/events.yaml", awkward_names::event_registry(&odd));
    [Project::copy_of(&repository("")), odd].map(|project| {
        project.run("generate", 0);
        let files = project.path("generated/examples/events").read_dir().unwrap();
        let examples = Vec::from_iter(files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()));
        (project, format!("[{}]", examples.join(",")))
    })
}
