use axum::Router;
use axum::body::Body;
use axum::extract::State;
use axum::response::{IntoResponse, NoContent};
use hephkit::http::{Form, Json, Path, ProblemLayer, Query};
use hephkit::idempotency::{Idempotency, IdempotencyLayer, MemoryStore};
use hephkit::openapi::{DocumentedRouter, operation};
use hephkit::webhook::{Verifier, VerifyLayer};
use hephkit::{Closed, Currency, ErrorCode, Money, Problem};
use http::{Request, StatusCode};
use serde_json::{Value, json};
use tower::ServiceExt;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::{codes, is_valid, keys};

#[derive(Closed)]
struct Booking {
    price: Money,
}

#[derive(Closed)]
struct Search {
    currency: Currency,
    limit: Option<u8>,
}

#[derive(Closed)]
struct Hotel {
    hotel: u8,
}

#[derive(Debug, Problem)]
#[problem(utoipa, code = ErrorCode::Nf404)]
struct NotFound;

type Answer<T> = Result<T, NotFound>;

/// Book a room.
#[operation(post, path = "/hotels/{hotel}/bookings", status = 201, tag = "bookings")]
async fn book(_: State<()>, Path(hotel): Path<Hotel>, booking: Json<Booking>) -> Answer<(StatusCode, Json<Booking>)> {
    if hotel.hotel == 1 { Ok((StatusCode::CREATED, booking)) } else { Err(NotFound) }
}

#[operation(get, path = "/hotels/{hotel}/bookings")]
async fn list(_: Path<u8>, _: Query<Search>) -> Json<Vec<Booking>> {
    Json(Vec::new())
}

#[operation(put, path = "/hotels/{hotel}/notes/{*name}", operation_id = "putNote")]
async fn note(_: Path<(u8, String)>, _: Option<Form<Search>>) -> Answer<impl IntoResponse> {
    Ok(())
}

#[operation(post, path = "/hooks")]
async fn hook() -> NoContent {
    NoContent
}

fn service() -> (Router, Value) {
    let idempotency = Idempotency::builder(MemoryStore::new()).build().unwrap();
    let verifier = Verifier::new("whsec_c2VjcmV0".parse().unwrap());
    let (router, document) = OpenApiRouter::new()
        .routes(routes!(book, list).documented_route_layer(IdempotencyLayer::single_tenant(&idempotency)))
        .routes(routes!(note))
        .merge(OpenApiRouter::new().routes(routes!(hook)).documented_route_layer(VerifyLayer::new(verifier)))
        .documented_layer(ProblemLayer::new().with_codes(acme::ErrorCode::code_map()))
        .split_for_parts();
    (router, json!(document))
}

fn parameters(operation: &Value) -> Vec<String> {
    let shown = |it: &Value| format!("{} {} {}", it["in"], it["name"], it["required"]).replace('"', "");
    operation["parameters"].as_array().unwrap().iter().map(shown).collect()
}

#[tokio::test]
async fn an_operation_has_what_its_signature_and_its_layers_say() {
    let (_, document) = service();
    let book = &document["paths"]["/hotels/{hotel}/bookings"]["post"];
    assert_eq!([&book["operationId"], &book["summary"], &book["tags"][0]], ["book", "Book a room.", "bookings"]);
    assert_eq!(parameters(book), ["path hotel true", "header Idempotency-Key true"]);
    assert_eq!(book["requestBody"]["content"]["application/json"]["schema"]["$ref"], "#/components/schemas/Booking");
    assert_eq!(codes(&book["responses"]["422"]), ["ACME-REQ-422", "HEPH-IDEMP-422", "HEPH-MONEY-422"]);
    assert_eq!(keys(&book["responses"]["201"]["headers"]), ["idempotent-replayed"]);

    let list = &document["paths"]["/hotels/{hotel}/bookings"]["get"];
    assert_eq!(parameters(list), ["path hotel true", "query currency true", "query limit false"]);
    assert_eq!(keys(&list["responses"]), ["200", "422", "500"]);

    let note = &document["paths"]["/hotels/{hotel}/notes/{*name}"]["put"];
    assert_eq!(parameters(note), ["path hotel true", "path name true"]);
    assert_eq!([&note["operationId"], &note["requestBody"]["required"]], [&json!("putNote"), &json!(false)]);
    assert_eq!(keys(&note["responses"])[0], "2XX");

    let hook = &document["paths"]["/hooks"]["post"];
    assert_eq!(parameters(hook).len(), 3);
    assert_eq!(keys(&hook["responses"]), ["204", "400", "401", "413", "500"]);
    assert_eq!(keys(&document["components"]["schemas"]), ["Booking", "Currency", "Money", "Search"]);
}

