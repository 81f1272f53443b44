use std::time::{Duration, SystemTime};

use hephkit_hos::data::Dimension::{Housekeeping, Occupancy};
use hephkit_hos::signing::{Algorithm, KeySet, PrivateKey};
use hephkit_hos::{Manifest, Manifests, Standing, TrustedManifest, validate};
use serde_json::{Value, json};

use crate::fixtures::*;

fn install(manifests: &[Value]) -> Manifests {
    manifests.iter().map(|manifest| TrustedManifest::install(Manifest::from_json(&manifest.bytes()).unwrap())).collect()
}

#[test]
fn each_fault_has_its_path_and_rule() {
    let good = check_in_manifest;
    for (document, expected) in [
        (good().without("/limitations"), "/limitations events/producers"),
        (good().with("/limitations", json!([""])), "/limitations/0 events/producers"),
        (good().with("/signature", "x"), "/signature events/producers"),
        (good().with("/property_ids", json!(["a b"])), "/property_ids/0 core/opaque-identifiers"),
        (good().with("/events/0/type", "stay.booked"), "/events/0/type events/catalogue"),
        (good().with("/events/0/dimensions", json!(["mood"])), "/events/0/dimensions/0 core/unit-status-model"),
        (good().with("/delivery/guarantee", "exactly-once"), "/delivery/guarantee events/at-least-once-delivery"),
        (good().with("/delivery/ordering", "global"), "/delivery/ordering events/no-global-order"),
        (good().with("/replay/window_days", -1), "/replay/window_days events/replay"),
        (good().without("/replay"), "/replay events/replay"),
    ] {
        assert_eq!(errors(&document), [expected], "{document}");
    }
}

#[test]
fn a_replay_window_under_thirty_days_is_a_warning() {
    let warnings = |days: f64| {
        let validation = validate(&check_in_manifest().with("/replay/window_days", days).bytes());
        assert!(validation.valid);
        Vec::from_iter(validation.warnings.iter().map(brief))
    };
    assert_eq!(warnings(29.0), ["/replay/window_days events/replay"]);
    assert!(warnings(30.0).is_empty());
}

#[test]
fn only_the_first_manifest_of_the_producer_and_property_counts() {
    let standing = |manifests: &[Value], event| install(manifests).standing(&parse(&event), None);
    let observer = check_in_manifest().with("/events/0/authoritative", false);
    let elsewhere = observer.clone().with("/property_ids", json!(["hilltop"]));
    let silent = check_in_manifest().with("/events/0/type", "stay.expected");
    assert_eq!(standing(&[observer, check_in_manifest()], check_in()), Standing::Observer);
    assert_eq!(standing(&[elsewhere, check_in_manifest()], check_in()), Standing::Authority);
    assert_eq!(standing(&[silent, check_in_manifest()], check_in()), Standing::Denied);
    assert_eq!(standing(&[check_in_manifest()], check_in().with("/source", PMS.to_uppercase())), Standing::Denied);
    assert_eq!(
        standing(&[check_in_manifest().with("/events/0/dimensions", json!(["occupancy"]))], check_in()),
        Standing::Authority
    );
}

#[test]
fn only_the_first_declaration_that_covers_a_dimension_counts() {
    let manifests = install(&[manifest(json!([
        {"type": "unit.status_changed", "dimensions": ["occupancy"], "authoritative": true},
        {"type": "unit.status_changed", "authoritative": false, "snapshot": true},
    ]))]);
    let change = parse(&status_change("occupancy", "vacant"));
    let snapshot = parse(&snapshot(json!({"occupancy": "vacant", "housekeeping": "dirty"})));
    assert_eq!(manifests.standing(&change, Some(Occupancy)), Standing::Authority);
    assert_eq!(manifests.standing(&snapshot, Some(Occupancy)), Standing::Denied);
    assert_eq!(manifests.standing(&snapshot, Some(Housekeeping)), Standing::Observer);
}

#[test]
fn a_claim_to_all_dimensions_clashes_with_a_claim_to_one() {
    let all = manifest(json!([{"type": "unit.status_changed", "authoritative": true}]));
    let one = all.clone().with("/producer", "urn:hos:rooms").with("/events/0/dimensions", json!(["housekeeping"]));
    assert_eq!(
        Vec::from_iter(install(&[all.clone(), one.clone()]).clashes().iter().map(ToString::to_string)),
        [
            "urn:hos:pms:seaview and urn:hos:rooms are both authoritative for unit.status_changed (housekeeping) at seaview; only one may be"
        ]
    );
    assert_eq!(install(&[all.clone(), all, one.with("/property_ids", json!(["hilltop"]))]).clashes(), []);
}

#[test]
fn only_the_first_100_clashes_are_listed() {
    let chain = check_in_manifest().with("/property_ids", Vec::from_iter((0..101).map(|number| format!("p{number}"))));
    assert_eq!(install(&[chain.clone(), chain.with("/producer", "urn:hos:rival")]).clashes().len(), 100);
}

#[test]
fn a_verified_manifest_declares_nothing_once_its_signature_has_expired() {
    let key = PrivateKey::generate(Algorithm::Ed25519).unwrap();
    let mut keys = KeySet::default();
    keys.add(&key).unwrap();
    let hour = Duration::from_secs(3600);
    let rival = Manifest::from_json(&check_in_manifest().with("/producer", "urn:hos:rival").bytes()).unwrap();
    let verified_at = |then| {
        let signed = key.sign(&check_in_manifest().bytes(), then, hour).unwrap();
        let trusted = signed.verify(&keys, &PMS.parse().unwrap(), then).unwrap();
        let manifests = Manifests::from_iter([trusted, TrustedManifest::install(rival.clone())]);
        (manifests.standing(&parse(&check_in()), None), manifests.clashes().len())
    };
    assert_eq!(verified_at(SystemTime::now()), (Standing::Authority, 1));
    assert_eq!(verified_at(SystemTime::now() - hour), (Standing::Denied, 0));
}
