//! Reads types, the shared ones and those written in place, for every registry.

mod event_members;
mod from_events;
mod members;
mod values;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(super) use from_events::EventTypes;
use heck::ToUpperCamelCase;

use crate::diagnostic::{Diagnostic, listed};
use crate::model::events::SUBJECTS;
use crate::model::formats::is_run;
use crate::model::keys::Key;
use crate::model::{Choice, Object, Scalar, ValueType, type_keys};
use crate::yaml::{Fields, Value};

/// The keys that give a type its shape.
const SHAPE_KEYS: [&str; 6] = ["type", "values", "list", "members", "cases", "lists"];

const MAX_DEPTH: usize = 8;
/// Pages and examples write a shared type out at each use, so types that use each other multiply.
const MAX_NESTED_MEMBERS: usize = 1000;

/// The registry that a type is written in, which settles its syntax and its built-in types.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Registry {
    Errors,
    Attributes,
    Events,
}

impl Registry {
    /// Its built-in types.
    pub fn scalars(self) -> impl Iterator<Item = Scalar> + Clone {
        use Scalar::*;

        let own: &[Scalar] = match self {
            Self::Errors => &[String],
            Self::Attributes => &[String, Any],
            Self::Events => &[Id, Pseudonym, StaffPseudonym, ForeignId, Keyword, Ratio, Count],
        };
        own.iter().copied().chain([Integer, Number, Boolean, Date, Timestamp, Uri, Uuid, Money])
    }

    fn scalar(self, name: &str) -> Option<Scalar> {
        match name {
            // OpenTelemetry's spellings.
            "int" => Some(Scalar::Integer),
            "double" => Some(Scalar::Number),
            _ => self.scalars().find(|scalar| scalar.name() == name),
        }
    }

    /// An event registry may have defined these for itself before they were built in.
    fn may_redefine(self, scalar: Scalar) -> bool {
        self == Self::Events && matches!(scalar, Scalar::Integer | Scalar::Number | Scalar::Uuid | Scalar::Money)
    }

    /// Whether generated code defines or needs a type of this name beside the registry's own.
    fn is_taken(self, type_name: &str) -> bool {
        let taken = match self {
            Self::Errors => "Box False From None Option Result Self String True Vec",
            Self::Attributes => "",
            Self::Events => {
                "Check Closed Data Date EventType Extensions ForeignId From Id Instant InvalidText Keyword Option \
                 Pseudonym Reader Refused Result Self StaffPseudonym Timestamp Uri Vec"
            }
        };
        taken.split(' ').any(|name| name == type_name)
    }

    fn type_keys(self) -> &'static [Key] {
        if self == Self::Events { type_keys::EVENT_VALUE_TYPE } else { type_keys::PLAIN_TYPE }
    }

    fn item_keys(self) -> &'static [Key] {
        if self == Self::Events { type_keys::EVENT_VALUE_TYPE } else { type_keys::PLAIN_ITEM }
    }
}

/// A type, with what the registry says about it. A member takes these on from a shared type unless it has its own.
#[derive(Clone, Default)]
pub(super) struct Described {
    pub value_type: ValueType,
    pub description: String,
    nullable: bool,
    subject: Option<&'static str>,
    rule: Option<String>,
}

impl From<ValueType> for Described {
    fn from(value_type: ValueType) -> Self {
        Self { value_type, ..Self::default() }
    }
}

/// What generated code will call a type, and the key that the name comes from.
#[derive(Clone, Copy)]
pub(super) struct Naming<'n, 'a> {
    pub type_name: &'n str,
    pub key: Value<'a>,
}

/// The types of one registry so far.
pub(super) struct TypeReader<'a> {
    registry: Registry,
    /// What each shared type's name in generated code starts with.
    namespace: String,
    /// One that had a fault is `None`, so that its uses add no more.
    shared: BTreeMap<&'a str, Option<Described>>,
    event_types: EventTypes<'a>,
    type_names: BTreeMap<String, Value<'a>>,
    pub choices: Vec<Arc<Choice>>,
    pub objects: Vec<Arc<Object>>,
}

impl<'a> TypeReader<'a> {
    pub fn new(registry: Registry) -> Self {
        Self {
            registry,
            namespace: String::new(),
            shared: BTreeMap::new(),
            event_types: &|_| None,
            type_names: BTreeMap::new(),
            choices: Vec::new(),
            objects: Vec::new(),
        }
    }

