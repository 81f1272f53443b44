//! Catalogues that are in use, from their own files to compiled clients and an audit.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::{Value, json};

use crate::adoption::INIT;
use crate::adoption::import::load;
use crate::project::{Project, assert_has, expect, outcome};

const PROBLEM: &str = "application/problem+json";

fn reference(path: &str) -> PathBuf {
    PathBuf::from(env::var_os("HEPHKIT_REFERENCE").unwrap()).join(path)
}

/// Imports twice, and gives the lines that were reported.
fn import(path: &str, found: usize) -> (Project, Vec<u64>) {
    let team = Project::empty();
    let run = |command: &str| -> Value {
        let (_, printed) = outcome(team.command(&format!("--format json {command}")).arg(reference(path)));
        serde_json::from_str(&printed).unwrap()
    };
    let first = run(&format!("{INIT} --from"));
    let diagnostics = first["diagnostics"].as_array().unwrap().iter();
    let reported: Vec<_> =
        diagnostics.filter(|it| it["severity"] == "error").map(|it| it["line"].as_u64().unwrap()).collect();
    assert_eq!(first["found"], found, "{first:#}");
    assert_eq!(first["imported"], found - reported.len(), "{first:#}");

    let second = run("import");
    assert_eq!(second["unchanged"], first["imported"]);
    assert!(!second["changes"].to_string().contains("wrote"));
    (team, reported)
}

/// Generates, builds the site, releases, and hands each target to its own compiler.
fn publish(team: &Project) {
    for command in ["generate", "site", "release 1.0.0", "generate", "check"] {
        team.run(command, 0);
    }
    let tool = |path: &str| Path::new(env!("CARGO_MANIFEST_DIR")).join("target/tools").join(path);
    let go = Some(tool("go/bin/go")).filter(|path| path.exists()).unwrap_or("go".into());
    let commands = [
        ("", "rustc".into(), "--edition=2024 --crate-type=lib --emit=metadata -Dwarnings src/lib.rs"),
        ("typescript", tool("node_modules/.bin/tsc"), "--strict --noEmit"),
        ("python", tool("python/bin/python"), "-W error -c __import__('acme_catalogue')"),
        ("python", tool("python/bin/mypy"), "--strict -m acme_catalogue"),
        ("go", go, "vet -trimpath ./..."),
        ("openapi", tool("python/bin/openapi-spec-validator"), "components.yaml"),
    ];
    for (folder, program, arguments) in commands {
        let folder = team.path("generated").join(folder);
        if arguments != "components.yaml" || !load(team).errors.is_empty() {
            expect(Command::new(program).current_dir(folder).args(arguments.split(' ')).env("GOTOOLCHAIN", "local"), 0);
        }
    }
}

/// Every body passes, and together they have every code.
fn audit(team: &Project, media_type: &str, bodies: &[Value]) {
    let response = |body: &Value| format!("HTTP/2 {}\ncontent-type: {media_type}\n\n{body}\n", body["status"]);
    team.write("seen.txt", String::from_iter(bodies.iter().map(response)));
    let report: Value = serde_json::from_str(&team.run("audit seen.txt --format json", 0)).unwrap();
    assert_eq!(report["error_responses"], bodies.len());
    assert_eq!([&report["diagnostics"], &report["never_seen"]], [&json!([]); 2]);
}

/// The rows of a sheet as problems, but for those on the lines `left_out`. Each must be registered as it is there.
fn problems(team: &Project, path: &str, left_out: &[u64]) -> Vec<Value> {
    let rows = csv::Reader::from_path(reference(path)).unwrap().into_records().map(Result::unwrap);
    let rows: Vec<_> = rows.filter(|row| !left_out.contains(&(row.position().unwrap().record() + 1))).collect();
    let errors = load(team).errors;
    assert_eq!(rows.len(), errors.len());
    let problem = |(row, entry): (&csv::StringRecord, &hephkit_codegen::model::ErrorEntry)| {
        let status: u16 = row[1].parse().unwrap();
        assert_eq!((&*entry.code, &entry.statuses[..], &*entry.type_url), (&row[0], &[status][..], &row[5]));
        let detail = if row[3].is_empty() { &row[4] } else { &row[3] };
        json!({"type": &row[5], "title": &row[2], "status": status, "detail": detail, "code": &row[0]})
    };
    rows.iter().zip(&errors).map(problem).collect()
}

#[test]
#[ignore = "needs HEPHKIT_REFERENCE and .ci/setup/client-tools"]
fn reference_smartbear_loses_only_its_two_rows_without_a_code_and_one_repeat() {
    let (team, reported) = import("catalogues/smartbear.csv", 20);
    assert_eq!(reported, [12, 13, 15]);
    audit(&team, PROBLEM, &problems(&team, "catalogues/smartbear.csv", &reported));
    publish(&team);
}

