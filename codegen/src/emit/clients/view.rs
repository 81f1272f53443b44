//! The catalogue as the templates of the clients and the site see it.

use std::collections::HashMap;

use heck::ToUpperCamelCase;
use minijinja::value::Serde;
use minijinja::{Value, context};
use rayon::prelude::*;

use super::text::literal;
use crate::emit::example::{TRACE_ID, sample};
use crate::model::{Catalogue, ErrorEntry, Member, Scalar, ValueType};

/// One for each of `catalogue.all_errors()`.
pub(crate) fn codes(catalogue: &Catalogue) -> Vec<Value> {
    catalogue.all_errors().collect::<Vec<_>>().into_par_iter().map(code).collect()
}

/// The accepted currencies.
pub(crate) fn currencies(catalogue: &Catalogue) -> Value {
    catalogue.accepted_currencies().map(|(currency, _)| Value::from(Serde(currency))).collect()
}

pub(crate) fn attributes(catalogue: &Catalogue) -> Value {
    let go_names = go_names(catalogue.attributes.iter().map(|attribute| attribute.variant.clone()).collect());
    let attributes = catalogue.attributes.iter().zip(go_names);
    attributes.map(|(attribute, go_name)| context! { go_name, ..Value::from(Serde(attribute)) }).collect()
}

fn code(entry: &ErrorEntry) -> Value {
    let go_names = go_names(entry.members.iter().map(|member| member.name.to_upper_camel_case()).collect());
    let retirement = entry.retired.map(|version| match &entry.replaced_by {
        Some(replacement) => format!("Retired in {version}; use {replacement}."),
        None => format!("Retired in {version}."),
    });
    context! {
        code => entry.code.as_str(),
        status => entry.status,
        title => entry.title.as_str(),
        area => entry.area.as_str(),
        detail_hint => entry.detail_hint.as_str(),
        type_url => entry.type_url.as_str(),
        variant => entry.variant.as_str(),
        constant => entry.constant.as_str(),
        retryable => entry.retryable,
        retired => entry.retired.map(|version| version.to_string()),
        replaced_by => entry.replaced_by.as_deref(),
        retirement,
        members => entry.members.iter().zip(go_names).map(member).collect::<Value>(),
    }
}

fn member((member, go_name): (&Member, String)) -> Value {
    let ValueType { scalar, is_list } = member.value_type;
    let go_scalar = match scalar {
        Scalar::String => "string",
        Scalar::Integer => "int64",
        Scalar::Number => "float64",
        Scalar::Boolean => "bool",
    };
    let example = sample(member.value_type).to_string();
    let (go_type, go_example) = if is_list {
        (format!("[]{go_scalar}"), format!("[]{go_scalar}{{{}}}", example.trim_matches(['[', ']'])))
    } else {
        (go_scalar.to_owned(), example.clone())
    };
    let scalar = ValueType { scalar, is_list: false }.name();
    context! { scalar, list => is_list, example, go_name, go_type, go_example, ..Value::from(Serde(member)) }
}

/// The filter from a code to the name and JSON text of each member of a body that it could have.
pub(crate) fn example(code: &Value) -> Result<Value, minijinja::Error> {
    let text = |key| Ok::<_, minijinja::Error>(literal(code.get_attr(key)?.as_str().unwrap_or_default()));
    let pair = |name: Value, json: Value| Value::from(vec![name, json]);
    let standard = [
        ("type", text("type_url")?),
        ("title", text("title")?),
        ("status", code.get_attr("status")?.to_string()),
        ("detail", text("detail_hint")?),
        ("code", text("code")?),
        ("trace_id", literal(TRACE_ID)),
    ];
    let standard = standard.into_iter().map(|(name, json)| Ok(pair(name.into(), json.into())));
    let members = code.get_attr("members")?.try_iter()?;
    standard.chain(members.map(|member| Ok(pair(member.get_attr("name")?, member.get_attr("example")?)))).collect()
}

/// Go writes `TenantID`, not `TenantId`. Names that this would make equal stay as they are.
fn go_names(names: Vec<String>) -> Vec<String> {
    const INITIALISMS: [&str; 9] = ["Api", "Db", "Http", "Id", "Ip", "Json", "Uri", "Url", "Uuid"];
    let idiomatic = |name: &String| -> String {
        let words = name.as_bytes().chunk_by(|_, next| !next.is_ascii_uppercase()).map(String::from_utf8_lossy);
        words.map(|word| if INITIALISMS.contains(&&*word) { word.to_uppercase() } else { word.into() }).collect()
    };
    let mut uses = HashMap::<_, usize>::new();
    for name in &names {
        *uses.entry(idiomatic(name)).or_default() += 1;
    }
    names.into_iter().map(|name| Some(idiomatic(&name)).filter(|new| uses[new] == 1).unwrap_or(name)).collect()
}