    /// `foreign_prefix` is the catalogue's, if it is being included in one with another.
    pub fn for_errors(foreign_prefix: Option<&str>, event_types: EventTypes<'a>) -> Self {
        let namespace = foreign_prefix.unwrap_or_default().to_upper_camel_case();
        Self { namespace, event_types, ..Self::new(Registry::Errors) }
    }

    /// The shared types that have no fault, by their names.
    pub fn shared(&self) -> BTreeMap<String, Described> {
        self.shared.iter().filter_map(|(name, described)| Some(((*name).to_owned(), described.clone()?))).collect()
    }

    /// Reads a `types` map.
    pub fn define_shared(&mut self, types: Value<'a>) {
        types.each_pair(|key, value| {
            self.share(key, |reader, naming| {
                reader.described(&value.fields("a type", reader.registry.type_keys())?, naming)
            })
        });
    }

    /// Reads a type with `read`, and keeps it under the name that is written at `key`.
    fn share(
        &mut self,
        key: Value<'a>,
        read: impl FnOnce(&mut Self, Naming<'_, 'a>) -> Option<Described>,
    ) -> Option<Described> {
        let name = key.matching(is_snake_case, "a type's name", SNAKE_CASE_HELP)?;
        let scalar = self.registry.scalar(name);
        let is_syntax = name == "object" && self.registry != Registry::Events;
        if is_syntax || scalar.is_some_and(|scalar| !self.registry.may_redefine(scalar)) {
            return key.refuse(format!("`{name}` is a built-in type"), "choose another name");
        }
        if self.shared.contains_key(name) {
            return key.refuse(format!("the type `{name}` is already defined"), "use that one, or rename this");
        }
        let type_name = format!("{}{}", self.namespace, name.to_upper_camel_case());
        let described = read(self, Naming { type_name: &type_name, key });
        self.shared.insert(name, described.clone());
        described
    }

    /// Reads a type that is written in place, and shares it if `fields` ask for that.
    fn perhaps_shared(
        &mut self,
        fields: &Fields<'a>,
        naming: Naming<'_, 'a>,
        read: impl FnOnce(&mut Self, Naming<'_, 'a>) -> Option<Described>,
    ) -> Option<Described> {
        match fields.optional(type_keys::SHARED_AS.name) {
            Some(name) => self.share(name, read),
            None => read(self, naming),
        }
    }

    /// The type that `name`, written at `value`, stands for. A shared one is defined further up, so none is a cycle.
    pub fn named(&self, name: &str, value: Value<'a>) -> Option<Described> {
        let (item, lists) = without_brackets(name);
        let described = if let Some(shared) = self.shared.get(item) {
            shared.clone()?
        } else if let Some(scalar) = self.registry.scalar(item) {
            Described { rule: scalar.rule().map(str::to_owned), ..ValueType::Scalar(scalar).into() }
        } else if let Some(shared) = (self.event_types)(item) {
            from_events::for_errors(shared, item, value)?
        } else {
            return self.unknown(item, value);
        };
        in_lists(described, lists, value)
    }

    fn unknown(&self, name: &str, value: Value<'a>) -> Option<Described> {
        if self.registry == Registry::Events && matches!(name, "string" | "text") {
            let help = "use `values`, `keyword` or an identifier; anything else belongs in a vendor's `extensions`";
            return value.refuse("event data has no free text, so that it can carry no name and no message", help);
        }
        if name == "object" {
            return value.refuse("an object needs `members`", "list them beside `type`");
        }
        let built_in = self.registry.scalars().map(|scalar| -> &str { scalar.name() });
        let otherwise =
            format!("define it under `types`, above its first use, or use one of {}", listed(built_in.clone()));
        let fault = Diagnostic::error(format!("unknown type `{}`", name.escape_debug())).at(value.place(), "");
        value.report(fault.suggest(name, self.shared.keys().copied().chain(built_in), otherwise));
        None
    }

    /// The type that `fields` give, which must end up with a description.
    fn described(&mut self, fields: &Fields<'a>, naming: Naming<'_, 'a>) -> Option<Described> {
        let described = self.with_details(fields, naming, "")?;
        check(&described, naming.key).map(|()| described)
    }

