//! The schema and the example of the problems with one code.
//!
//! No schema forbids other members, since a client must ignore those that it does not know (RFC 9457, 3.2).

use serde_json::{Map, Value, json};

use crate::{Entry, Member, MemberType, Problem};

const STANDARD_MEMBERS: [&str; 5] = ["type", "title", "status", "detail", "code"];

/// Its `title` is the code, by which a response's schemas are found again.
pub(super) fn schema(entry: &Entry) -> Value {
    let mut schema = object(entry.members());
    let code = match entry.number() {
        Some(number) => json!({"type": "integer", "enum": [number]}),
        None => json!({"type": "string", "enum": [entry.code()]}),
    };
    schema["title"] = entry.code().into();
    schema["description"] = entry.title().into();
    schema["required"] = STANDARD_MEMBERS.into_iter().chain(entry.required_members()).collect();
    let properties = &mut schema["properties"];
    properties["type"] = json!({"type": "string", "enum": [entry.type_url()]});
    properties["title"] = json!({"type": "string", "enum": [entry.title()]});
    properties["status"] = json!({"type": "integer", "enum": [entry.status()]});
    properties["code"] = code;
    properties["detail"] = json!({"type": "string"});
    properties["instance"] = json!({"type": "string", "format": "uri-reference"});
    properties["trace_id"] = json!({"type": "string", "pattern": "^[0-9a-f]{32}$"});
    schema
}

/// A problem with any code.
pub(super) fn any_schema() -> Value {
    let text = json!({"type": "string"});
    json!({
        "type": "object",
        "title": "Problem",
        "description": "Any other problem",
        "required": STANDARD_MEMBERS,
        "properties": {
            "type": text,
            "title": text,
            "status": {"type": "integer"},
            "detail": text,
            "code": {"type": ["string", "integer"]},
        },
    })
}

/// A real problem, so that it cannot differ from those that are sent.
pub(super) fn example(entry: &'static Entry) -> Value {
    let required = entry.members().iter().filter(|member| member.is_required());
    let problem = required.fold(Problem::new(entry), |problem, member| {
        problem.with_extension(member.name(), sample(member.value_type()))
    });
    let mut body = json!(problem);
    if let Value::Object(members) = &mut body {
        members.remove("trace_id");
    }
    body
}

fn object(members: &[Member]) -> Value {
    let properties = members.iter().map(|member| {
        let mut schema = of_type(member.value_type());
        if !member.description().is_empty() {
            schema["description"] = member.description().into();
        }
        (member.name().to_owned(), schema)
    });
    let mut schema = json!({"type": "object", "properties": Map::from_iter(properties)});
    let required = Vec::from_iter(members.iter().filter(|member| member.is_required()).map(Member::name));
    if !required.is_empty() {
        schema["required"] = required.into();
    }
    schema
}

fn of_type(value_type: MemberType) -> Value {
    let formatted = |format| json!({"type": "string", "format": format});
    match value_type {
        MemberType::String => json!({"type": "string"}),
        MemberType::Integer => json!({"type": "integer"}),
        MemberType::Number => json!({"type": "number"}),
        MemberType::Boolean => json!({"type": "boolean"}),
        MemberType::Date => formatted("date"),
        MemberType::Timestamp => formatted("date-time"),
        MemberType::Uri => formatted("uri"),
        MemberType::Uuid => formatted("uuid"),
        MemberType::Money => json!({
            "type": "object",
            "required": ["amount", "currency"],
            "properties": {
                "amount": {"type": "string", "pattern": "^(0|-?[1-9][0-9]*)$"},
                "currency": {"type": "string", "pattern": "^[A-Z]{3}$"},
            },
        }),
        MemberType::Values(values) => json!({"type": "string", "enum": values}),
        MemberType::Object(members) => object(members),
        MemberType::List(item) => json!({"type": "array", "items": of_type(*item)}),
    }
}

fn sample(value_type: MemberType) -> Value {
    match value_type {
        MemberType::String => "text".into(),
        MemberType::Integer => 1.into(),
        MemberType::Number => 1.5.into(),
        MemberType::Boolean => true.into(),
        MemberType::Date => "2026-07-30".into(),
        MemberType::Timestamp => "2026-07-30T09:40:00Z".into(),
        MemberType::Uri => "https://example.com/".into(),
        MemberType::Uuid => "0198c1de-5f3a-7b21-9c4e-2d6f8a0b1c3d".into(),
        MemberType::Money => json!({"amount": "1999", "currency": "USD"}),
        MemberType::Values(values) => values.first().copied().into(),
        MemberType::Object(members) => {
            members.iter().map(|member| (member.name(), sample(member.value_type()))).collect()
        }
        MemberType::List(item) => json!([sample(*item)]),
    }
}
