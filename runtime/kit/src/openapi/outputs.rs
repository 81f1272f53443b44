//! The responses of what handlers return.

use axum::response::{AppendHeaders, Html, NoContent, Redirect, Response};
use http::{HeaderMap, StatusCode};
use serde_json::json;

use super::{Operation, Output};
use crate::ErrorCode;
use crate::closed::Closed;
use crate::http::Json;

impl<'a, T: Closed<'a>> Output for Json<T> {
    fn describe(operation: &mut Operation) {
        let schema = T::schema(&mut operation.definitions);
        operation.set_response_body("application/json", schema);
        // For a value that cannot be written.
        operation.problems.add(ErrorCode::Gen500);
    }
}

macro_rules! outputs {
    ($($([$($generics:tt)*] $output:ty),+ => |$operation:pat_param| $describe:expr;)*) => {$($(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Output for $output {
            fn describe($operation: &mut Operation) {
                $describe
            }
        }
    )+)*};
}

outputs! {
    [] (), [] HeaderMap, [I] AppendHeaders<I>, [K, V, const N: usize] [(K, V); N] => |_| {};
    [] StatusCode, [] Response => |operation| operation.set_status("2XX");
    [] NoContent => |operation| operation.set_status("204");
    [] Redirect => |operation| operation.set_status("3XX");
    [] String, [] &str => |operation| operation.set_response_body("text/plain", json!({"type": "string"}));
    [T] Html<T> => |operation| operation.set_response_body("text/html", json!({"type": "string"}));
    [A: Output, B: Output] (A, B) => |operation| {
        A::describe(operation);
        B::describe(operation);
    };
    [A: Output, B: Output, C: Output] (A, B, C) => |operation| <(A, (B, C))>::describe(operation);
}