    /// The type that `fields` give. A list's item that has no description takes the list's, `inherited`.
    fn with_details(&mut self, fields: &Fields<'a>, naming: Naming<'_, 'a>, inherited: &str) -> Option<Described> {
        let description = if_present(fields.optional("description"), Value::prose);
        let rule = if_present(fields.optional("rule"), rule);
        let subject = if_present(fields.optional("subject"), |value| Some(SUBJECTS[value.choice(&SUBJECTS)?]));
        let nullable = if_present(fields.optional("nullable"), Value::boolean);

        let own_description = description.as_ref().and_then(Option::as_deref).unwrap_or(inherited);
        let base = self.shape(fields, naming, own_description, rule.clone().flatten())?;
        Some(Described {
            description: description?.unwrap_or(base.description),
            nullable: nullable?.unwrap_or(false),
            subject: subject?.or(base.subject),
            rule: rule?.or(base.rule),
            value_type: base.value_type,
        })
    }

    /// What the [`SHAPE_KEYS`] say. A choice or an object that is written here gets `description` and `rule`.
    pub fn shape(
        &mut self,
        fields: &Fields<'a>,
        naming: Naming<'_, 'a>,
        description: &str,
        rule: Option<String>,
    ) -> Option<Described> {
        let (key, value, lists) = shape_key(fields, naming.key)?;
        if let Some(stray) = fields.optional("at_least_one").filter(|_| key != "members") {
            return stray.refuse("`at_least_one` needs `members`", "remove it");
        }
        let value_type = match key {
            "type" => return self.named(value.text()?, value),
            "list" if value.is_map() => {
                let item = value.fields("a list's item", self.registry.item_keys())?;
                let read = |reader: &mut Self, naming: Naming<'_, 'a>| reader.with_details(&item, naming, description);
                return in_lists(self.perhaps_shared(&item, naming, read)?, 1, value);
            }
            "list" => return in_lists(self.named(value.text()?, value)?, 1, value),
            "members" => {
                let object = Object { description: description.to_owned(), rule, ..self.object(fields, naming)? };
                let object = Arc::new(object);
                self.objects.push(Arc::clone(&object));
                ValueType::Object(object)
            }
            _ => {
                let choice = if key == "cases" { self.cases(value)? } else { self.values(value, fields)? };
                self.reserve(naming)?;
                let name = naming.type_name.to_owned();
                let choice = Arc::new(Choice { name, description: description.to_owned(), rule, ..choice });
                self.choices.push(Arc::clone(&choice));
                if key == "lists" { ValueType::Listing(choice) } else { ValueType::Choice(choice) }
            }
        };
        in_lists(value_type.into(), lists, value)
    }

    /// An object that is written in place or shared. It still lacks its description and rule.
    fn object(&mut self, fields: &Fields<'a>, naming: Naming<'_, 'a>) -> Option<Object> {
        let members = fields.optional("members")?;
        if self.registry != Registry::Events {
            return self.plain_object(members, naming);
        }
        let object = self.event_object(members, fields.optional("at_least_one"), naming)?;
        if let Some(member) = object.members.iter().find(|member| member.after.is_some()) {
            let fault = Diagnostic::error("`after` relates only members of an event's own `data`");
            members.report(fault.at(member.origin.entry(), "").help("move both there, or remove `after`"));
        }
        Some(object)
    }

    fn reserve(&mut self, Naming { type_name, key }: Naming<'_, 'a>) -> Option<()> {
        if self.registry.is_taken(type_name) {
            let message = format!("this would be `{type_name}` in generated code, and that name is taken");
            return key.refuse(message, "rename it");
        }
        let Some(first) = self.type_names.insert(type_name.to_owned(), key) else { return Some(()) };
        let fault = Diagnostic::error(format!("two types would both be `{type_name}` in generated code"));
        key.report(fault.at(key.place(), "this one").at(first.place(), "and this one").help("rename one of them"));
        None
    }
}

