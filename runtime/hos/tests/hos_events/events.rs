use std::collections::BTreeSet;

use hephkit::{Closed, Problem};
use hephkit_hos::data::{EventType, UnitStatusChanged};
use hephkit_hos::{Event, Kind, MAX_DOCUMENT_BYTES, Situation, validate};
use serde_json::{Value, json};

use crate::fixtures::*;

#[test]
fn every_type_reads_and_writes_alike_in_any_member_order() {
    let mut types = BTreeSet::new();
    for (path, example) in json_files(&generated("examples/events")) {
        let event = Event::from_json(&std::fs::read(&path).unwrap()).unwrap();
        assert_eq!(serde_json::to_value(&event).unwrap(), example);
        let mut members =
            Vec::from_iter(example.as_object().unwrap().iter().map(|(name, value)| format!("{name:?}:{value}")));
        for _ in 0..members.len() {
            members.rotate_left(1);
            assert_eq!(Event::from_json(format!("{{{}}}", members.join(",")).as_bytes()).as_ref(), Ok(&event));
        }
        assert_eq!(event.warnings(), []);
        types.insert(event.event_type());
    }
    assert_eq!(Vec::from_iter(types), EventType::ALL);
}

#[test]
fn each_fault_has_its_path_and_rule() {
    let window = |statuses| {
        let start = "2027-03-05T10:00:00Z";
        let end = "2027-03-06T10:00:00Z";
        let data =
            json!({"maintenance_id": "m1", "unit_id": "u1", "starts_at": start, "ends_at": end, "statuses": statuses});
        event("unit.maintenance_scheduled", data)
    };
    let update = |data: Value| event("reservation.updated", data.with("/reservation_id", "r1"));
    let cases = [
        (check_in().with("/specversion", "1.1"), "/specversion events/envelope"),
        (check_in().without("/hostenant"), "/hostenant events/envelope"),
        (check_in().with("/hostenant", "a b"), "/hostenant core/opaque-identifiers"),
        (check_in().with("/time", "2027-02-30T10:00:00Z"), "/time events/envelope"),
        (check_in().with("/source", "pms"), "/source events/envelope"),
        (check_in().with("/hossubjects", "stay:s1  unit:u1"), "/hossubjects events/envelope"),
        (check_in().with("/hossubjects", "window:m1"), "/hossubjects events/envelope"),
        (check_in().with("/hosactor", "user:Ana Reis"), "/hosactor events/honest-time-and-actor"),
        (check_in().with("/hostimebasis", "guessed"), "/hostimebasis events/honest-time-and-actor"),
        (check_in().with("/hoscausationid", "e0"), "/hoscausationsource events/envelope"),
        (check_in().with("/hosbusinessdate", Value::Null), "/hosbusinessdate events/envelope"),
        (check_in().with("/Trace_Id", "x"), " events/envelope"),
        (check_in().with("/type", "stay.booked").with("/data/anything", 1), "/type events/catalogue"),
        (check_in().without("/data"), "/data events/envelope"),
        (check_in().with("/data", json!(["s1", "u1"])), "/data events/envelope"),
        (check_in().without("/data/unit_id"), "/data/unit_id events/catalogue"),
        (check_in().with("/data/unit_id", "u1\n"), "/data/unit_id core/opaque-identifiers"),
        (check_in().with("/data/guest_name", "Ana"), "/data/guest_name events/minimal-data"),
        (check_in().with("/data/extensions", json!({"acme": {}})), "/data/extensions core/extensions"),
        (check_in().with("/data/extensions", json!({"com.acme": 1})), "/data/extensions/com.acme core/extensions"),
        (check_in().with("/hossensitivity", "secret"), "/hossensitivity core/sensitivity-classes"),
        (
            check_in().with("/hosdatamode", "snapshot").with("/hossensitivity", "public"),
            "/hosdatamode events/explicit-snapshots",
        ),
        (
            snapshot(json!({"occupancy": "vacant"})).without("/hossensitivity"),
            "/hossensitivity events/explicit-snapshots",
        ),
        (snapshot(json!({})), "/data/statuses core/unit-status-model"),
        (status_change("housekeeping", "sparkling"), "/data/current core/unit-status-model"),
        (status_change("housekeeping", "vacant"), "/data/current core/unit-status-model"),
        (status_change("mood", "clean"), "/data/dimension core/unit-status-model"),
        (window(json!({})), "/data/statuses events/plans-are-not-states"),
        (window(json!({"commercial": "sellable"})), "/data/statuses/commercial events/plans-are-not-states"),
        (
            event("housekeeping.task.completed", json!({"task_id": "t1", "task_type": "other"})),
            "/data events/catalogue",
        ),
        (
            event("stay.unit_assigned", json!({"stay_id": "s1", "unit_id": "u1"})),
            "/data/previous_unit_id events/catalogue",
        ),
        (update(json!({"changed_fields": ["status"]})), "/data/status events/catalogue"),
        (
            update(json!({"changed_fields": ["external_refs"], "external_refs": [1]})),
            "/data/external_refs/0 core/external-references",
        ),
        (situation().with("/data/mood", "calm"), "/data/mood events/reference"),
    ];
    for (document, expected) in cases {
        assert_eq!(errors(&document), [expected], "{document}");
    }
}

