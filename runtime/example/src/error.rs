//! Everything that a handler can fail with. Causes are logged, and never sent.

use hephkit::{ErrorCode, Problem, idempotency};

use crate::charge::ChargeId;

#[derive(Debug, thiserror::Error, Problem)]
pub enum PaymentsError {
    #[error("no known token")]
    #[problem(code = ErrorCode::Auth401, header("WWW-Authenticate", "Bearer"))]
    Unauthenticated,

    #[error("no charge {id}")]
    #[problem(code = ErrorCode::Nf404, detail = "Charge {id} does not exist.")]
    NoCharge { id: ChargeId },

    #[error("the ledger is unavailable")]
    #[problem(code = ErrorCode::Db503)]
    Database(#[from] sqlx::Error),

    #[error("cannot make an id")]
    #[problem(code = ErrorCode::Gen500)]
    Random(#[from] getrandom::Error),

    #[error(transparent)]
    #[problem(transparent)]
    Idempotency(#[from] idempotency::Error),

    #[error(transparent)]
    #[problem(transparent)]
    Kit(#[from] Problem),
}
