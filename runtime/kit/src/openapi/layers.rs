//! What each of the kit's layers adds to the operations that it wraps.

use hephkit_core::openapi::{parameter, replace_codes};
use serde_json::{Value, json};
use utoipa::Modify;
use utoipa::openapi::OpenApi;
use utoipa::openapi::path::{Operation, ParameterIn};

use super::{ProblemList, Problems};
use crate::ErrorCode;
use crate::http::ProblemLayer;
use crate::webhook::{VerifyError, VerifyLayer};

/// Adds the problems of `P` to every operation, as for middleware of your own that wraps them all.
pub fn add_problems<P: Problems>(api: &mut OpenApi) {
    let problems = ProblemList::of::<P>();
    operations(api).for_each(|(_, operation)| problems.add_to(&mut operation.responses));
}

/// Each with whether its method is safe (RFC 9110, 9.2.1).
fn operations(api: &mut OpenApi) -> impl Iterator<Item = (bool, &mut Operation)> {
    api.paths.paths.values_mut().flat_map(|item| {
        let safe = [&mut item.get, &mut item.head, &mut item.options, &mut item.trace].into_iter().flatten();
        let others = [&mut item.post, &mut item.put, &mut item.patch, &mut item.delete, &mut item.query];
        let others = others.into_iter().flatten().chain(item.additional_operations.values_mut());
        safe.map(|operation| (true, operation)).chain(others.map(|operation| (false, operation)))
    })
}

fn add_request_header(operation: &mut Operation, name: &str, is_required: bool, schema: Value) {
    let header = parameter(name, &ParameterIn::Header, is_required, schema).into();
    let parameters = operation.parameters.get_or_insert_default();
    if !parameters.contains(&header) {
        parameters.push(header);
    }
}

/// What reading a request's body can fail with.
pub(super) struct BodyProblems;

impl Problems for BodyProblems {
    fn list(problems: &mut ProblemList) {
        problems.add(ErrorCode::Http400);
        problems.add(ErrorCode::Http413);
    }
}

/// Adds the problem of a panic, and of the time limit if there is one. Then puts your own codes in place of those that
/// its `CodeMap` replaces, so apply it last.
impl Modify for ProblemLayer {
    fn modify(&self, api: &mut OpenApi) {
        let mut problems = ProblemList::default();
        problems.add(ErrorCode::Gen500);
        if self.timeout.is_some() {
            problems.add(ErrorCode::Http503);
        }
        for (_, operation) in operations(api) {
            problems.add_to(&mut operation.responses);
            if let Some(codes) = &self.codes {
                replace_codes(&mut operation.responses.responses, codes);
            }
        }
    }
}

impl Problems for VerifyLayer {
    fn list(problems: &mut ProblemList) {
        <(VerifyError, BodyProblems)>::list(problems);
    }
}

/// Adds the three headers of Standard Webhooks, and the layer's problems.
impl Modify for VerifyLayer {
    fn modify(&self, api: &mut OpenApi) {
        let headers = [
            ("webhook-id", "Names the message, and stays the same when it is sent again."),
            ("webhook-timestamp", "When it was sent, in Unix seconds."),
            ("webhook-signature", "One or more signatures of the id, the timestamp and the body."),
        ];
        for (_, operation) in operations(api) {
            for (name, description) in headers {
                add_request_header(operation, name, true, json!({"type": "string", "description": description}));
            }
        }
        add_problems::<Self>(api);
    }
}

#[cfg(feature = "idempotency")]
mod idempotency {
    use hephkit_core::openapi::to_utoipa;
    use utoipa::openapi::RefOr;
    use utoipa::openapi::header::HeaderBuilder;

    use super::*;
    use crate::canonical::CanonicalError;
    use crate::idempotency::{Error, IdempotencyLayer, KeyError, MAX_KEY_LENGTH};

    /// A JSON body that has no canonical form cannot be fingerprinted.
    type KeyedProblems = (Error, CanonicalError, BodyProblems);

    /// Those of a layer that requires a key.
    impl Problems for IdempotencyLayer {
        fn list(problems: &mut ProblemList) {
            <(KeyError, KeyedProblems)>::list(problems);
        }
    }

    /// Adds `Idempotency-Key`, `Idempotent-Replayed` and the layer's problems, unless the method is safe.
    impl Modify for IdempotencyLayer {
        fn modify(&self, api: &mut OpenApi) {
            let is_required = self.0.requires_key();
            let problems = if is_required { ProblemList::of::<Self>() } else { ProblemList::of::<KeyedProblems>() };
            let key = json!({
                "type": "string",
                "pattern": format!("^[!-~]{{1,{}}}$", MAX_KEY_LENGTH),
                "description": "Names this request. A retry with the same key gets the first response again.",
            });
            let replayed = HeaderBuilder::new()
                .schema(Some(to_utoipa(json!({"type": "string", "enum": ["true"]}))))
                .description(Some("Present if this is the stored response to an earlier request."))
                .build();
            for (_, operation) in operations(api).filter(|(is_safe, _)| !is_safe) {
                // A 5xx is not stored, and nor are the layer's own problems, which are added below.
                for (_, response) in
                    operation.responses.responses.iter_mut().filter(|(status, _)| !status.starts_with('5'))
                {
                    if let RefOr::T(response) = response {
                        response.headers.insert("idempotent-replayed".to_owned(), replayed.clone().into());
                    }
                }
                add_request_header(operation, "Idempotency-Key", is_required, key.clone());
                problems.add_to(&mut operation.responses);
            }
        }
    }
}
