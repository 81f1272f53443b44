use hephkit_hos::stream::{Lines, ProducerCheck};
use serde_json::{Value, json};

use crate::fixtures::*;

fn check(manifest: &Value, recording: &[Value]) -> ProducerCheck {
    ProducerCheck::new(&manifest.bytes(), Lines::new(stream(recording).as_bytes())).unwrap()
}

#[test]
fn a_partial_redelivery_of_the_same_facts_passes() {
    let again = stream(&[check_in().with("/hosrecordedat", "2027-04-01T00:00:00Z")]);
    let check = check(&check_in_manifest(), &[check_in(), check_in().with("/id", "e2")]);
    assert_eq!(
        serde_json::to_value(check.finish_with_redelivery(Lines::new(again.as_bytes())).unwrap()).unwrap(),
        json!({
            "valid": true, "producer": PMS, "manifest": {"valid": true, "errors": []},
            "recording": {"valid": true, "events": 2, "issues": []},
            "redelivery": {"valid": true, "events": 1, "issues": [], "repeated": 1},
        })
    );
}

#[test]
fn a_redelivery_with_a_new_id_or_other_content_fails() {
    let again = stream(&[check_in().with("/id", "e9"), check_in().with("/data/unit_id", "u2")]);
    let report =
        check(&check_in_manifest(), &[check_in()]).finish_with_redelivery(Lines::new(again.as_bytes())).unwrap();
    assert!(!report.valid);
    assert_eq!(
        briefs(&report.redelivery.unwrap().stream.issues),
        ["1 error /id events/at-least-once-delivery", "2 error  events/immutable-facts"]
    );
}

#[test]
fn a_manifest_must_be_one_and_state_a_limitation() {
    let errors =
        |manifest: Value| Vec::from_iter(check(&manifest, &[check_in()]).finish().manifest.errors.iter().map(brief));
    assert_eq!(errors(check_in_manifest().with("/limitations", json!([]))), ["/limitations events/producers"]);
    assert_eq!(errors(check_in()), [" events/producers"]);
}

#[test]
fn a_recording_must_hold_events_and_only_the_producers() {
    let issues = |recording: &[Value]| briefs(&check(&check_in_manifest(), recording).finish().recording.issues);
    assert_eq!(issues(&[json!("nonsense")]), ["0 error  -", "1 error  events/replay"]);
    assert_eq!(issues(&[check_in().with("/source", "urn:other")]), ["1 error /source events/producers"]);
    assert!(!check(&check_in_manifest(), &[]).finish().valid);
}

#[test]
fn breaking_the_declared_order_warns_without_failing() {
    let early =
        |id, subjects| check_in().with("/id", id).with("/time", "2027-03-05T09:00:00Z").with("/hossubjects", subjects);
    let recording = [check_in(), early("e2", "stay:s2"), early("e3", "unit:u1"), early("e3", "unit:u1")];
    let warned_lines = |ordering| {
        let report = check(&check_in_manifest().with("/delivery/ordering", ordering), &recording).finish();
        assert!(report.valid);
        Vec::from_iter(
            report.recording.issues.iter().filter(|issue| issue.fault.path == "/time").flat_map(|issue| issue.line),
        )
    };
    assert_eq!(
        [warned_lines("none"), warned_lines("per-subject"), warned_lines("total")],
        [vec![], vec![3], vec![2, 3]]
    );
}
