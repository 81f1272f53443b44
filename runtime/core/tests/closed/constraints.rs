use hephkit::Closed;
use hephkit::closed::Check;

use crate::support::{accept, faults, refuse};

#[test]
fn length_counts_characters_and_not_bytes() {
    #[derive(Debug, PartialEq, Closed)]
    struct Code(#[closed(length = 2..=3)] String);
    for text in ["ab", "abc", "😀😀", "😀😀😀", r"\ud83d\ude00a"] {
        accept::<Code>(&format!("\"{text}\""));
    }
    for text in ["", "a", "é", "😀", "abcd", "😀😀😀😀"] {
        assert_eq!(refuse::<Code>(&format!("\"{text}\"")).to_string(), "the document must have a length of 2 to 3");
    }
}

#[test]
fn a_range_keeps_its_ends_as_rust_does() {
    #[derive(Debug, PartialEq, Closed)]
    struct Reading {
        #[closed(range = -1..=1)]
        step: i8,
        #[closed(range = 0.0..1.0)]
        share: f64,
    }
    accept::<Reading>(r#"{"step":-1,"share":0}"#);
    accept::<Reading>(r#"{"step":1,"share":0.9999999999999999}"#);
    assert_eq!(
        refuse::<Reading>(r#"{"step":2,"share":1}"#).to_string(),
        "/step must be -1 to 1; /share must be at least 0 and less than 1"
    );
}

#[test]
fn unique_names_each_later_copy_in_short_and_long_lists() {
    #[derive(Debug, PartialEq, Closed)]
    struct Ids(#[closed(unique, length = 1..)] Vec<u32>);
    assert_eq!(faults::<Ids>("[1,2,1.0,2]"), ["Invalid /2", "Invalid /3"]);
    assert_eq!(faults::<Ids>("[]"), ["Invalid"]);
    let mut many: Vec<u32> = (0..1000).collect();
    accept::<Ids>(&format!("{many:?}"));
    many.push(500);
    assert_eq!(faults::<Ids>(&format!("{many:?}")), ["Invalid /1000"]);
}

#[derive(Debug, PartialEq, Closed)]
#[closed(check = Self::check, label = "stay")]
struct Stay {
    from: u32,
    to: u32,
    room: Option<Room>,
}

#[derive(Debug, PartialEq, Closed)]
#[closed(label = "room")]
struct Room(#[closed(length = 1..)] String);

impl Stay {
    fn check(&self, check: &mut Check) {
        if self.to <= self.from {
            check.refuse_member("to", "must be after `from`");
        }
        if self.from == 0 && self.room.is_none() {
            check.missing("room", "is required for a stay that starts today");
        }
        if self.to > self.from.saturating_add(30) {
            check.refuse("is longer than 30 days");
        }
    }
}

#[test]
fn a_check_names_members_or_the_object() {
    let json = r#"[{"from":1,"to":2},{"from":0,"to":0},{"from":1,"to":99}]"#;
    assert_eq!(faults::<Vec<Stay>>(json), ["Invalid /1/to", "Missing /1/room", "Invalid /2"]);
}

#[test]
fn a_check_runs_beside_an_unknown_member_but_not_on_a_refused_one() {
    assert_eq!(faults::<Stay>(r#"{"from":2,"to":1,"x":0}"#), ["Unknown /x", "Invalid /to"]);
    assert_eq!(faults::<Stay>(r#"{"from":0,"to":1,"room":""}"#), ["Invalid /room"]);
}

#[test]
fn a_fault_has_the_innermost_label() {
    #[derive(Debug, PartialEq, Closed)]
    struct Booking {
        stay: Stay,
        #[closed(label = "party")]
        guests: u8,
    }
    let error = refuse::<Booking>(r#"{"stay":{"room":"","from":0},"guests":-1,"x":0}"#);
    let labels: Vec<_> = error.faults().iter().map(|fault| fault.label()).collect();
    assert_eq!(labels, [Some("room"), Some("stay"), Some("party"), None]);
}
