use axum::Router;
use axum::routing::get;
use hephkit::http::{CodeMap, ProblemLayer};
use hephkit::{Entry, ErrorCode, Member, MemberType, Problem};
use http::StatusCode;
use serde_json::json;

use crate::server::{Server, assert_plain, problem};

pub static MISSING: Entry = Entry::new("ACME-GONE-404", 404, "Not here", "https://acme.example/404", "Look elsewhere.");
static CLOSED: Entry = Entry::new("ACME-NET-499", 499, "Closed early", "https://acme.example/499", "Wait longer.");

pub fn acme() -> ProblemLayer {
    let codes = CodeMap::new().replace(ErrorCode::Nf404, &MISSING).unwrap().for_bare_status(&CLOSED).unwrap();
    ProblemLayer::new().with_codes(codes)
}

#[tokio::test]
async fn a_replaced_code_takes_its_own_type_title_and_hint() {
    let server = Server::start(Router::new().route("/", get(Problem::new(ErrorCode::Nf404))).layer(acme())).await;
    let expected = json!({
        "type": "https://acme.example/404",
        "title": "Not here",
        "status": 404,
        "detail": "Look elsewhere.",
        "code": "ACME-GONE-404",
    });

    assert_eq!(problem(server.get("/").await, 404).await, expected);
    assert_eq!(problem(server.get("/nowhere").await, 404).await, expected);
    assert_plain(server.post_json("/", "").await, "HEPH-HTTP-405").await;
}

#[tokio::test]
async fn a_replaced_code_keeps_what_is_particular_to_the_problem() {
    let sent = Problem::new(ErrorCode::Nf404).with_detail("No 7.").with_extension("n", 7).with_header("retry-after", 5);
    let response = Server::start(Router::new().route("/", get(sent)).layer(acme())).await.get("/").await;

    assert_eq!(response.headers()["retry-after"], "5");
    let body = problem(response, 404).await;
    assert_eq!([&body["code"], &body["detail"], &body["n"]], [&json!("ACME-GONE-404"), &json!("No 7."), &json!(7)]);
}

#[tokio::test]
async fn an_unlisted_status_can_be_given_a_code() {
    let app = Router::new().route("/", get(StatusCode::from_u16(499).unwrap())).layer(acme());
    assert_eq!(problem(Server::start(app).await.get("/").await, 499).await["code"], "ACME-NET-499");
}

#[tokio::test]
async fn the_map_reaches_a_nested_router_that_has_its_own_layer() {
    let inner = Router::new().route("/a", get(StatusCode::NOT_FOUND)).layer(ProblemLayer::new());
    let server = Server::start(Router::new().nest("/v1", inner).layer(acme())).await;
    assert_eq!(problem(server.get("/v1/a").await, 404).await["code"], "ACME-GONE-404");
}

#[test]
fn a_replacement_of_another_status_is_refused() {
    let error = CodeMap::new().replace(ErrorCode::Val422, &MISSING).unwrap_err();
    assert_eq!(error.to_string(), "ACME-GONE-404 has the status 404, so it cannot replace HEPH-VAL-422, which has 422");
}

static SHORT: Entry = Entry::new("ACME-PAY-402", 402, "Not enough", "https://acme.example/402", "Top up.")
    .with_members(&[Member::new("balance", "integer", MemberType::Integer, "").required()]);

#[test]
fn a_replacement_that_requires_a_member_is_refused() {
    let message = "ACME-PAY-402 requires the member `balance`, which the errors that it is to replace need not have";
    for refused in [CodeMap::new().replace(ErrorCode::Http402, &SHORT), CodeMap::new().for_bare_status(&SHORT)] {
        assert_eq!(refused.unwrap_err().to_string(), message);
    }
    assert!(CodeMap::new().replace(&SHORT, &SHORT).is_ok());
}

#[tokio::test]
async fn a_problem_without_a_required_member_goes_out_under_the_code_of_its_status() {
    let app = Router::new()
        .route("/whole", get(Problem::new(&SHORT).with_extension("balance", 3)))
        .route("/absent", get(Problem::new(&SHORT)))
        .route("/text", get(Problem::new(&SHORT).with_extension("balance", "3")));
    let server = Server::start(app.layer(ProblemLayer::new())).await;

    assert_eq!(problem(server.get("/whole").await, 402).await["code"], "ACME-PAY-402");
    assert_plain(server.get("/absent").await, "HEPH-HTTP-402").await;
    assert_plain(server.get("/text").await, "HEPH-HTTP-402").await;
}
