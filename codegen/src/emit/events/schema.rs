//! JSON Schemas (2020-12): one for whole events, and one for each type's data.

use serde_json::{Map, Value, json};

use crate::model::events::{Events, Form, SUBJECTS};
use crate::model::{Object, Scalar, ValueType};

const DIALECT: &str = "https://json-schema.org/draft/2020-12/schema";
const ID: &str = "[A-Za-z0-9][A-Za-z0-9._~-]{0,127}";

/// The schema of any event. Its formats are meant to be asserted.
pub(crate) fn event(events: &Events) -> Value {
    let is_snapshot = json!({"required": ["hosdatamode"], "properties": {"hosdatamode": {"const": "snapshot"}}});
    let data_is = |form: Form<'_>| json!({"properties": {"data": {"$ref": format!("#/$defs/{}", form.name())}}});
    let per_type = events.types.iter().map(|event| {
        let mut forms = event.forms().map(data_is);
        let delta = forms.next();
        let snapshot = forms.next().unwrap_or(json!(false));
        json!({
            "if": {"required": ["type"], "properties": {"type": {"const": event.name}}},
            "then": {"if": is_snapshot, "then": snapshot, "else": delta},
        })
    });
    let subject = format!("({}):{ID}", SUBJECTS.join("|"));
    let [id, uri, date, timestamp, text] =
        [Scalar::Id, Scalar::Uri, Scalar::Date, Scalar::Timestamp, Scalar::ForeignId].map(primitive);
    let sensitivity = events.choices.iter().find(|choice| choice.name == "Sensitivity");
    json!({
        "$schema": DIALECT,
        "title": "Event",
        "type": "object",
        "required": [
            "specversion", "id", "source", "type", "time", "datacontenttype", "hosschemaversion", "hosrecordedat",
            "hostenant", "hosproperty", "hospropertytimezone", "hossubjects", "data",
        ],
        "properties": {
            "specversion": {"const": "1.0"},
            "id": text,
            "source": uri,
            "type": {"enum": Vec::from_iter(events.names())},
            "time": timestamp,
            "datacontenttype": {"const": "application/json"},
            "dataschema": uri,
            "hosschemaversion": {"const": "0.1"},
            "hosrecordedat": timestamp,
            "hostimebasis": {"enum": ["occurred", "modified", "recorded"]},
            "hostenant": id,
            "hosproperty": id,
            "hospropertytimezone": pattern("[A-Za-z]+([/_+-][A-Za-z0-9]+)*"),
            "hosbusinessdate": date,
            "hossubjects": pattern(&format!("{subject}( {subject})*")),
            "hosdatamode": {"enum": ["delta", "snapshot"]},
            "hossensitivity": sensitivity.map_or(json!({"type": "string"}), |choice| json!({"enum": choice.texts()})),
            "hoscausationsource": uri,
            "hoscausationid": text,
            "hosactor": pattern(&format!("(user|guest|system|integration):{ID}")),
            "data": {"type": "object"},
        },
        "propertyNames": pattern("[a-z0-9]{1,20}"),
        "additionalProperties": {"type": ["string", "number", "boolean", "null"]},
        "dependentRequired": {"hoscausationid": ["hoscausationsource"], "hoscausationsource": ["hoscausationid"]},
        "if": is_snapshot,
        "then": {"required": ["hossensitivity"]},
        "allOf": Vec::from_iter(per_type),
        "$defs": Map::from_iter(events.forms().map(|form| (form.name(), data_body(form)))),
    })
}

/// The schema of one type's `data`, which stands alone.
pub(crate) fn data(form: Form<'_>) -> Value {
    let mut schema = data_body(form);
    schema["$schema"] = DIALECT.into();
    schema
}

fn data_body(form: Form<'_>) -> Value {
    let mut schema = object(form.data);
    schema["title"] = form.name().into();
    schema["description"] = json!(form.data.description);
    schema["properties"]["extensions"] = json!({
        "type": "object",
        "propertyNames": pattern(r"[a-z][a-z0-9-]*(\.[a-z0-9-]+)+"),
        "additionalProperties": {"type": "object"},
    });
    schema
}

