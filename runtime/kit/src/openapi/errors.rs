//! The problems that the kit's own errors become, for a `transparent` variant that holds one.

use super::{ProblemList, Problems};
use crate::{ErrorCode, canonical, idempotency, money, provenance, webhook};

macro_rules! codes {
    ($($error:ty: $($code:ident)+;)*) => {$(
        impl Problems for $error {
            fn list(problems: &mut ProblemList) {
                $(problems.add(ErrorCode::$code);)+
            }
        }
    )*};
}

codes! {
    canonical::CanonicalError: Val422;
    canonical::ParseHashError: Val422;
    idempotency::KeyError: Idemp400;
    money::MoneyError: Money409 Money422;
    provenance::ProvenanceError: Val422 Gen500;
    webhook::SecretError: Val422;
    webhook::SignError: Val422;
}

impl Problems for webhook::VerifyError {
    fn list(problems: &mut ProblemList) {
        problems.add(ErrorCode::Wh401).header("www-authenticate");
    }
}

#[cfg(feature = "idempotency")]
impl Problems for idempotency::Error {
    fn list(problems: &mut ProblemList) {
        problems.add(ErrorCode::Idemp409).header("retry-after");
        problems.add(ErrorCode::Db503).header("retry-after");
        problems.add(ErrorCode::Idemp422);
        problems.add(ErrorCode::Http410);
        problems.add(ErrorCode::Gen500);
    }
}
