//! Everything that a handler can fail with. Causes are logged, and never sent.

use std::num::ParseIntError;

use hephkit::{ErrorCode, Problem, canonical, idempotency};

use crate::charge::ChargeId;

#[derive(Debug, thiserror::Error, Problem)]
#[problem(utoipa)]
pub enum PaymentsError {
    #[error("no charge {id}")]
    #[problem(code = ErrorCode::Nf404, detail = "Charge {id} does not exist.")]
    NoCharge { id: ChargeId },

    #[error("no charge can have this id")]
    #[problem(code = ErrorCode::Nf404)]
    MalformedId(#[from] ParseIntError),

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
    Key(#[from] idempotency::KeyError),

    #[error(transparent)]
    #[problem(transparent)]
    Canonical(#[from] canonical::CanonicalError),
}