/// The one key that gives the shape, its value, and the number of lists around that.
fn shape_key<'a>(fields: &Fields<'a>, owner: Value<'a>) -> Option<(&'static str, Value<'a>, usize)> {
    let written = Vec::from_iter(SHAPE_KEYS.into_iter().filter_map(|key| Some((key, fields.optional(key)?))));
    match written[..] {
        [(key, value)] => Some((key, value, 0)),
        [] if fields.has_unknown_key() => None,
        [] => owner.refuse("this has no type", "add `type`, `values`, `list` or `members`"),
        [(first, first_value), (second, value), ..] => {
            // People who know JSON Schema write `type: string` beside `values`, and `type: object[]` beside `members`.
            let (item, lists) = without_brackets(first_value.as_text().unwrap_or_default());
            let agree = matches!((item, second), ("string" | "integer" | "int", "values") | ("object", "members"));
            if first == "type" && agree && written.len() == 2 {
                return Some((second, value, lists));
            }
            value.refuse(format!("`{first}` and `{second}` both give a type"), "remove one of them")
        }
    }
}

/// `date[][]` is `date` within two lists.
fn without_brackets(name: &str) -> (&str, usize) {
    let item = name.trim_end_matches("[]");
    (item, (name.len() - item.len()) / 2)
}

fn in_lists(item: Described, lists: usize, at: Value<'_>) -> Option<Described> {
    if lists == 0 {
        return Some(item);
    }
    if matches!(item.value_type, ValueType::Scalar(Scalar::Ratio)) {
        return at.refuse("a list cannot hold bare ratios", "list an object that says what each is a ratio of");
    }
    if lists > MAX_DEPTH {
        return too_deep(at);
    }
    let value_type = (0..lists).fold(item.value_type, |inner, _| ValueType::List(Box::new(inner)));
    Some(Described { rule: item.rule, ..value_type.into() })
}

fn too_deep<T>(at: Value<'_>) -> Option<T> {
    at.refuse(format!("this nests more than {MAX_DEPTH} lists and objects"), "flatten it")
}

/// What must hold between a type's keys.
fn check(described: &Described, key: Value<'_>) -> Option<()> {
    if described.description.is_empty() {
        return key.refuse("this has no description", "add `description: ...`, which its docs are made from");
    }
    check_size(&described.value_type, key)?;
    match (described.subject, &described.value_type) {
        (None, _) | (Some("guest"), ValueType::Scalar(Scalar::Pseudonym)) => Some(()),
        (Some("guest"), _) => key.refuse("a guest may appear only as a pseudonym", "use `type: pseudonym`"),
        (Some(_), ValueType::Scalar(Scalar::Id)) => Some(()),
        (Some(_), _) => key.refuse("only an identifier can be a subject", "use `type: id`, or remove `subject`"),
    }
}

pub(super) fn check_size(value_type: &ValueType, key: Value<'_>) -> Option<()> {
    if depth(value_type) > MAX_DEPTH {
        return too_deep(key);
    }
    if nested_members(value_type) > MAX_NESTED_MEMBERS {
        let message = format!("with its types written out, this holds more than {MAX_NESTED_MEMBERS} members");
        return key.refuse(message, "use a list where members are alike");
    }
    Some(())
}

fn depth(value_type: &ValueType) -> usize {
    match value_type {
        ValueType::List(item) => 1 + depth(item),
        other => other.members().iter().map(|member| 1 + depth(&member.value_type)).max().unwrap_or(0),
    }
}

fn nested_members(value_type: &ValueType) -> usize {
    value_type.item().members().iter().map(|member| 1 + nested_members(&member.value_type)).sum()
}

fn rule(value: Value<'_>) -> Option<String> {
    let is_part = |part: &str| is_run(part, 1..=64, |byte| byte.is_ascii_lowercase() || *byte == b'-');
    let is_rule = |text: &str| text.split_once('/').is_some_and(|(area, name)| is_part(area) && is_part(name));
    value.matching(is_rule, "a rule's id", "write an area and a name, as in `core/time`").map(str::to_owned)
}

/// Lowercase words joined by `_`, which every generated language can make a name of.
fn is_snake_case(text: &str) -> bool {
    let is_word = |word| is_run(word, 1..=64, |byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    text.starts_with(|c: char| c.is_ascii_lowercase())
        && text.len() <= 64
        && text.split('_').all(is_word)
        && !matches!(text, "self" | "super" | "crate")
}

const SNAKE_CASE_HELP: &str =
    "use lowercase words joined by `_`, at most 64 characters and other than `self`, `super` and `crate`";

/// The value of an optional key: `None` only after a fault.
fn if_present<'a, T>(value: Option<Value<'a>>, reader: impl FnOnce(Value<'a>) -> Option<T>) -> Option<Option<T>> {
    value.map_or(Some(None), |value| reader(value).map(Some))
}
