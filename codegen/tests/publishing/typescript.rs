//! The `typescript` target.

use crate::clients::{catalogues, run_in, script, snippet};
use crate::project::Project;
use crate::support::{between, tool};

#[test]
#[ignore = "needs .ci/setup/client-tools"]
fn typescript_compiles_strictly_and_passes_the_vectors() {
    catalogues().iter().for_each(check);
}

pub fn check((catalogue, prefix): &(Project, String)) {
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
