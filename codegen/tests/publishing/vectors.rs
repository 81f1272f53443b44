//! The vectors that every language runs, held against `audit`.

use serde_json::Value;

use crate::project::Project;
use crate::publishing::audit::audit;
use crate::publishing::support::WIRE;

fn cases(catalogue: &Project, name: &str) -> Vec<Value> {
    let mut file: Value = catalogue.read(&format!("generated/vectors/{name}.json")).parse().unwrap();
    serde_json::from_value(file["cases"].take()).unwrap()
}

#[test]
fn audit_passes_what_is_built_and_exactly_the_bodies_that_conform() {
    for catalogue in WIRE.map(Project::wire).into_iter().chain([Project::acme()]) {
        catalogue.run("generate --only vectors", 0);
        let building = cases(&catalogue, "errors");
        let media_type = building[0]["expect"]["media_type"].as_str().unwrap();
        let response = |status: &Value, body: &str| {
            format!("HTTP/2 {status} \r\ncontent-type: {media_type}\r\nretry-after: 1\r\n\r\n{body}\n")
        };
        let built =
            building.iter().map(|case| response(&case["expect"]["status"], &case["expect"]["body"].to_string()));
        let mut sound = Vec::from_iter(built);
        let mut faulty = Vec::new();
        for case in cases(&catalogue, "parsing") {
            let kind = if case["expect"]["conforms"] == true { &mut sound } else { &mut faulty };
            kind.push(response(&case["input"]["status"], case["input"]["body"].as_str().unwrap()));
        }
        for (responses, failed) in [(&sound, 0), (&faulty, faulty.len())] {
            let (_, report) = audit(&catalogue, responses.concat());
            assert!(!responses.is_empty() && report["error_responses"] == responses.len(), "{report:#}");
            assert_eq!(report["failed"], failed, "{report:#}");
        }
    }
}

#[test]
fn a_bare_status_gets_the_code_that_stands_for_it_and_never_a_particular_one() {
    let errors = "
- { code: card_expired, status: 400, title: Card expired }
- { code: NOT_FOUND, status: 404, title: Nothing }
- { code: lost, title: Lost, replaces: HEPH-NF-404 }
- { code: 7, status: [400, 422], title: Validation failed }
- { code: conflict, status: 409, title: Busy, members: [{ name: with, type: string, required: true, description: D }] }
- { code: gone, status: 410, title: Gone, retired: 1.0.0 }
- { code: INTERNAL, status: 500, title: Oops }
";
    let settings = "{ prefix: SHOP, type_base: 'urn:shop:', version: 1.0.0, code_pattern: '.+' }";
    let template = "{% for it in bare_statuses + [fallbacks.client] %}{{ it.status }}={{ it.error.code }} {% endfor %}";
    let shop = Project::empty()
        .with("spec/hephgen.yaml", settings)
        .with("spec/errors.yaml", errors)
        .with("spec/targets/bare/target.yaml", "files: [{ template: bare.jinja, path: bare.txt }]")
        .with("spec/targets/bare/bare.jinja", template);
    shop.run("generate --only bare", 0);
    assert_eq!(shop.read("generated/bare/bare.txt").trim(), "404=lost 422=7 500=INTERNAL 422=7");
}
