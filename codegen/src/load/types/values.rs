//! Sets of values.

use heck::ToUpperCamelCase;

use super::{Registry, SNAKE_CASE_HELP, TypeReader, is_snake_case, without_brackets};
use crate::model::code::unsafe_part;
use crate::model::formats::NAME;
use crate::model::{Choice, ChoiceValue, Identifier, ValueType, type_keys};
use crate::yaml::{Fields, Unique, Value};

impl<'a> TypeReader<'a> {
    /// The set in `list`, which is a key of `owner`. It still lacks its name, description and rule.
    pub(super) fn values(&self, list: Value<'a>, owner: &Fields<'a>) -> Option<Choice> {
        let mut seen = Unique::new("value");
        let read = list.each(|item| Some(self.value(item, &mut seen)));
        let (values, written): (Vec<_>, Vec<_>) = read.into_iter().collect::<Option<_>>()?;
        let Some(first) = written.first() else {
            return list.refuse("this lists nothing", "write at least one name, as in `[a, b]`");
        };

        let declared = owner.optional("type").and_then(Value::as_text).map(|name| without_brackets(name).0);
        let is_number = declared.map_or(first.as_integer().is_some(), |name| name != "string");
        if is_number && self.registry != Registry::Attributes {
            return first.refuse("only an attribute can have numbers as `values`", "use text, or a plain `integer`");
        }
        if let Some(odd) = written.iter().find(|value| value.as_integer().is_some() != is_number) {
            let help = "make them all whole numbers, or all text, with quotes around any that looks like a number";
            return odd.refuse("this value is not of the same type as its set", help);
        }
        Some(unnamed(values, is_number))
    }

    /// One value, and where it is written.
    fn value(&self, item: Value<'a>, seen: &mut Unique<'a>) -> Option<(ChoiceValue, Value<'a>)> {
        let fields = if item.is_map() { Some(item.fields("a value", type_keys::VALUE)?) } else { None };
        let optional = |key| fields.as_ref()?.optional(key);
        let written = fields.as_ref().map_or(Some(item), |fields| fields.required("value"))?;
        let name = optional("name").and_then(NAME.read);
        let description = optional("description").and_then(Value::prose).unwrap_or_default();
        let deprecated = optional("deprecated").and_then(Value::prose);

        let text = if self.registry == Registry::Events {
            written.matching(is_snake_case, "a value", SNAKE_CASE_HELP)?
        } else {
            written.scalar()?
        };
        let value = written.as_integer().map_or_else(|| text.to_owned(), |number| number.to_string());
        if let Some(part) = unsafe_part(text) {
            return written.refuse(format!("a value cannot have {part}"), "use a plain `string` in place of `values`");
        }
        let identifier = match name {
            Some(name) => Identifier::from_name(&name),
            None if self.registry == Registry::Events => {
                Some(Identifier { variant: text.to_upper_camel_case(), constant: text.to_ascii_uppercase() })
            }
            None => Identifier::from_text(&value, "V"),
        };
        let Some(Identifier { variant, constant }) = identifier else {
            let help = format!("write `{{ value: \"{text}\", name: ... }}`");
            return written.refuse(format!("`{text}` has no ASCII letter or digit to make an identifier of"), help);
        };
        seen.insert(text, written)?;
        seen.reserve(&variant, text, written)?;
        seen.reserve(&constant, text, written)?;
        Some((ChoiceValue { value, variant, constant, description, deprecated }, written))
    }

    /// Each value of any of the cases in `map`, once.
    pub(super) fn cases(&self, map: Value<'a>) -> Option<Choice> {
        let case = |key: Value<'a>, value: Value<'a>| match self.named(value.text()?, value)?.value_type {
            ValueType::Choice(choice) => Some((key.text()?.to_owned(), choice)),
            _ => value.refuse("a case must be a set of values", "name a type that has `values`"),
        };
        let cases: Vec<_> = map.each_pair(|key, value| Some(case(key, value))).into_iter().collect::<Option<_>>()?;

        let mut variants = Unique::new("value");
        let mut values = Vec::<ChoiceValue>::new();
        for value in cases.iter().flat_map(|(_, choice)| &choice.values) {
            if values.iter().all(|earlier| earlier.value != value.value) {
                variants.reserve(&value.variant, &value.value, map)?;
                values.push(value.clone());
            }
        }
        if values.is_empty() {
            return map.refuse("this has no case", "write `value: type` lines");
        }
        Some(Choice { cases, ..unnamed(values, false) })
    }
}

fn unnamed(values: Vec<ChoiceValue>, is_number: bool) -> Choice {
    Choice { name: String::new(), description: String::new(), values, is_number, rule: None, cases: Vec::new() }
}
