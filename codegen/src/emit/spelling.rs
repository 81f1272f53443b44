//! Names and text as a target's language writes them, so that a registry's words are never read as source code.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use heck::{ToKebabCase, ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use minijinja::Value;
use minijinja::value::ValueKind;

use super::json::Json;
use crate::model::{Case, Escape, Language, Member, Scalar, ValueType};

/// JSON on one line, with text that means the same in YAML and in the languages of the C family.
///
/// `None` if `value` is nested too deeply.
pub(super) fn literal(value: &Value) -> Option<String> {
    const MAX_DEPTH: usize = 64;
    nested_literal(value, MAX_DEPTH)
}

fn nested_literal(value: &Value, depth_left: usize) -> Option<String> {
    let inner = |value: &Value| nested_literal(value, depth_left.checked_sub(1)?);
    let joined = |item: &dyn Fn(Value) -> Option<String>| {
        Some(value.try_iter().ok()?.map(item).collect::<Option<Vec<_>>>()?.join(", "))
    };
    let member =
        |key: Value| Some(format!("{}: {}", string_literal(&key.to_string()), inner(&value.get_item(&key).ok()?)?));
    Some(match value.kind() {
        ValueKind::String => string_literal(value.as_str()?),
        ValueKind::Number => value.to_string(),
        ValueKind::Bool => value.is_true().to_string(),
        ValueKind::Seq | ValueKind::Iterable => format!("[{}]", joined(&|item| inner(&item))?),
        ValueKind::Map => format!("{{{}}}", joined(&member)?),
        _ => "null".to_owned(),
    })
}

/// As [`literal`].
pub(super) fn json_literal(json: &Json<'_>) -> String {
    let member = |(name, value): &(&str, Json<'_>)| format!("{}: {}", string_literal(name), json_literal(value));
    match json {
        Json::Text(text) => string_literal(text),
        Json::Scalar(serde_json::Value::String(text)) => string_literal(text),
        Json::Scalar(other) => other.to_string(),
        Json::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(json_literal)).join(", ")),
        Json::Object(members) => format!("{{{}}}", Vec::from_iter(members.iter().map(member)).join(", ")),
    }
}

fn string_literal(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\') {
        return ["\"", text, "\""].concat();
    }
    let mut literal = String::with_capacity(text.len() + 2);
    literal.push('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => literal.extend(['\\', character]),
            '\n' => literal.push_str("\\n"),
            _ if is_invisible(character) => {
                let _ = write!(literal, "\\u{:04x}", u32::from(character));
            }
            _ => literal.push(character),
        }
    }
    literal.push('"');
    literal
}

pub(super) fn ascii(text: &str) -> String {
    let mut ascii = String::with_capacity(text.len());
    for unit in text.encode_utf16() {
        match u8::try_from(unit) {
            Ok(b'\n') => ascii += "\\n",
            Ok(b'\r') => ascii += "\\r",
            Ok(printable @ b' '..=b'~') => ascii.push(printable.into()),
            _ => ascii += &format!("\\u{unit:04x}"),
        }
    }
    ascii
}

