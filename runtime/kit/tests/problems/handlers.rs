use axum::Router;
use axum::extract::Path;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use hephkit::{ErrorCode, Problem};

use crate::server::{Server, assert_plain, problem};

#[derive(Debug, Problem)]
enum InvoiceError {
    #[problem(code = ErrorCode::Nf404, detail = "Invoice {number} does not exist.")]
    Missing { number: u64 },
    #[problem(code = ErrorCode::Gen500)]
    Disk(std::io::Error),
}

#[derive(Problem)]
#[problem(code = ErrorCode::Auth403, into_response = false)]
struct Forbidden;

impl IntoResponse for Forbidden {
    fn into_response(self) -> Response {
        ([("x-mine", "yes")], Problem::from(self)).into_response()
    }
}

async fn invoice(Path(number): Path<u64>) -> Result<(), InvoiceError> {
    Err(match number {
        0 => InvoiceError::Disk(std::io::Error::other("/var/invoices")),
        number => InvoiceError::Missing { number },
    })
}

#[tokio::test]
async fn a_handler_returns_a_derived_error_directly() {
    let server = Server::start(Router::new().route("/{number}", get(invoice))).await;

    assert_eq!(problem(server.get("/7").await, 404).await["detail"], "Invoice 7 does not exist.");
    assert_plain(server.get("/0").await, "HEPH-GEN-500").await;
}

#[tokio::test]
async fn a_type_can_write_its_own_response() {
    let response = Server::start(Router::new().route("/", get(|| async { Forbidden }))).await.get("/").await;

    assert_eq!(response.headers()["x-mine"], "yes");
    assert_plain(response, "HEPH-AUTH-403").await;
}
