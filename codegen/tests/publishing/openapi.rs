//! The `openapi` target.

use serde_yaml::Value;

use crate::clients::{catalogues, run_in, script};
use crate::project::Project;
use crate::support::tool;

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