#[test]
#[ignore = "needs HEPHKIT_REFERENCE and .ci/setup/client-tools"]
fn reference_belgif_is_told_apart_by_urns() {
    let (team, _) = import("catalogues/belgif.csv", 13);
    let pointers = "type: /type, title: /title, status: /status, detail: /detail";
    team.append("spec/hephgen.yaml", &format!("body: {{media_type: {PROBLEM}, {pointers}}}\n"));
    let mut bodies = problems(&team, "catalogues/belgif.csv", &[]);
    bodies.iter_mut().for_each(|body| drop(body.as_object_mut().unwrap().remove("code")));
    audit(&team, PROBLEM, &bodies);
    publish(&team);
}

#[test]
#[ignore = "needs HEPHKIT_REFERENCE and .ci/setup/client-tools"]
fn reference_camara_passes_its_own_examples() {
    let (team, reported) = import("catalogues/CAMARA_common.yaml", 27);
    assert!(reported.is_empty());
    let document: Value =
        serde_yaml::from_slice(&fs::read(reference("catalogues/CAMARA_common.yaml")).unwrap()).unwrap();
    let responses = document["components"]["responses"].as_object().unwrap().values();
    let examples = responses.flat_map(|it| it["content"]["application/json"]["examples"].as_object().unwrap().values());
    let bodies: Vec<_> = examples.map(|example| example["value"].clone()).collect();
    for entry in load(&team).errors {
        let example = bodies.iter().find(|body| body["code"] == entry.code).unwrap();
        assert_eq!(json!([entry.statuses, entry.detail_hint]), json!([[example["status"]], example["message"]]));
    }
    audit(&team, "application/json", &bodies);
    publish(&team);
}

#[test]
#[ignore = "needs HEPHKIT_REFERENCE and .ci/setup/client-tools"]
fn reference_twilio_keeps_its_numbers() {
    let (team, _) = import("catalogues/twilio.json", 1953);
    let rows: Vec<Value> = serde_json::from_slice(&fs::read(reference("catalogues/twilio.json")).unwrap()).unwrap();
    let registered = Vec::from_iter(load(&team).errors.iter().map(|entry| json!([entry.code_json(), entry.statuses])));
    assert_eq!(registered, Vec::from_iter(rows.iter().map(|row| json!([row["code"], []]))));

    team.append(
        "spec/hephgen.yaml",
        "body: {media_type: application/json, code: /code, detail: /message, status: /status}\n",
    );
    let body = |row: &Value| json!({"code": row["code"], "message": row["message"], "status": 400});
    audit(&team, "application/json", &Vec::from_iter(rows.iter().map(body)));
    publish(&team);
}

#[test]
#[ignore = "needs HEPHKIT_REFERENCE and .ci/setup/client-tools"]
fn reference_semconv_gives_all_942_attributes() {
    let (team, _) = import("semconv", 942);
    let attributes = load(&team).attributes;
    assert_eq!(attributes.len(), 942);
    assert_eq!(attributes.iter().filter(|it| it.is_template).count(), 41);
    assert_eq!(attributes.iter().filter(|it| it.deprecated.is_some()).count(), 206);
    assert_eq!(attributes.iter().filter(|it| !it.examples.is_empty()).count(), 836);
    assert_eq!(team.read("spec/attributes.yaml").matches("\n  values:\n").count(), 171);

    let named = |name: &str| attributes.iter().find(|it| it.name == name).unwrap();
    assert_eq!(named("messaging.client.id").constant, "MESSAGING_CLIENT_ID");
    assert!(named("user.email").pii && named("user.id").pii);
    assert!(named("enduser.id").pii && named("db.query.text").pii && !named("http.request.method").pii);
    publish(&team);
}

#[test]
#[ignore = "needs HEPHKIT_REFERENCE"]
fn reference_registries_of_heph_spec_are_adopted_where_they_are() {
    let team = Project::empty();
    let files =
        ["spec/errors.yaml", "spec/currencies.yaml", "spec/currencies.source.yaml", "conventions/attributes.yaml"];
    for path in files {
        team.write(path, fs::read(reference("heph-registries").join(path)).unwrap());
    }
    team.run("import .", 0);
    team.run("generate", 0);
    assert_has(&team.read("generated/src/error_code.rs"), &["https://hephkit.dev/errors/HEPH-VAL-422"]);
    assert!(team.has("generated/src/attribute.rs"));
}
