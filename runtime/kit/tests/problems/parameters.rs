use axum::Router;
use axum::routing::{get, post};
use hephkit::Closed;
use hephkit::closed::{Value, json};
use hephkit::http::{Form, Json, Path, Query};
use http::Method;
use reqwest::Response;

use crate::server::{Server, problem};

const FORM: &str = "application/x-www-form-urlencoded";

#[derive(Closed)]
#[closed(rename_all = "camelCase")]
struct Search {
    #[closed(range = 1..=100)]
    limit: Option<u8>,
    guest_name: Option<String>,
    floor: Option<Vec<u8>>,
}

#[derive(Closed)]
struct Night {
    night: u8,
}

#[derive(Closed)]
struct Id(u64);

async fn start() -> Server {
    let app = Router::new()
        .route("/query", get(async |Query(search): Query<Search>| Json(search)))
        .route("/serde", get(async |axum::extract::Query(search): axum::extract::Query<Search>| Json(search)))
        .route("/serde", post(async |axum::Form(search): axum::Form<Search>| Json(search)))
        .route("/form", post(async |Form(search): Form<Search>| Json(search)))
        .route("/optional", post(async |body: Option<Json<Night>>| Json(body.map(|body| body.night))))
        .route("/one/{id}", get(async |Path(Id(id)): Path<Id>| Json(id)))
        .route("/two/{name}/{night}", get(async |Path(both): Path<(String, u8)>| Json(both)))
        .route("/named/{hotel}/{night}", get(async |Path(night): Path<Night>| Json(night)))
        .route("/mistake/{a}/{b}", get(async |Path(id): Path<u8>| Json(id)));
    Server::start(app).await
}

async fn body(response: Response) -> Value {
    assert_eq!(response.status(), 200);
    serde_json::from_str(&response.text().await.unwrap()).unwrap()
}

async fn pointers(response: Response) -> Vec<String> {
    let problem = problem(response, 422).await;
    assert_eq!(problem["code"], "HEPH-VAL-422");
    assert!(!problem.to_string().contains("secret"), "{problem}");
    problem["errors"].as_array().unwrap().iter().map(|error| error["pointer"].as_str().unwrap().into()).collect()
}

async fn send(server: &Server, path: &str, media_type: &str, body: &'static str) -> Response {
    server.request(Method::POST, path).header("content-type", media_type).body(body).send().await.unwrap()
}

#[tokio::test]
async fn a_query_and_a_form_read_alike_with_our_extractors_and_through_serde() {
    let server = start().await;
    let encoded = "limit=10&floor=1&&guest%4Eame=Zo%C3%AB+%2B1=2&floor=2";
    let expected = json!({"limit": 10, "guestName": "Zoë +1=2", "floor": [1, 2]});
    for path in ["/query", "/serde"] {
        assert_eq!(body(server.get(&format!("{path}?{encoded}")).await).await, expected);
        assert_eq!(body(server.get(path).await).await, json!({}));
    }
    for path in ["/form", "/serde"] {
        assert_eq!(body(send(&server, path, FORM, encoded).await).await, expected);
    }
    assert_eq!(server.get("/serde?limit=0").await.status(), 400);
}

#[tokio::test]
async fn each_bad_parameter_is_named_and_no_value_is_echoed() {
    let server = start().await;
    let encoded = "limit=secret&colour=secret&floor=1&floor=secret";
    let expected = ["#/limit", "#/colour", "#/floor"];
    assert_eq!(pointers(server.get(&format!("/query?{encoded}")).await).await, expected);
    assert_eq!(pointers(send(&server, "/form", FORM, encoded).await).await, expected);
    assert_eq!(pointers(server.get("/query?guestName=secret%E9").await).await, ["#/guestName"]);
    problem(send(&server, "/form", "application/json", "limit=1").await, 415).await;
}

#[tokio::test]
async fn a_path_fills_a_value_a_tuple_or_a_struct() {
    let server = start().await;
    assert_eq!(body(server.get("/one/7").await).await, json!(7));
    assert_eq!(body(server.get("/two/a+%22b/02").await).await, json!(["a+\"b", 2]));
    assert_eq!(body(server.get("/named/ritz/3").await).await, json!({"night": 3}));

    assert_eq!(pointers(server.get("/one/secret").await).await, ["#/id"]);
    assert_eq!(pointers(server.get("/two/a/secret").await).await, ["#/night"]);
    assert_eq!(pointers(server.get("/two/%FF/1").await).await, ["#/name"]);
    assert_eq!(pointers(server.get("/named/ritz/secret").await).await, ["#/night"]);
    problem(server.get("/mistake/1/2").await, 500).await;
}

#[tokio::test]
async fn an_optional_body_is_none_only_if_it_is_empty() {
    let server = start().await;
    let untyped = || server.request(Method::POST, "/optional");
    assert_eq!(body(untyped().send().await.unwrap()).await, Value::Null);
    assert_eq!(body(server.post_json("/optional", "").await).await, Value::Null);
    assert_eq!(body(server.post_json("/optional", r#"{"night":2}"#).await).await, json!(2));
    assert_eq!(pointers(server.post_json("/optional", "{}").await).await, ["#/night"]);
    problem(untyped().body(r#"{"night":2}"#).send().await.unwrap(), 415).await;
}