pub(super) fn one_line(text: &str) -> String {
    let words = text.split(|character: char| character.is_whitespace() || is_invisible(character));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Ends a line in some language, is illegal in its source, or reorders what a reviewer sees.
fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// The replacements are made in the manifest's order.
pub(super) fn escaped(text: &str, escape: &Escape) -> String {
    let mut text = if escape.is_one_line { one_line(text) } else { text.to_owned() };
    for (from, to) in &escape.replacements {
        if text.contains(from) {
            text = text.replace(from, to);
        }
    }
    [escape.before.as_str(), &text, &escape.after].concat()
}

pub(super) fn cased(name: &str, case: Case) -> String {
    match case {
        Case::Pascal => name.to_upper_camel_case(),
        Case::Camel => name.to_lower_camel_case(),
        Case::Snake => name.to_snake_case(),
        Case::Constant => name.to_shouty_snake_case(),
        Case::Kebab => name.to_kebab_case(),
    }
}

/// One of an entry's two unique identifiers, in the language's case.
pub(super) fn in_case(language: &Language, variant: &str, constant: &str) -> String {
    match language.case.unwrap_or(Case::Snake) {
        Case::Pascal => variant.to_owned(),
        Case::Camel => variant.char_indices().map(|(at, c)| if at == 0 { c.to_ascii_lowercase() } else { c }).collect(),
        Case::Snake => constant.to_lowercase(),
        Case::Constant => constant.to_owned(),
        Case::Kebab => constant.to_lowercase().replace('_', "-"),
    }
}

pub(super) fn unreserved(language: &Language, name: String) -> String {
    if name.starts_with(|c: char| c.is_ascii_digit()) {
        format!("_{name}")
    } else if language.keywords.contains(&name) {
        name + "_"
    } else {
        name
    }
}

/// Distinct identifiers for things that share a scope, from their names in the language's case.
///
/// `TenantId` becomes `TenantID` if `Id` is an initialism, unless that would make two names equal.
pub(super) fn identifiers(language: &Language, names: Vec<String>) -> Vec<String> {
    let idiomatic = |name: &String| -> String {
        let words = name.as_bytes().chunk_by(|_, next| !next.is_ascii_uppercase()).map(String::from_utf8_lossy);
        let is_initialism = |word: &str| language.initialisms.iter().any(|initialism| initialism == word);
        words.map(|word| if is_initialism(&word) { word.to_uppercase() } else { word.into() }).collect()
    };
    let mut uses = HashMap::<_, usize>::new();
    for name in &names {
        *uses.entry(idiomatic(name)).or_default() += 1;
    }
    let mut taken = HashSet::new();
    let identifier = |name: String| {
        let mut identifier = unreserved(language, Some(idiomatic(&name)).filter(|new| uses[new] == 1).unwrap_or(name));
        while !taken.insert(identifier.clone()) {
            identifier.push('_');
        }
        identifier
    };
    names.into_iter().map(identifier).collect()
}

/// The name of a choice or an object, kept apart from the names that the target's own code has.
pub(super) fn type_identifier(language: &Language, name: &str) -> String {
    let is_match = |pattern: &String| match pattern.split_once('*') {
        Some((start, end)) => name.starts_with(start) && name.ends_with(end),
        None => pattern == name,
    };
    if language.reserved.iter().any(is_match) { format!("{name}_") } else { unreserved(language, name.to_owned()) }
}

/// A scalar that the manifest's `types` lack is spelt as the JSON type that holds it.
pub(super) fn type_spelling(language: &Language, value_type: &ValueType) -> String {
    let named = |kind, name| wrapped(language, kind, type_identifier(language, name));
    match value_type {
        ValueType::Scalar(scalar) => {
            let plain = json_type(value_type);
            language.types.get(scalar.name()).or(language.types.get(plain)).map_or(plain, String::as_str).to_owned()
        }
        ValueType::Choice(choice) => named("choice", &choice.name),
        ValueType::Object(object) => named("object", &object.name),
        ValueType::List(item) => wrapped(language, "list", type_spelling(language, item)),
        ValueType::Listing(choice) => wrapped(language, "list", named("choice", &choice.name)),
    }
}

pub(super) fn member_spelling(language: &Language, member: &Member) -> String {
    let spelling = type_spelling(language, &member.value_type);
    if !member.may_lack_value() {
        return spelling;
    }
    let has_own_form = json_type(&member.value_type) == "array" && language.types.contains_key("optional_list");
    wrapped(language, if has_own_form { "optional_list" } else { "optional" }, spelling)
}

fn wrapped(language: &Language, kind: &str, inner: String) -> String {
    language.types.get(kind).map(|form| form.replace("{}", &inner)).unwrap_or(inner)
}

pub(super) fn json_type(value_type: &ValueType) -> &'static str {
    match value_type {
        ValueType::List(_) | ValueType::Listing(_) => "array",
        ValueType::Object(_) | ValueType::Scalar(Scalar::Money) => "object",
        ValueType::Choice(choice) if choice.is_number => "integer",
        ValueType::Scalar(Scalar::Integer | Scalar::Count) => "integer",
        ValueType::Scalar(Scalar::Number | Scalar::Ratio) => "number",
        ValueType::Scalar(Scalar::Boolean) => "boolean",
        ValueType::Scalar(Scalar::Any) => "any",
        ValueType::Choice(_) | ValueType::Scalar(_) => "string",
    }
}
