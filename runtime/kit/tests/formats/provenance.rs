use std::io::{self, Read};

use hephkit::Closed;
use hephkit::canonical::ContentHash;
use hephkit::provenance::{Class, Inputs, ProvenanceError, Record};
use serde_json::{Value, json};

use crate::problem_body;

const COMMIT: &str = "3f786850e387550fdab836ed7e6dc881de23001b";

fn inputs(config: &str, data: &[u8], commit: &str) -> Inputs {
    Inputs::from_json(config.as_bytes(), data, commit).unwrap()
}

fn record() -> Record {
    Record::new("run-1", Class::ProvenanceOnly, inputs(r#"{ "b": 1.0, "a": 2 }"#, b"data", COMMIT))
}

#[test]
fn a_record_has_the_five_members_of_the_standard() {
    let wire = json!({
        "run_id": "run-1",
        "config_hash": ContentHash::of_bytes(br#"{"a":2,"b":1}"#),
        "data_hash": ContentHash::of_bytes(b"data"),
        "code_sha": COMMIT,
        "class": "provenance-only",
    });
    assert_eq!(serde_json::to_value(record()).unwrap(), wire);
    assert_eq!(Record::from_json(&wire.to_string()).unwrap(), record());
}

#[test]
fn the_parser_and_the_schema_refuse_anything_else() {
    let schema = jsonschema::validator_for(&Record::json_schema()).unwrap();
    let good = serde_json::to_value(record()).unwrap();
    assert!(schema.is_valid(&good));
    for (member, value) in [
        ("note", json!("")),
        ("run_id", Value::Null),
        ("class", json!("provenance_only")),
        ("code_sha", json!(&COMMIT[..7])),
        ("data_hash", json!(format!("sha256:{}", "A".repeat(64)))),
    ] {
        let mut wire = good.clone();
        wire[member] = value;
        assert!(!schema.is_valid(&wire), "{member}");
        assert_eq!(problem_body(Record::from_json(&wire.to_string()).unwrap_err())["code"], "HEPH-VAL-422", "{member}");
    }
}

#[test]
fn a_check_names_each_input_that_differs() {
    let differing = |inputs| match record().check(&inputs) {
        Ok(()) => vec![],
        Err(ProvenanceError::Mismatch(members)) => members,
        Err(other) => panic!("{other}"),
    };
    assert!(differing(Inputs::new(&json!({ "a": 2, "b": 1 }), &b"data"[..], COMMIT).unwrap()).is_empty());
    assert_eq!(differing(inputs(r#"{"a":2,"b":1}"#, b"data\n", COMMIT)), ["data_hash"]);
    assert_eq!(differing(inputs("{}", b"data", &"a".repeat(64))), ["config_hash", "code_sha"]);
}

#[test]
fn data_is_hashed_across_reads_and_a_failed_read_is_an_error() {
    let data = io::repeat(7).take(200_000).chain(&b"end"[..]);
    let record = Record::new("", Class::Deterministic, Inputs::new(&(), data, COMMIT).unwrap());
    assert_eq!(record.data_hash, ContentHash::of_bytes(&[&[7; 200_000][..], b"end"].concat()));

    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("/secret/path"))
        }
    }
    let body = problem_body(Inputs::new(&(), b"start".chain(Broken), COMMIT).unwrap_err());
    assert_eq!(body, problem_body(hephkit::Problem::new(hephkit::ErrorCode::Gen500)));
}

#[test]
fn a_bad_configuration_or_commit_is_refused() {
    for error in [Inputs::new(&f64::NAN, io::empty(), COMMIT), Inputs::new(&(), io::empty(), &format!("{COMMIT}\n"))] {
        assert_eq!(problem_body(error.unwrap_err())["code"], "HEPH-VAL-422");
    }
}