#[tokio::test]
async fn each_real_response_is_one_that_the_document_declares() {
    const JSON: &str = "application/json";
    const GOOD: &str = r#"{"price":{"amount":"1","currency":"EUR"}}"#;
    let (router, document) = service();
    let too_large = " ".repeat(3 << 20);
    for (hotel, key, media_type, body, status) in [
        ("1", "a", JSON, GOOD, 201),
        ("1", "a", JSON, "{}", 422),
        ("2", "b", JSON, GOOD, 404),
        ("x", "c", JSON, GOOD, 422),
        ("1", "", JSON, GOOD, 400),
        ("1", "d", "text/plain", GOOD, 415),
        ("1", "e", JSON, "{", 422),
        ("1", "f", JSON, r#"{"price":1}"#, 422),
        ("1", "g", JSON, &too_large, 413),
    ] {
        let request = Request::post(format!("/hotels/{hotel}/bookings")).header("idempotency-key", key);
        let request = request.header("content-type", media_type).body(Body::from(body.to_owned())).unwrap();
        let (head, body) = router.clone().oneshot(request).await.unwrap().into_parts();
        let body = serde_json::from_slice(&axum::body::to_bytes(body, usize::MAX).await.unwrap()).unwrap();

        assert_eq!(head.status, status);
        let declared = &document["paths"]["/hotels/{hotel}/bookings"]["post"]["responses"][status.to_string()];
        let schema = &declared["content"][head.headers["content-type"].to_str().unwrap()]["schema"];
        assert!(is_valid(&document, schema, &body), "{body}");
    }
}

#[tokio::test]
async fn a_wrong_method_does_not_meet_the_layer_of_a_route() {
    let request = Request::delete("/hotels/1/bookings").body(Body::empty()).unwrap();
    assert_eq!(service().0.oneshot(request).await.unwrap().status(), 405);
}

#[test]
fn types_of_one_name_each_keep_their_schema() {
    mod spa {
        #[derive(hephkit::Closed)]
        #[closed(utoipa)]
        pub struct Booking {
            minutes: u8,
        }
    }

    #[operation(post, path = "/spa")]
    async fn book_spa(_: Json<spa::Booking>) {}

    #[utoipa::path(put, path = "/spa", request_body = spa::Booking)]
    async fn change_spa() {}

    let api = OpenApiRouter::<()>::new().routes(routes!(book)).routes(routes!(book_spa, change_spa));
    let document = json!(api.into_openapi());
    let room = json!({"price": {"amount": "1", "currency": "EUR"}});
    let spa = json!({"minutes": 30});
    for (path, method, right, wrong) in
        [("/hotels/{hotel}/bookings", "post", &room, &spa), ("/spa", "post", &spa, &room), ("/spa", "put", &spa, &room)]
    {
        let schema = &document["paths"][path][method]["requestBody"]["content"]["application/json"]["schema"];
        assert!(is_valid(&document, schema, right) && !is_valid(&document, schema, wrong), "{method} {path}");
    }
    assert_eq!(keys(&document["components"]["schemas"]), ["Booking", "Booking2", "Money"]);
}