fn object(object: &Object) -> Value {
    let properties = object.members.iter().map(|member| {
        let mut schema = shape(&member.value_type);
        if member.nullable {
            schema = json!({"anyOf": [schema, {"type": "null"}]});
        }
        schema["description"] = json!(member.description);
        (member.name.clone(), schema)
    });
    let required = object.members.iter().filter(|member| member.required).map(|member| &member.name);
    let mut schema = json!({
        "type": "object",
        "properties": Map::from_iter(properties),
        "required": Vec::from_iter(required),
        "additionalProperties": false,
    });
    if let Some(rules) = rules(object) {
        schema["allOf"] = rules;
    }
    schema
}

/// The rules between an object's members, as a list of schemas, if it has any.
pub(crate) fn rules(object: &Object) -> Option<Value> {
    let has = |name: &str| json!({"required": [name]});
    let mut rules = Vec::new();
    if !object.at_least_one.is_empty() {
        rules.push(json!({"anyOf": Vec::from_iter(object.at_least_one.iter().map(|name| has(name)))}));
    }
    for member in &object.members {
        match (&member.value_type, &member.by) {
            (ValueType::Listing(choice), _) => rules.extend(choice.texts().iter().map(|name| {
                let is_listed = json!({"properties": {&member.name: {"contains": {"const": name}}}});
                json!({"if": is_listed, "then": has(name), "else": {"not": has(name)}})
            })),
            (ValueType::Choice(choice), Some(selector)) => rules.extend(choice.cases.iter().map(|(case, allowed)| {
                json!({
                    "if": {"properties": {selector: {"const": case}}},
                    "then": {"properties": {&member.name: {"enum": if member.nullable {
                        Value::from_iter(allowed.texts().iter().map(|value| json!(value)).chain([Value::Null]))
                    } else {
                        json!(allowed.texts())
                    }}}},
                })
            })),
            _ => {}
        }
    }
    let mut rules = (!rules.is_empty()).then(|| Value::from(rules))?;
    rules.sort_all_objects();
    Some(rules)
}

fn shape(of: &ValueType) -> Value {
    match of {
        ValueType::Scalar(it) => primitive(*it),
        ValueType::Choice(choice) => json!({"enum": choice.texts()}),
        ValueType::Object(it) => object(it),
        ValueType::List(item) => json!({"type": "array", "items": shape(item)}),
        ValueType::Listing(choice) => {
            json!({"type": "array", "items": {"enum": choice.texts()}, "minItems": 1, "uniqueItems": true})
        }
    }
}

fn primitive(primitive: Scalar) -> Value {
    let format = |format| json!({"type": "string", "format": format});
    match primitive {
        Scalar::Id | Scalar::Pseudonym => pattern(ID),
        Scalar::StaffPseudonym | Scalar::ForeignId => json!({"type": "string", "minLength": 1}),
        Scalar::Keyword => pattern("[a-z][a-z0-9_]*"),
        Scalar::Uri => format("uri"),
        Scalar::Date => format("date"),
        Scalar::Timestamp => format("date-time"),
        Scalar::Ratio => json!({"type": "number", "minimum": 0, "maximum": 1}),
        Scalar::Count => json!({"type": "integer", "minimum": 0, "maximum": u32::MAX}),
        Scalar::String => json!({"type": "string"}),
        Scalar::Any => json!({}),
        Scalar::Integer => json!({"type": "integer", "format": "int64"}),
        Scalar::Number => json!({"type": "number"}),
        Scalar::Uuid => format("uuid"),
        Scalar::Money => json!({
            "type": "object",
            "properties": {"amount": pattern("(0|-?[1-9][0-9]*)"), "currency": pattern("[A-Z]{3}")},
            "required": ["amount", "currency"],
            "additionalProperties": false,
        }),
        Scalar::Boolean => json!({"type": "boolean"}),
    }
}

fn pattern(whole: &str) -> Value {
    json!({"type": "string", "pattern": format!("^{whole}$")})
}