#[test]
fn rules_that_the_schemas_leave_unchecked_are_enforced() {
    for zone in ["Europe/Atlantis", "europe/paris", "Factory"] {
        assert_eq!(errors(&check_in().with("/hospropertytimezone", zone)), ["/hospropertytimezone core/time"]);
    }
    assert_eq!(errors(&check_in().with("/guest", json!({"name": "Ana"}))), ["/guest events/envelope"]);
    let unlisted = json!({"reservation_id": "r1", "changed_fields": ["status"], "status": "no_show", "guest_id": "g1"});
    assert_eq!(errors(&event("reservation.updated", unlisted)), ["/data/guest_id events/catalogue"]);
}

#[test]
fn a_repeated_name_is_refused_at_every_depth() {
    let text = check_in().with("/region", "eu").with("/data/extensions", json!({"com.acme": {"floor": 1}})).to_string();
    for (member, path) in [
        (r#""id":"e1""#, "/id"),
        (r#""region":"eu""#, "/region"),
        (r#""unit_id":"u1""#, "/data/unit_id"),
        (r#""floor":1"#, "/data/extensions/com.acme/floor"),
    ] {
        let invalid = Event::from_json(text.replace(member, &format!("{member},{member}")).as_bytes()).unwrap_err();
        assert_eq!(Vec::from_iter(invalid.faults().iter().map(|fault| &fault.path)), [path]);
    }
}

#[test]
fn all_faults_are_listed_with_the_envelopes_first() {
    let text = String::from_utf8(parse(&check_in()).to_json()).unwrap();
    let text =
        text.replace(r#""unit_id":"u1"}"#, r#""unit_id":4,"vip":true},"hosactor":"ana""#).replace(r#""id":"e1","#, "");
    assert_eq!(
        Vec::from_iter(validate(text.as_bytes()).errors.iter().map(|fault| &fault.path)),
        ["/hosactor", "/id", "/data/unit_id", "/data/vip"]
    );
}

#[test]
fn a_fault_between_members_is_listed_once_the_members_are_valid() {
    let misfit = || status_change("housekeeping", "vacant");
    let task = json!({"task_id": "t1", "task_type": "nap"});
    let update = json!({"changed_fields": ["status"], "guest_id": "g1"});
    let cases: [(_, &[_]); 6] = [
        (misfit(), &["current core/unit-status-model"]),
        (misfit().with("/data/unit_id", "a b"), &["unit_id core/opaque-identifiers"]),
        (misfit().with("/data/vip", true), &["vip events/minimal-data", "current core/unit-status-model"]),
        (misfit().with("/data/dimension", 7), &["dimension core/unit-status-model"]),
        (event("housekeeping.task.completed", task), &["task_type events/catalogue"]),
        (event("reservation.updated", update), &["reservation_id events/catalogue"]),
    ];
    for (document, expected) in cases {
        let errors = errors(&document);
        let in_data = errors.iter().map(|error| error.strip_prefix("/data").unwrap().trim_start_matches('/'));
        assert_eq!(Vec::from_iter(in_data), expected);
    }
}

#[test]
fn extra_scalar_attributes_are_kept_exactly() {
    let document =
        check_in().with("/traceparent", "00-ab").with("/sequence", u64::MAX).with("/sampled", true).with("/gap", ());
    assert_eq!(serde_json::to_value(parse(&document)).unwrap(), document);
}

#[test]
fn an_end_before_its_start_is_a_warning() {
    let stay = |departure| {
        let stay = json!({"stay_id": "s1", "reservation_id": "r1"});
        let arrival = "2027-03-05T15:00:00Z";
        event("stay.expected", stay.with("/planned_arrival_at", arrival).with("/planned_departure_at", departure))
    };
    let reversed = validate(&stay("2027-03-05T16:00:00+02:00").bytes());
    assert!(reversed.valid);
    assert_eq!(Vec::from_iter(reversed.warnings.iter().map(brief)), ["/data/planned_departure_at core/time"]);
    assert_eq!(parse(&stay("2027-03-05T14:00:00-01:00")).warnings(), []);
}

#[test]
fn the_kind_of_a_document_follows_from_its_members() {
    let kind = |document: Value| validate(&document.bytes()).kind;
    assert_eq!(kind(check_in()), Some(Kind::Event));
    assert_eq!(kind(situation()), Some(Kind::Situation));
    assert_eq!(kind(check_in().with("/hosmanifestversion", "0.1")), Some(Kind::Manifest));
    assert!(Event::from_json(&check_in().with("/hosmanifestversion", "0.1").bytes()).is_err());
    assert_eq!(errors(&json!([])), [" -"]);
    assert_eq!(errors(&check_in().without("/specversion")), [" -"]);
}

#[test]
fn a_situation_keeps_its_nulls_and_is_no_event() {
    assert_eq!(serde_json::to_value(Situation::from_json(&situation().bytes()).unwrap()).unwrap(), situation());
    assert!(Event::from_json(&situation().bytes()).is_err());
}

#[test]
fn an_event_cut_off_anywhere_is_one_fault() {
    let text = snapshot(json!({"occupancy": "vacant"})).with("/n", 12.5).with("/note", "é\n").bytes();
    for length in 0..text.len() {
        assert_eq!(Vec::from_iter(Event::from_json(&text[..length]).unwrap_err().faults().iter().map(brief)), [" -"]);
    }
}

#[test]
fn the_name_that_serde_json_reserves_is_a_name_like_any_other() {
    let reserved = |value: Value| json!({"$serde_json::private::RawValue": value});
    let event = check_in().with("/data/extensions", json!({"com.acme": reserved(1.into())}));
    assert_eq!(validate(&event.bytes()).errors, []);
    assert_eq!(validate(&reserved(check_in().to_string().into()).bytes()).kind, None);
}

#[test]
fn size_and_depth_are_limited() {
    let large = Event::from_json(&check_in().with("/note", "x".repeat(MAX_DOCUMENT_BYTES)).bytes()).unwrap_err();
    assert!(large.to_string().contains("larger than the limit"), "{large}");
    let deep = check_in()
        .with("/data/extensions", json!({"com.acme": {"a": 7}}))
        .to_string()
        .replace(":7", &format!(":{}", "[".repeat(100_000)));
    assert!(Event::from_json(deep.as_bytes()).unwrap_err().to_string().contains("nested"));
}

#[test]
fn a_problem_lists_the_faults_and_quotes_no_value() {
    let invalid = Event::from_json(&check_in().with("/hosactor", "user:Ana Reis").bytes()).unwrap_err();
    let body: Value = serde_json::from_slice(&Problem::from(invalid).to_json()).unwrap();
    assert_eq!(body["code"], "HEPH-VAL-422");
    assert_eq!(body["errors"][0]["pointer"], "#/hosactor");
    assert_eq!(body["errors"][0]["rule"], "events/honest-time-and-actor");
    assert!(!body.to_string().contains("Ana"));
}

#[test]
fn a_bad_status_is_told_what_its_dimension_allows() {
    for status in ["sparkling", "vacant"] {
        let invalid = Event::from_json(&status_change("housekeeping", status).bytes()).unwrap_err().to_string();
        assert!(
            invalid.contains("`dirty`, `clean`, `inspected`, `unknown` ") && invalid.contains("`housekeeping`"),
            "{invalid}"
        );
    }
}

#[test]
fn the_derived_schema_has_the_rules_between_members() {
    let schema = jsonschema::validator_for(&<UnitStatusChanged as Closed>::json_schema()).unwrap();
    assert!(schema.is_valid(&status_change("housekeeping", "clean")["data"]));
    assert!(!schema.is_valid(&status_change("housekeeping", "vacant")["data"]));
}
