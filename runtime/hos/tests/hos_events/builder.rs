use hephkit_hos::data::{Data, Sensitivity};
use hephkit_hos::{Actor, ActorKind, EventBuilder, Origin, Scalar};
use serde_json::{Value, json};

use crate::fixtures::*;

fn start(data: Data) -> EventBuilder {
    let origin = Origin {
        source: PMS.parse().unwrap(),
        tenant: "coast".parse().unwrap(),
        property: "seaview".parse().unwrap(),
        timezone: "Atlantic/Madeira".parse().unwrap(),
    };
    origin.event("e1".parse().unwrap(), "2027-03-05T10:00:00Z".parse().unwrap(), data)
}

fn data_of(event: &Value) -> Data {
    parse(event).into_parts().1
}

fn refusal(builder: EventBuilder) -> Vec<String> {
    builder.build().unwrap_err().faults().iter().map(brief).collect()
}

#[test]
fn the_envelope_follows_from_the_origin_and_the_data() {
    let built = start(data_of(&check_in()))
        .recorded_at("2027-03-05T10:00:02Z".parse().unwrap())
        .actor(Actor::new(ActorKind::User, &"u7".parse().unwrap()))
        .caused_by(&parse(&check_in().with("/id", "e0")))
        .attribute("region", Scalar::Text("eu".into()))
        .build();
    let expected = check_in().with("/hosactor", "user:u7").with("/region", "eu");
    let expected = expected.with("/hoscausationsource", PMS).with("/hoscausationid", "e0");
    assert_eq!(serde_json::to_value(built.unwrap()).unwrap(), expected);
}

#[test]
fn a_snapshot_is_marked_and_needs_a_class() {
    let builder = start(data_of(&snapshot(json!({"occupancy": "vacant"}))));
    assert_eq!(refusal(builder.clone()), ["/hossensitivity events/explicit-snapshots"]);
    assert!(builder.sensitivity(Sensitivity::Internal).build().unwrap().is_snapshot());
}

#[test]
fn what_the_types_let_through_is_refused_when_building() {
    let Data::UnitStatusChanged(mut change) = data_of(&status_change("housekeeping", "clean")) else { panic!() };
    change.current = "vacant".parse().unwrap();
    assert_eq!(refusal(start(change.into())), ["/data/current core/unit-status-model"]);
    assert_eq!(refusal(start(data_of(&check_in())).attribute("id", Scalar::Null)), ["/id events/envelope"]);
}
