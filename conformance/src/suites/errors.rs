use hephkit::problem::PeerProblem;
use hephkit::{ErrorCode, Problem};
use hephkit_generated::ReceivedProblem;
use http::Response;
use http::header::CONTENT_TYPE;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Outcome, Stop, read};

pub fn problem(input: &Value) -> Outcome {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Input {
        code: ErrorCode,
        detail: Option<String>,
        instance: Option<String>,
        trace_id: Option<String>,
        #[serde(default)]
        members: Map<String, Value>,
    }
    let Input { code, detail, instance, trace_id, members } = read(input)?;
    let mut problem = Problem::new(code);
    if let Some(detail) = detail {
        problem = problem.with_detail(detail);
    }
    if let Some(instance) = instance {
        problem = problem.with_instance(instance);
    }
    if let Some(trace_id) = trace_id {
        problem = problem.with_trace_id(trace_id.parse().map_err(Stop::bad_input)?);
    }
    for (name, value) in members {
        problem = problem.with_extension(name, value);
    }
    let response = Response::<Vec<u8>>::from(problem);
    Ok(json!({
        "status": response.status().as_u16(),
        "media_type": response.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok()),
        "body": serde_json::from_slice::<Value>(response.body()).ok(),
    }))
}

pub fn parse(input: &Value) -> Outcome {
    #[derive(Deserialize)]
    struct Input {
        body: String,
    }
    let Input { body } = read(input)?;
    let problem = PeerProblem::from_json(body.as_bytes()).map_err(Stop::bad_input)?;

    let members = match ReceivedProblem::from(&problem) {
        ReceivedProblem::Unknown => Value::Null,
        ReceivedProblem::Val422(members) => json!(members),
        ReceivedProblem::Money422(members) => json!(members),
        _ => json!({}),
    };
    let standard = [
        ("type", json!(problem.type_url())),
        ("title", json!(problem.title())),
        ("status", json!(problem.status().map(u16::from))),
        ("detail", json!(problem.detail())),
        ("instance", json!(problem.instance())),
        ("trace_id", json!(problem.trace_id().map(|id| id.to_string()))),
    ];
    Ok(json!({
        "code": problem.known_code::<ErrorCode>(),
        "members": members,
        "standard": Value::from_iter(standard.into_iter().filter(|(_, value)| !value.is_null())),
    }))
}
