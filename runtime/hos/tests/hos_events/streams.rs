use hephkit_hos::MAX_DOCUMENT_BYTES;
use hephkit_hos::stream::same_content;
use serde_json::{Value, json};

use crate::fixtures::*;

fn issues(lines: &[Value], manifests: &[Value]) -> Vec<String> {
    let (check, issues) = check_stream(&stream(lines), manifests);
    let issues = briefs(&issues);
    assert_eq!(check.is_valid(), !issues.iter().any(|issue| issue.contains(" error ")));
    issues
}

#[test]
fn every_event_is_read_however_the_file_was_saved() {
    let [a, b, c] = ["a\u{2028}", "b", "c"].map(|id| check_in().with("/id", id));
    let (check, issues) = check_stream(&format!("\u{feff}{a}\r\n\r\n \t\n\u{feff}{b}\n{c}"), &[]);
    assert_eq!((check.events(), issues), (3, vec![]));
    assert!(check_stream("", &[]).0.is_valid());
}

#[test]
fn a_bad_line_is_reported_by_number_and_the_rest_are_read() {
    let too_long = "x".repeat(3 * MAX_DOCUMENT_BYTES);
    let lines = [
        json!(""),
        json!("{\"specversion\": \"1."),
        situation(),
        too_long.into(),
        check_in().without("/time"),
        check_in().with("/id", "e2"),
    ];
    assert_eq!(
        issues(&lines, &[]),
        ["2 error  events/replay", "3 error  -", "4 error  events/replay", "5 error /time events/envelope"]
    );
    assert_eq!(check_stream(&stream(&lines), &[]).0.events(), 2);
}

#[test]
fn a_line_of_exactly_the_limit_is_read() {
    let short = check_in().with("/note", "");
    let full = short.clone().with("/note", "x".repeat(MAX_DOCUMENT_BYTES - short.bytes().len()));
    assert_eq!(check_stream(&format!("{full}\r\n"), &[]).1, []);
    assert!(!check_stream(&format!(" {full}\n"), &[]).0.is_valid());
}

#[test]
fn a_repeat_is_compared_with_the_first_line_of_its_pair() {
    let reordered =
        String::from_utf8(parse(&check_in().with("/hosrecordedat", "2027-04-01T00:00:00Z")).to_json()).unwrap();
    let changed = check_in().with("/time", "2027-03-05T10:00:00.0Z");
    assert_eq!(
        issues(&[check_in(), changed.clone(), reordered.into(), changed], &[]),
        ["2 error  events/immutable-facts", "3 info  events/at-least-once-delivery", "4 error  events/immutable-facts"]
    );
}

#[test]
fn source_and_id_do_not_run_together() {
    let pair = |source, id| check_in().with("/source", source).with("/id", id);
    assert!(issues(&[pair("urn:a", "bc"), pair("urn:ab", "c"), pair("urn:ab", "bc")], &[]).is_empty());
}

#[test]
fn content_is_the_json_value_without_the_time_of_recording() {
    let same = |a: &str, b: &str| same_content(a.as_bytes(), b.as_bytes());
    assert!(same(r#"{"a":1,"b":["\u0041"],"hosrecordedat":1}"#, r#"{"b": ["A"], "a": 1.0}"#));
    assert!(!same(r#"{"a":1,"b":2}"#, r#"{"a":2,"b":1}"#));
    assert!(!same(r#"{"a":[1,2]}"#, r#"{"a":[2,1]}"#));
    assert!(!same(r#"{"a":[]}"#, r#"{"a":{}}"#));
    assert!(!same(r#"{"a":9007199254740993}"#, r#"{"a":9007199254740992}"#));
    assert!(!same(r#"{"data":{"hosrecordedat":1}}"#, r#"{"data":{"hosrecordedat":2}}"#));
}

#[test]
fn a_property_keeps_the_tenant_and_zone_of_its_first_line_even_an_invalid_one() {
    let moved = check_in().with("/hostenant", "inland").with("/hospropertytimezone", "UTC");
    assert_eq!(
        issues(&[check_in().without("/time"), moved], &[]),
        [
            "1 error /time events/envelope",
            "2 error  events/immutable-facts",
            "2 error /hostenant core/entities",
            "2 error /hospropertytimezone core/time"
        ]
    );
}

#[test]
fn denial_is_an_error_if_whole_and_a_warning_if_partial() {
    let manifests = [manifest(json!([
        {"type": "unit.status_changed", "dimensions": ["occupancy"], "authoritative": true},
        {"type": "unit.status_changed", "dimensions": ["housekeeping"], "authoritative": false, "snapshot": true},
    ]))];
    for (event, expected) in [
        (status_change("housekeeping", "clean"), &[][..]),
        (check_in(), &["1 error /type events/declared-capability"]),
        (status_change("commercial", "sellable"), &["1 error /type events/declared-capability"]),
        (
            snapshot(json!({"occupancy": "vacant", "commercial": "sellable"})),
            &["1 error /hosdatamode events/explicit-snapshots"],
        ),
        (
            snapshot(json!({"occupancy": "vacant", "housekeeping": "clean"})),
            &["1 warning /hosdatamode events/explicit-snapshots"],
        ),
        (
            snapshot(json!({"commercial": "sellable", "housekeeping": "clean"})),
            &["1 warning /type events/declared-capability"],
        ),
    ] {
        assert_eq!(issues(&[event], &manifests), expected);
    }
}

#[test]
fn faults_of_the_manifests_come_first_and_have_no_line() {
    let manifests =
        [check_in_manifest().without("/name"), check_in_manifest(), check_in_manifest().with("/producer", "urn:other")];
    assert_eq!(issues(&[check_in()], &manifests), ["0 error /name events/producers", "0 error  events/one-authority"]);
}
