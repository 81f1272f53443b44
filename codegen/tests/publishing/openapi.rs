//! The `openapi` target.

use serde_yaml::Value;

use crate::project::Project;
use crate::publishing::clients::{catalogues, run_in, script};
use crate::publishing::support::{fixture, tool};

#[test]
fn openapi_groups_the_codes_of_a_status_and_types_their_members() {
    let acme = Project::acme();
    acme.run("generate --only openapi", 0);
    let document: Value = serde_yaml::from_str(&acme.read("generated/openapi/components.yaml")).unwrap();
    let codes = |response: &str| -> Vec<_> {
        let examples =
            &document["components"]["responses"][response]["content"]["application/problem+json"]["examples"];
        examples.as_mapping().unwrap().keys().map(|code| code.as_str().unwrap()).collect()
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
#[ignore = "needs .ci/setup/client-tools"]
fn openapi_is_valid_and_describes_the_vectors() {
    catalogues().iter().for_each(check);
}

pub fn check((catalogue, prefix): &(Project, String)) {
    let mut documents = "generated/openapi/components.yaml".to_owned();
    if prefix == "acme" {
        catalogue.write("api.yaml", manual::block("docs/catalogue/openapi.md", "yaml"));
        documents += " api.yaml";
    }
    run_in(catalogue.path(""), tool("python/bin/openapi-spec-validator"), &documents);
    catalogue.write("generated/check.py", script("openapi.py"));
    run_in(catalogue.path("generated"), tool("python/bin/python"), "check.py");
}

#[test]
#[ignore = "needs .ci/setup/client-tools"]
fn what_diff_calls_compatible_passes_the_earlier_contract() {
    let acme = Project::acme();
    let members = "  members: [{ name: fee, type: money, description: D }]\n  headers: [Retry-After]\n";
    let entry = |code: &str| {
        format!("- code: {code}\n  status: 499\n  title: T\n  area: NEW\n  detail_hint: H\n  guidance: G\n")
    };
    acme.append("spec/errors.yaml", &(entry("ACME-NEW-001") + members));
    acme.run("release 1.2.0", 0);
    acme.run("generate --only openapi", 0);
    acme.write("earlier.yaml", acme.read("generated/openapi/components.yaml"));

    // A code without the header that its status had, a reworded title and hint, and an optional member.
    acme.append("spec/errors.yaml", &entry("ACME-NEW-002"));
    acme.edit("spec/errors.yaml", "title: Card declined", "title: The card was declined");
    acme.edit("spec/errors.yaml", "Sign in again.", "Sign in once more.");
    acme.edit("spec/errors.yaml", "  members:\n", "  members:\n    - { name: more, type: string, description: D }\n");
    let waiver = "waivers: [{ name: ACME-CARD-402, change: title, release: 1.2.0, reason: Wording. }]";
    acme.edit("spec/hephgen.yaml", "version: 1.2.0", &format!("version: 1.3.0\n{waiver}"));
    let changes = acme.run("diff", 0);
    assert_eq!([changes.matches("- Compatible").count(), changes.matches("Waived").count()], [3, 1], "{changes}");

    acme.run("generate --only vectors", 0);
    acme.write("check.py", script("earlier_contract.py"));
    run_in(acme.path(""), tool("python/bin/python"), "check.py");
}

#[test]
#[ignore = "needs .ci/setup/client-tools and web-frameworks"]
fn redocly_and_openapi_generator_take_the_components_as_the_manual_shows() {
    let acme = Project::acme().with("api.yaml", manual::block("docs/catalogue/openapi.md", "yaml"));
    acme.run("generate --only openapi", 0);
    run_in(acme.path(""), fixture("scripts/openapi_tools.sh"), tool("").to_str().unwrap());
}
