use hephkit::Closed;
use hephkit::closed::{Extensions, MAX_FAULTS};

use crate::support::{accept, faults, refuse};

#[derive(Debug, PartialEq, Closed)]
struct Chain {
    next: Option<Box<Chain>>,
    extensions: Extensions,
}

fn chain(depth: usize) -> String {
    format!("{}{{}}{}", r#"{"next":"#.repeat(depth - 1), "}".repeat(depth - 1))
}

#[test]
fn nesting_stops_past_128() {
    accept::<Chain>(&chain(128));
    let error = refuse::<Chain>(&chain(129));
    assert!(error.is_syntax() && error.to_string().contains("nested more than 128 deep"), "{error}");
}

#[test]
fn deep_input_cannot_exhaust_the_stack_wherever_it_is() {
    let brackets = "[".repeat(100_000);
    for json in [chain(100_000), format!(r#"{{"x":{brackets}"#), format!(r#"{{"extensions":{{"a.b":{{"c":{brackets}"#)]
    {
        assert_eq!(faults::<Chain>(&json), ["Syntax"]);
    }
}

#[test]
fn siblings_do_not_add_to_the_depth() {
    #[derive(Debug, PartialEq, Closed)]
    #[closed(tag = "t")]
    enum Item {
        A { list: Vec<u8> },
    }
    let list = |item: &str| format!("[{}]", [item; 300].join(","));
    assert_eq!(accept::<Vec<Item>>(&list(r#"{"list":[],"t":"A"}"#)).len(), 300);
    assert!(!refuse::<Vec<Item>>(&list(r#"{"t":"B"},{}"#)).is_syntax());
}

#[test]
fn faults_are_listed_up_to_the_limit() {
    let error = |count: usize| refuse::<Vec<Chain>>(&format!("{:?}", vec![0; count]));
    assert!(!error(MAX_FAULTS).is_truncated());
    let error = error(50_000);
    assert!(error.is_truncated());
    assert_eq!(error.faults().len(), 100);
    assert_eq!(error.faults()[99].pointer(), "/99");
}

#[test]
fn a_huge_name_is_not_sent_back() {
    let unknown = |length| faults::<Chain>(&format!(r#"{{"{}":0}}"#, "n".repeat(length))).remove(0);
    assert_eq!([unknown(1023), unknown(1024)], [format!("Unknown /{}", "n".repeat(1023)), "Unknown".into()]);
    let name = "é".repeat(10_000);
    assert_eq!(faults::<Chain>(&format!(r#"{{"next":{{"{name}":0}}}}"#)), ["Unknown /next"]);
    let json = format!(r#"{{"extensions":{{"a.b":{{"{name}":{{"x":0,"x":0}}}}}}}}"#);
    assert_eq!(faults::<Chain>(&json), ["Repeated /extensions/a.b"]);
}
