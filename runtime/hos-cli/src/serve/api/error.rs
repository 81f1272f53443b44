//! Why a read fails.

use hephkit::{ErrorCode, Problem};
use hephkit_hos::store::StoreError;

#[derive(Debug, thiserror::Error, Problem)]
#[error("no known token")]
#[problem(utoipa, code = ErrorCode::Auth401, header("WWW-Authenticate", "Bearer"))]
pub struct Unauthenticated;

#[derive(Debug, thiserror::Error, Problem)]
#[problem(utoipa)]
pub enum ReadError {
    /// Also for what is another tenant's, so that the two cannot be told apart.
    #[error("not found")]
    #[problem(code = ErrorCode::Nf404)]
    NotFound,

    #[error("the store cannot be read")]
    #[problem(code = ErrorCode::Db503)]
    Store(#[from] StoreError),
}

#[derive(Debug, thiserror::Error, Problem)]
#[problem(utoipa)]
pub enum StreamError {
    #[error(transparent)]
    #[problem(transparent)]
    Read(#[from] ReadError),

    #[error("unknown cursor")]
    #[problem(
        code = ErrorCode::Http410,
        detail = "The store has never given this cursor. Read the present state, and open the stream without one."
    )]
    UnknownCursor,

    #[error("too many streams")]
    #[problem(code = ErrorCode::Http503, detail = "Too many streams are open.", header("Retry-After", "5"))]
    TooManyStreams,
}
