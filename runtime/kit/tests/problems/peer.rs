use hephkit::problem::PeerProblem;
use hephkit::{ErrorCode, Problem};

use crate::TRACE_ID;

#[test]
fn our_own_problem_reads_back_whole() {
    let sent = Problem::new(ErrorCode::Rate429).with_trace_id(TRACE_ID.parse().unwrap()).with_extension("limit", 10);
    let received = PeerProblem::from_json(&sent.to_json()).unwrap();

    assert_eq!(received.known_code(), Some(ErrorCode::Rate429));
    assert_eq!(received.type_url(), "https://hephkit.dev/errors/HEPH-RATE-429");
    assert_eq!(received.title(), Some("Rate limit exceeded"));
    assert_eq!(received.status().unwrap(), 429);
    assert_eq!(received.detail(), Some(sent.detail()));
    assert_eq!(received.trace_id(), sent.trace_id());
    assert_eq!(received.extensions().collect::<Vec<_>>(), [("limit", &10.into())]);
}

#[test]
fn a_code_that_we_do_not_know_is_kept() {
    let received = PeerProblem::from_json(br#"{"code":"HEPH-NEW-418","instance":"/teapots/1"}"#).unwrap();

    assert_eq!(received.code(), Some("HEPH-NEW-418"));
    assert_eq!(received.known_code::<ErrorCode>(), None);
    assert_eq!(received.instance(), Some("/teapots/1"));
}

#[test]
fn members_of_the_wrong_type_are_ignored() {
    let body = br#"{"type":7,"title":null,"status":"400","detail":["a"],"code":400,"trace_id":"abc","new":{}}"#;
    let received = PeerProblem::from_json(body).unwrap();

    assert_eq!(received.type_url(), "about:blank");
    assert_eq!((received.title(), received.detail(), received.code()), (None, None, None));
    assert_eq!((received.status(), received.trace_id()), (None, None));
    assert_eq!(received.extension("status"), None);
}

#[test]
fn the_name_that_serde_json_reserves_is_a_name_like_any_other() {
    let body = r#"{"a":{"$serde_json::private::RawValue":1},"code":{"$serde_json::private::RawValue":"\"A-B-400\""}}"#;
    let received = PeerProblem::from_json(body.as_bytes()).unwrap();

    assert_eq!(received.code(), None);
    assert_eq!(serde_json::to_string(&received).unwrap(), body);
}

#[test]
fn a_body_that_is_no_object_is_an_error() {
    for body in ["", "<html>Bad Gateway</html>", "[]", "null", &"[".repeat(100_000)] {
        assert!(PeerProblem::from_json(body.as_bytes()).is_err());
    }
}

#[test]
fn a_peers_text_displays_on_one_line() {
    let received = PeerProblem::from_json(br#"{"code":"A-B-400","detail":"no\nERROR forged"}"#).unwrap();
    assert_eq!(received.to_string(), r"A-B-400: no\nERROR forged");
}

#[test]
fn a_problem_may_nest_127_deep() {
    let nested = |depth: usize| format!(r#"{{"more":{}{}}}"#, "[".repeat(depth - 1), "]".repeat(depth - 1));
    assert!(PeerProblem::from_json(nested(127).as_bytes()).is_ok());
    assert!([128, 100_000].iter().all(|depth| PeerProblem::from_json(nested(*depth).as_bytes()).is_err()));
}
