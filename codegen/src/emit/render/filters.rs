//! The filters that templates have beside MiniJinja's own.

use std::sync::Arc;

use minijinja::{Environment, Value};

use crate::emit::view::{example_body, example_members};
use crate::emit::{markdown, spelling};
use crate::model::{Case, Language};

pub(in crate::emit) struct Filter {
    pub name: &'static str,
    pub about: &'static str,
    apply: fn(&Language, &Value, Option<u16>) -> Result<Value, minijinja::Error>,
}

macro_rules! filters {
    ($($(#[doc = $about:literal])+ $name:ident => $apply:expr,)*) => {
        &[$(Filter { name: stringify!($name), about: concat!($($about),+), apply: $apply }),*]
    };
}

pub(in crate::emit) const FILTERS: &[Filter] = filters! {
    /// Text as a string literal that means the same in JSON, YAML and the languages of the C family. A number stays a
    /// number, and a list or a map becomes JSON.
    literal => |_, value, _| {
        let too_deep = || minijinja::Error::new(minijinja::ErrorKind::InvalidOperation, "this is nested too deeply");
        spelling::literal(defined(value)?).map(Value::from).ok_or_else(too_deep)
    },
    /// Text on one line, with nothing invisible in it, for a comment that runs to the end of its line.
    comment => |_, value, _| of_text(value, spelling::one_line),
    /// Text with all but printable ASCII as `\n`, `\r` or `\u` escapes of UTF-16, for a compiler that may not read UTF-8.
    ascii => |_, value, _| of_text(value, spelling::ascii),
    /// A name with `_` after it if it is one of the manifest's `keywords`, and before it if it starts with a digit.
    identifier => |language, value, _| of_text(value, |name| spelling::unreserved(language, name.to_owned())),
    /// `retry_after` as `RetryAfter`.
    pascal_case => |_, value, _| of_text(value, |name| spelling::cased(name, Case::Pascal)),
    /// `retry_after` as `retryAfter`.
    camel_case => |_, value, _| of_text(value, |name| spelling::cased(name, Case::Camel)),
    /// `RetryAfter` as `retry_after`.
    snake_case => |_, value, _| of_text(value, |name| spelling::cased(name, Case::Snake)),
    /// `RetryAfter` as `RETRY_AFTER`.
    constant_case => |_, value, _| of_text(value, |name| spelling::cased(name, Case::Constant)),
    /// `RetryAfter` as `retry-after`.
    kebab_case => |_, value, _| of_text(value, |name| spelling::cased(name, Case::Kebab)),
    /// Plain text as Markdown that shows exactly that text.
    markdown_text => |_, value, _| of_text(value, markdown::escape),
    /// A registry's Markdown, made safe for a page.
    markdown => |_, value, _| of_text(value, markdown::normalise),
    /// A registry's Markdown, made safe for a table's cell.
    markdown_cell => |_, value, _| of_text(value, markdown::cell),
    /// Text as a span of code in Markdown, which is also safe in a table's cell.
    markdown_code => |_, value, _| of_text(value, markdown::code),
    /// An error as the JSON text of an example body, on one line. `example_body(409)` chooses the status.
    example_body => |_, value, status| example_body(value, status),
    /// An error as the name and the JSON text of each member of its example body.
    example => |_, value, _| example_members(value),
};

/// Adds [`FILTERS`], and one for each of the language's `escapes`.
pub(super) fn add(environment: &mut Environment<'static>, language: &Arc<Language>) {
    for filter in FILTERS {
        let language = Arc::clone(language);
        environment.add_filter(filter.name, move |value: &Value, argument| (filter.apply)(&language, value, argument));
    }
    for (name, escape) in language.escapes.clone() {
        environment.add_filter(name, move |value: &Value| of_text(value, |text| spelling::escaped(text, &escape)));
    }
}

/// A number counts as its digits, since a code may be either.
fn of_text(value: &Value, filter: impl FnOnce(&str) -> String) -> Result<Value, minijinja::Error> {
    Ok(Value::from(match defined(value)?.as_str() {
        Some(text) => filter(text),
        None if value.is_none() => String::new(),
        None => filter(&value.to_string()),
    }))
}

fn defined(value: &Value) -> Result<&Value, minijinja::Error> {
    if value.is_undefined() { Err(minijinja::ErrorKind::UndefinedError.into()) } else { Ok(value) }
}
