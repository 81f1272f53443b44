//! Value types: the shared ones, and those that a member writes in place.

use std::sync::Arc;

use heck::ToUpperCamelCase;

use super::{Loader, Naming, SNAKE_CASE_HELP, if_present, is_snake_case, keys};
use crate::diagnostic::{Diagnostic, listed};
use crate::load::is_run;
use crate::model::events::{Choice, Object, Primitive, SUBJECTS, Shape, ValueType};
use crate::yaml::{Fields, Unique, Value};

/// The keys that give a type its shape. It has exactly one.
const SHAPE_KEYS: [&str; 6] = ["type", "values", "list", "members", "cases", "lists"];

const MAX_DEPTH: usize = 8;
/// Pages and examples write a shared type out at each use, so types that use each other multiply.
const MAX_NESTED_MEMBERS: usize = 1000;

impl<'a> Loader<'a> {
    pub(super) fn shared_type(&mut self, key: Value<'a>, value: Value<'a>) -> Option<()> {
        let name = key.matching(is_snake_case, "a type's name", SNAKE_CASE_HELP)?;
        if primitive(name).is_some() {
            return key.refuse(format!("`{name}` is a built-in type"), "choose another name");
        }
        let naming = Naming { rust_name: &name.to_upper_camel_case(), key };
        let value_type = value.fields("a type", keys::SHARED_TYPE).and_then(|fields| self.value_type(&fields, naming));
        self.shared.insert(name, value_type);
        Some(())
    }

    /// A built-in type, or a shared one that is defined further up. That order rules out cycles.
    pub(super) fn named_type(&self, value: Value<'a>) -> Option<ValueType> {
        let name = value.text()?;
        if let Some(primitive) = primitive(name) {
            return Some(ValueType { rule: primitive.rule().map(str::to_owned), ..plain(Shape::Primitive(primitive)) });
        }
        if let Some(shared) = self.shared.get(name) {
            return shared.clone();
        }
        if matches!(name, "string" | "text") {
            let help = "use `values`, `keyword` or an identifier; anything else belongs in a vendor's `extensions`";
            return value.refuse("event data has no free text, so that it can carry no name and no message", help);
        }
        let built_in = || Primitive::ALL.into_iter().map(Primitive::name);
        let otherwise = format!("define it under `types`, above its first use, or use one of {}", listed(built_in()));
        let fault = Diagnostic::error(format!("unknown type `{}`", name.escape_debug())).at(value.place(), "");
        value.report(fault.suggest(
            name,
            self.shared.keys().copied().chain(built_in().map(|name| -> &str { name })),
            otherwise,
        ));
        None
    }

    pub(super) fn value_type(&mut self, fields: &Fields<'a>, naming: Naming<'_, 'a>) -> Option<ValueType> {
        let description = if_present(fields.optional("description"), Value::prose);
        let rule = if_present(fields.optional("rule"), rule);
        let subject = if_present(fields.optional("subject"), |value| Some(SUBJECTS[value.choice(&SUBJECTS)?]));
        let nullable = if_present(fields.optional("nullable"), Value::boolean);
        let (own_description, own_rule) = (description.clone().flatten().unwrap_or_default(), rule.clone().flatten());

        let shapes = Vec::from_iter(SHAPE_KEYS.into_iter().filter_map(|key| Some((key, fields.optional(key)?))));
        let (key, value) = match shapes[..] {
            [only] => only,
            [] => return naming.key.refuse("this has no type", "add `type`, `values` or `list`"),
            [(first, _), (second, value), ..] => {
                return value.refuse(format!("`{first}` and `{second}` both give a type"), "remove one of them");
            }
        };
        if let Some(stray) = fields.optional("at_least_one").filter(|_| key != "members") {
            return stray.refuse("`at_least_one` needs `members`", "remove it");
        }
        let choice = |values, cases| {
            let (rust_name, description) = (naming.rust_name.to_owned(), own_description.clone());
            Choice { rust_name, description, values, rule: own_rule.clone(), cases }
        };
        let base = match key {
            "type" => self.named_type(value)?,
            "list" => {
                let item = self.named_type(value)?;
                if matches!(item.shape, Shape::Primitive(Primitive::Ratio)) {
                    return value
                        .refuse("a list cannot hold bare ratios", "list an object that says what each is a ratio of");
                }
                ValueType { rule: item.rule, ..plain(Shape::List(Box::new(item.shape))) }
            }
            "values" => plain(Shape::Choice(self.add_choice(choice(values(value)?, Vec::new()), naming)?)),
            "lists" => plain(Shape::Listing(self.add_choice(choice(values(value)?, Vec::new()), naming)?)),
            "cases" => {
                let cases = self.cases(value)?;
                plain(Shape::Choice(self.add_choice(choice(union(&cases, value)?, cases), naming)?))
            }
            _ => {
                let object = self.object(value, fields.optional("at_least_one"), naming)?;
                if let Some(member) = object.members.iter().find(|member| member.after.is_some()) {
                    let fault = Diagnostic::error("`after` relates only members of an event's own `data`");
                    value.report(fault.at(member.place.clone(), "").help("move both there, or remove `after`"));
                }
                let object = Arc::new(Object { description: own_description, rule: own_rule, ..object });
                self.events.objects.push(Arc::clone(&object));
                plain(Shape::Object(object))
            }
        };

        let value_type = ValueType {
            description: description?.unwrap_or(base.description),
            nullable: nullable?.unwrap_or(false),
            subject: subject?.or(base.subject),
            rule: rule?.or(base.rule),
            shape: base.shape,
        };
        check(&value_type, naming.key).map(|()| value_type)
    }

