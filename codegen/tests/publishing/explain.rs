use serde_json::Value;

use crate::project::{Project, outcome};

#[test]
fn a_code_is_found_however_it_is_spelt() {
    let acme = Project::acme();
    let printed = acme.run("explain ACME-PAY-402", 0);
    for fact in ["Insufficient funds", "402 Payment Required", "balance (integer, required)", "The ledger refused"] {
        assert!(printed.contains(fact), "{fact}: {printed}");
    }
    for spelling in ["acme-pay-402", "Pay-402", "PAY_402", "Pay402", "https://acme.example/errors/ACME-PAY-402/"] {
        assert_eq!(acme.run(&format!("explain {spelling}"), 0), printed);
    }
}

#[test]
fn included_and_retired_codes_are_explained() {
    let acme = Project::acme();
    assert!(acme.run("explain idemp-409", 0).contains("https://hephkit.dev/errors/HEPH-IDEMP-409"));
    assert!(acme.run("explain auth-401", 0).contains("Session expired"));
    assert!(acme.run("explain pay-410", 0).contains("in 1.0.0; use ACME-PAY-402"));
}

#[test]
fn a_near_miss_fails_with_suggestions() {
    let acme = Project::acme();
    for (wrong, right) in [("acme-crad-402", "ACME-CARD-402"), ("pay-420", "ACME-PAY-402"), ("429", "HEPH-RATE-429")] {
        let (code, printed) = outcome(&mut acme.command(&format!("explain {wrong}")));
        assert!(code == 1 && printed.contains(&format!("did you mean `{right}`")), "{printed}");
    }
    assert!(!outcome(&mut acme.command("explain zzzzzzzzzzzz")).1.contains("did you mean"));
}

#[test]
fn an_entry_is_json_too() {
    let report: Value = serde_json::from_str(&Project::acme().run("--format json explain PAY-402", 0)).unwrap();
    assert_eq!(report["entry"]["members"][0]["type"], "integer");
}
