mod differential;
mod faults;
mod values;

use std::io::{self, Read};
use std::{env, fs};

use hephkit::canonical::{ContentHash, canonicalize, content_hash};

use crate::problem_body;

fn canonical(json: &str) -> String {
    String::from_utf8(canonicalize(json.as_bytes()).unwrap()).unwrap()
}

#[test]
fn long_objects_are_ordered_inside_and_beside_one_another() {
    let long = format!("\"{}\"", "x".repeat(2000));
    let mut given = long.clone();
    let mut expected = long.clone();
    for _ in 0..42 {
        given = format!(r#"{{"z":{{"b":{long},"a":1}},"m":[{{"k":{given}}},{{"d":2,"c":1}}],"a":0}}"#);
        expected = format!(r#"{{"a":0,"m":[{{"k":{expected}}},{{"c":1,"d":2}}],"z":{{"a":1,"b":{long}}}}}"#);
    }
    assert_eq!(canonical(&given), expected);
}

#[test]
fn objects_of_every_length_around_the_switch_of_method_are_ordered() {
    for length in 990..1040 {
        let text = "x".repeat(length);
        let given = format!(r#"{{"y":{{"b":"{text}","a":1}},"x":0}}"#);
        assert_eq!(canonical(&given), format!(r#"{{"x":0,"y":{{"a":1,"b":"{text}"}}}}"#));
    }
}

#[test]
fn escapes_are_found_at_every_distance_from_each_other_and_from_the_end() {
    for (between, after) in (0..140).flat_map(|between| [0, 1, 57, 63, 64].map(|after| (between, after))) {
        let between = "x".repeat(between);
        let after = "y".repeat(after);
        let given = format!(r#""\/{between}\ud83d\ude42\\\u0022{after}""#);
        assert_eq!(canonical(&given), format!(r#""/{between}🙂\\\"{after}""#));
        for broken in [&given[..given.len() - 1], &format!("\"\\n{between}\n{after}\"")] {
            assert!(canonicalize(broken.as_bytes()).is_err(), "{broken}");
        }
    }
}

#[test]
fn names_that_share_a_megabyte_do_not_exhaust_the_stack() {
    let prefix = "n".repeat(1 << 20);
    let given = format!(r#"{{"{prefix}b":1,"{prefix}a":2}}"#);
    assert!(canonical(&given) == format!(r#"{{"{prefix}a":2,"{prefix}b":1}}"#));
}

#[test]
fn a_content_hash_parses_only_in_its_exact_form() {
    let hash = content_hash(b"[1.0]").unwrap();
    assert_eq!(hash, ContentHash::of_bytes(b"[1]"));
    let text = hash.to_string();
    assert_eq!(text.parse(), Ok(hash));
    assert_eq!(format!("{hash:?}"), text);
    assert_eq!(serde_json::from_value::<ContentHash>(serde_json::to_value(hash).unwrap()).unwrap(), hash);

    let digits = &text["sha256:".len()..];
    for wrong in [
        format!("sha256:{}", digits.to_uppercase()),
        format!("SHA256:{digits}"),
        format!("sha512:{digits}"),
        format!("sha256:{}", &digits[1..]),
        format!("sha256:+{}", &digits[1..]),
        format!("sha256:é{}", &digits[2..]),
        format!("{text}0"),
        format!("{text}\n"),
        digits.to_owned(),
    ] {
        assert_eq!(problem_body(wrong.parse::<ContentHash>().unwrap_err())["code"], "HEPH-VAL-422", "{wrong}");
        assert!(serde_json::from_value::<ContentHash>(wrong.into()).is_err());
    }
}

#[test]
fn an_interrupted_read_is_repeated_and_any_other_failure_ends_the_hash() {
    struct FailsOnce(Option<io::ErrorKind>);
    impl Read for FailsOnce {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            self.0.take().map_or(Ok(0), |kind| Err(kind.into()))
        }
    }
    let hash = |kind| ContentHash::of_reader(b"a".chain(FailsOnce(Some(kind))).chain(&b"b"[..])).ok();
    assert_eq!(hash(io::ErrorKind::Interrupted), Some(ContentHash::of_bytes(b"ab")));
    assert_eq!(hash(io::ErrorKind::TimedOut), None);
}

#[test]
#[ignore = "needs the published data, in HEPHKIT_REFERENCE"]
fn reference_files_of_rfc_8785_hash_as_their_outputs_do() {
    let folder = std::path::PathBuf::from(env::var_os("HEPHKIT_REFERENCE").unwrap()).join("rfc8785");
    let names: Vec<_> = fs::read_dir(folder.join("input")).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(names.len(), 6);
    for name in names {
        let [input, output] = ["input", "output"].map(|side| fs::read(folder.join(side).join(&name)).unwrap());
        assert_eq!(content_hash(&input), Ok(ContentHash::of_bytes(&output)), "{name:?}");
    }
}