    fn add_choice(&mut self, choice: Choice, naming: Naming<'_, 'a>) -> Option<Arc<Choice>> {
        self.reserve(naming)?;
        let choice = Arc::new(choice);
        self.events.choices.push(Arc::clone(&choice));
        Some(choice)
    }

    fn cases(&self, map: Value<'a>) -> Option<Vec<(String, Arc<Choice>)>> {
        let case = |key: Value<'a>, value| match self.named_type(value)?.shape {
            Shape::Choice(choice) => Some((key.text()?.to_owned(), choice)),
            _ => value.refuse("a case must be a set of values", "name a type that has `values`"),
        };
        map.each_pair(|key, value| Some(case(key, value))).into_iter().collect()
    }
}

/// What must hold between a type's keys.
pub(super) fn check(value_type: &ValueType, key: Value<'_>) -> Option<()> {
    if value_type.description.is_empty() {
        return key.refuse("this has no description", "add `description: ...`, which its docs are made from");
    }
    if depth(&value_type.shape) > MAX_DEPTH {
        return key.refuse(format!("this nests more than {MAX_DEPTH} lists and objects"), "flatten it");
    }
    if nested_members(&value_type.shape) > MAX_NESTED_MEMBERS {
        let message = format!("with its types written out, this holds more than {MAX_NESTED_MEMBERS} members");
        return key.refuse(message, "use a list where members are alike");
    }
    match (value_type.subject, &value_type.shape) {
        (None, _) | (Some("guest"), Shape::Primitive(Primitive::Pseudonym)) => Some(()),
        (Some("guest"), _) => key.refuse("a guest may appear only as a pseudonym", "use `type: pseudonym`"),
        (Some(_), Shape::Primitive(Primitive::Id)) => Some(()),
        (Some(_), _) => key.refuse("only an identifier can be a subject", "use `type: id`, or remove `subject`"),
    }
}

fn depth(shape: &Shape) -> usize {
    match shape {
        Shape::List(item) => 1 + depth(item),
        Shape::Object(object) => 1 + object.members.iter().map(|member| depth(&member.value.shape)).max().unwrap_or(0),
        _ => 0,
    }
}

fn nested_members(shape: &Shape) -> usize {
    match shape {
        Shape::List(item) => nested_members(item),
        Shape::Object(object) => object.members.iter().map(|member| 1 + nested_members(&member.value.shape)).sum(),
        _ => 0,
    }
}

fn plain(shape: Shape) -> ValueType {
    ValueType { shape, description: String::new(), nullable: false, subject: None, rule: None }
}

fn primitive(name: &str) -> Option<Primitive> {
    Primitive::ALL.into_iter().find(|primitive| primitive.name() == name)
}

fn rule(value: Value<'_>) -> Option<String> {
    let is_part = |part: &str| is_run(part, 1..=64, |byte| byte.is_ascii_lowercase() || *byte == b'-');
    let is_rule = |text: &str| text.split_once('/').is_some_and(|(area, name)| is_part(area) && is_part(name));
    value.matching(is_rule, "a rule's id", "write an area and a name, as in `core/time`").map(str::to_owned)
}

/// A list of distinct names, with at least one.
pub(super) fn values(list: Value<'_>) -> Option<Vec<String>> {
    let mut seen = Unique::new("value");
    let mut value = |item| {
        let name = Value::matching(item, is_snake_case, "a value", SNAKE_CASE_HELP)?;
        seen.insert(name, item)?;
        seen.reserve(&name.to_upper_camel_case(), name, item).map(|()| name.to_owned())
    };
    let values: Vec<_> = list.each(|item| Some(value(item))).into_iter().collect::<Option<_>>()?;
    if values.is_empty() {
        list.refuse("this lists nothing", "write at least one name, as in `[a, b]`")
    } else {
        Some(values)
    }
}

/// Each value of any case, once.
fn union(cases: &[(String, Arc<Choice>)], map: Value<'_>) -> Option<Vec<String>> {
    let mut variants = Unique::new("value");
    let mut values = Vec::new();
    for value in cases.iter().flat_map(|(_, choice)| &choice.values) {
        if !values.contains(value) {
            variants.reserve(&value.to_upper_camel_case(), value, map)?;
            values.push(value.clone());
        }
    }
    if values.is_empty() { map.refuse("this has no case", "write `value: type` lines") } else { Some(values) }
}
