//! The `typescript` target.

use std::process::Command;

use crate::project::Project;
use crate::publishing::adapters;
use crate::publishing::clients::{add_package, catalogues, run_in, script, snippet, with_events};
use crate::publishing::support::{fixture, tool};

const STRICT: &str = "--strict --noUncheckedIndexedAccess --exactOptionalPropertyTypes --noUnusedLocals \
    --noUnusedParameters --noPropertyAccessFromIndexSignature --noImplicitOverride --erasableSyntaxOnly \
    --verbatimModuleSyntax --ignoreConfig --module nodenext";

fn tsc(project: &Project, folder: &str, arguments: &str) {
    run_in(project.path(folder), tool("node_modules/.bin/tsc"), &format!("{STRICT} {arguments}"));
}

#[test]
#[ignore = "needs .ci/setup/client-tools"]
fn typescript_compiles_strictly_and_passes_the_vectors() {
    catalogues().iter().for_each(check);
}

pub fn check((catalogue, prefix): &(Project, String)) {
    let snippet = snippet(catalogue, prefix, "typescript");
    add_package(catalogue, "typescript", "@acme/errors");
    let folder = || catalogue.path("generated/typescript");
    let write = |name: &str, text: String| catalogue.write(&format!("generated/typescript/{name}"), text);
    write("assert.ts", script("assert.ts"));

    let mut programs = Vec::from_iter(snippet.map(|it| ("snippet", format!("const body = '';\n{it}\nvoid error;"))));
    match prefix.as_str() {
        "acme" => programs.extend([
            ("acme", script("acme.ts")),
            ("manual", manual::block("docs/catalogue/clients.md", "typescript")),
        ]),
        "typed" => programs.push(("typed", script("typed.ts"))),
        "urns" => programs.push(("urns", script("urns.ts"))),
        "x9" => {
            let call = "buildProblem('X9-SELF-000', { members: { class: '', retryAfter: [] } })";
            programs.push(("awkward", format!("import {{ buildProblem }} from './index.js';\n{call};")));
        }
        _ => {}
    }
    let mut arguments = "--target es2019 --rootDir . --outDir dist index.ts express.ts fastify.ts".to_owned();
    for (name, text) in &programs {
        write(&format!("{name}.ts"), text.clone());
        arguments += &format!(" {name}.ts");
    }
    tsc(catalogue, "generated/typescript", &arguments);
    run_in(folder(), "node", "conformance.mjs");
    for (name, _) in programs {
        let printed = run_in(folder(), "node", &format!("dist/{name}.js"));
        assert!(name != "manual" || printed == "30 2\n", "{printed}");
    }
}

#[test]
#[ignore = "needs .ci/setup/client-tools"]
fn events_are_a_tagged_union_that_holds_every_example() {
    for (project, examples) in with_events() {
        let import = "import type { HosEvent } from './events.js';";
        let mut program = format!("{import}\nexport const examples: HosEvent[] = {examples};\n");
        if project.has("generated/examples/events/unit.status_changed.json") {
            program += &script("events.ts");
        }
        project.write("generated/typescript/examples.ts", program);
        project.write("generated/typescript/package.json", r#"{"type": "module"}"#);
        tsc(&project, "generated/typescript", "--noEmit examples.ts");
    }
}

#[test]
#[ignore = "needs .ci/setup/client-tools"]
fn tsc_takes_more_codes_with_members_than_it_could_compare_in_pairs() {
    let entry = |n| {
        format!(
            "- {{code: c{n}, title: T, members: [{{name: m{n}, type: integer, required: true, description: D}}]}}\n"
        )
    };
    let many = Project::empty()
        .with("spec/hephgen.yaml", "{ prefix: MANY, type_base: 'urn:many:', version: 1.0.0, code_pattern: '.+' }")
        .with("spec/errors.yaml", (0..1500).map(entry).collect::<String>());
    many.run("generate --only typescript", 0);
    many.write("generated/typescript/package.json", r#"{"type": "module"}"#);
    many.write("generated/typescript/many.ts", script("many.ts"));
    tsc(&many, "generated/typescript", "--noEmit many.ts");
}

/// Installs what `npm pack` makes, and compiles the server against that and the framework's own types.
fn server(shop: &Project, framework: &str) -> Command {
    let script = fixture("servers/install_package.sh");
    run_in(shop.path(""), script, tool("").to_str().unwrap());
    std::fs::copy(fixture(&format!("servers/{framework}.mts")), shop.path("app/server.mts")).unwrap();
    tsc(shop, "app", "--skipLibCheck --types node server.mts");
    let mut node = Command::new("node");
    node.arg(shop.path("app/server.mjs"));
    node
}

#[test]
#[ignore = "needs .ci/setup/client-tools and web-frameworks"]
fn express_sends_only_registered_problems() {
    adapters::check("typescript: '@shop/errors'", |shop| server(shop, "express"));
}

#[test]
#[ignore = "needs .ci/setup/client-tools and web-frameworks"]
fn fastify_sends_only_registered_problems() {
    adapters::check("typescript: '@shop/errors'", |shop| server(shop, "fastify"));
}
