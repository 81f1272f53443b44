//! The document that `payments` serves, against what `payments` does.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::replica::{Replica, client, sqlite};

async fn document(replica: &Replica) -> String {
    client().get(format!("{}/openapi.json", replica.origin)).send().await.unwrap().text().await.unwrap()
}

#[tokio::test]
async fn the_document_is_the_same_in_every_run_and_leaves_no_status_open() {
    let text = document(&Replica::start("memory:")).await;
    assert_eq!(text, document(&Replica::start("memory:")).await);

    let document: Value = serde_json::from_str(&text).unwrap();
    let statuses = document["paths"]["/v1/charges"]["post"]["responses"].as_object().unwrap().keys();
    assert_eq!(Vec::from_iter(statuses), ["201", "400", "401", "404", "409", "410", "413", "415", "422", "500", "503"]);
}

#[test]
#[ignore = "needs the tools of .ci/setup/schemathesis"]
fn schemathesis_meets_no_undeclared_status_or_body() {
    const CHECKS: &str = "not_a_server_error,status_code_conformance,content_type_conformance,\
                          response_headers_conformance,response_schema_conformance,negative_data_rejection";
    let tool = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../target/tools/schemathesis/bin/schemathesis");
    let (store, folder) = sqlite();
    let replica = Replica::start(&store);
    let output = Command::new(tool)
        .args(["run", &format!("{}/openapi.json", replica.origin), "--header", "Authorization: Bearer demo-a"])
        .args(["--checks", CHECKS, "--seed", "1", "--max-examples", "50", "--max-redirects", "0", "--no-color"])
        .env_clear()
        .current_dir(folder.path())
        .output()
        .unwrap();

    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{report}{}", String::from_utf8_lossy(&output.stderr));
    assert!(report.contains("Tested: 4"), "{report}");
    assert!(replica.stop().contains("charged"), "no request was good enough to make a charge");
}
