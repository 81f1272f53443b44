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

#[test]
fn a_code_from_the_wire_is_explained_with_all_its_keys() {
    let settings = "{prefix: PAY, type_base: 'urn:pay:', version: 1.0.0, code_pattern: '.+'}";
    let errors = "
- code: card/declined
  title: Declined
  status: [402, 409]
  name: Refused
  type: https://pay.example/problems/no
  aliases: [declined_card]
  headers: [Retry-After]
  detail_template: The bank said {reason}.
  annotations: {owner: cards}
  members:
    - {name: reason, values: [stolen, expired], required: true, description: Why.}
    - {name: tries, list: {members: [{name: day, type: date, description: When.}]}, description: Each attempt.}
- {code: 21211, title: Bad number}
- {code: not_found, title: Lower}
- {code: NOT_FOUND, title: Upper, name: Missing}
";
    let project = Project::empty().with("spec/hephgen.yaml", settings).with("spec/errors.yaml", errors);
    let expected = "card/declined: Declined

  status   402 Payment Required, 409 Conflict
  type     https://pay.example/problems/no
  name     Refused
  aliases  declined_card
  detail   Declined
  template The bank said {reason}.
  headers  Retry-After
  member   reason (string, required): Why.
             one of `stolen`, `expired`
  member   tries (object[], optional): Each attempt.
             day (date, optional): When.
  note     owner: cards
";
    for spelling in ["card/declined", "CARD/DECLINED", "declined_card", "refused", "https://pay.example/problems/no"] {
        assert_eq!(project.run(&format!("explain {spelling}"), 0), expected);
    }
    for (spelling, title) in [("urn:pay:21211", "Bad number"), ("not_found", "Lower"), ("NOT_FOUND", "Upper")] {
        assert!(project.run(&format!("explain {spelling}"), 0).contains(title), "{spelling}");
    }
    assert!(project.run("explain not-found", 1).contains("could be several codes"));
    assert!(project.run("explain 21211 --format json", 0).contains("\"code\":21211"));
}
