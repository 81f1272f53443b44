use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use hephkit::Closed;
use hephkit::closed::json;

use crate::support::{accept, faults, refuse, write};

#[derive(Debug, PartialEq, Closed)]
struct Room {
    #[closed(length = ..=2)]
    floors: Option<BTreeSet<u8>>,
    tags: Option<HashSet<Arc<str>>>,
    #[closed(unique)]
    corner: Option<[i8; 2]>,
    readings: Option<Vec<Option<u8>>>,
    #[closed(length = 1..)]
    name: Option<Arc<str>>,
}

#[test]
fn sets_arrays_and_nulls_in_a_list_are_written_as_they_were_read() {
    let json = r#"{"floors":[1,2],"tags":["sea"],"corner":[-1,1],"readings":[null,3],"name":"a"}"#;
    assert_eq!(write(&accept::<Room>(json)), json);
}

#[test]
fn a_set_refuses_a_repeat_and_does_not_drop_it() {
    assert_eq!(refuse::<Room>(r#"{"floors":[1,1.0]}"#).to_string(), "/floors/1 repeats an earlier item");
    assert_eq!(
        faults::<Room>(r#"{"tags":["a",1,"\u0061"],"floors":[1,2,3]}"#),
        ["Invalid /tags/1", "Invalid /tags/2", "Invalid /floors"]
    );
}

#[test]
fn an_array_has_exactly_its_length() {
    for items in ["[]", "[1]", "[1,2,3]"] {
        let error = refuse::<Room>(&format!(r#"{{"corner":{items}}}"#));
        assert_eq!(error.to_string(), "/corner must have a length of exactly 2");
    }
    assert_eq!(refuse::<Room>(r#"{"corner":1}"#).to_string(), "/corner must be an array");
    assert_eq!(faults::<Room>(r#"{"corner":[1,"2"]}"#), ["Invalid /corner/1"]);
    assert_eq!(faults::<Room>(r#"{"corner":[1,1]}"#), ["Invalid /corner/1"]);
}

#[derive(Debug, PartialEq, Closed)]
struct Labelled {
    #[closed(default, map(entries = ..=2, key_length = 1..=3, value_length = ..=4))]
    metadata: BTreeMap<String, Option<String>>,
    #[closed(nullable, map(entries = 1..5))]
    counts: Option<Option<HashMap<String, u8>>>,
}

#[test]
fn a_map_takes_any_names_within_its_bounds() {
    for json in [r#"{"metadata":{"a/b":"four","é":null},"counts":{"":1}}"#, r#"{"metadata":{},"counts":null}"#] {
        assert_eq!(write(&accept::<Labelled>(json)), json);
    }
}

#[test]
fn each_bound_of_a_map_is_held() {
    for (metadata, fault) in [
        (r#"{"a":"","b":"","c":1,"d":1}"#, "/metadata must have at most 2 members"),
        (r#"{"four":""}"#, "/metadata/four must have a name with a length of 1 to 3"),
        (r#"{"a":"fives"}"#, "/metadata/a must have a length of at most 4"),
        (r#"{"a":"","\u0061":""}"#, "/metadata/a appears more than once"),
        (r#"{"a":1,"a":""}"#, "/metadata/a must be a string; /metadata/a appears more than once"),
        ("[]", "/metadata must be an object"),
    ] {
        assert_eq!(refuse::<Labelled>(&format!(r#"{{"metadata":{metadata}}}"#)).to_string(), fault);
    }
    assert_eq!(faults::<Labelled>(r#"{"counts":{}}"#), ["Invalid /counts"]);
    assert_eq!(faults::<Labelled>(&json!({"counts": {"k".repeat(257): 1}}).to_string()).len(), 1);
}

#[test]
fn the_schema_of_a_map_has_its_bounds() {
    let expected = json!({
        "type": "object",
        "maxProperties": 2,
        "propertyNames": {"type": "string", "minLength": 1, "maxLength": 3},
        "additionalProperties": {"anyOf": [{"type": "string"}, {"type": "null"}], "maxLength": 4},
        "default": {},
    });
    assert_eq!(Labelled::json_schema()["properties"]["metadata"], expected);
}
