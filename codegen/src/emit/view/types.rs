//! The one type model, for errors' members, attributes and event data.

use std::sync::Arc;

use minijinja::Value;

use super::Scope;
use super::record::{Field, View, field, fields, stored};
use crate::emit::example::sample;
use crate::emit::spelling;
use crate::model::{ChoiceValue, Member, ValueType};

pub(super) struct TypeView {
    pub scope: Arc<Scope>,
    pub value_type: ValueType,
}

impl TypeView {
    fn of(&self, value_type: &ValueType) -> Value {
        Self { scope: Arc::clone(&self.scope), value_type: value_type.clone() }.into_value()
    }

    fn values(&self) -> Value {
        let is_number = matches!(&self.value_type, ValueType::Choice(choice) if choice.is_number);
        let view = |value: &ChoiceValue| ValueView { scope: Arc::clone(&self.scope), value: value.clone(), is_number };
        self.value_type.values().iter().map(view).map(View::into_value).collect()
    }
}

impl View for TypeView {
    const CIRCULAR: &'static [&'static str] = &["innermost"];
    const FIELDS: &'static [Field<Self>] = fields! { view =>
        /// Its name in a registry, such as `integer`, `date[]` or `object`. A set of values is `string` or `integer`.
        type: view.value_type.name(),
        /// `scalar`, `choice`, `object`, `list`, or in event data `listing`.
        kind: match view.value_type {
            ValueType::Scalar(_) => "scalar",
            ValueType::Choice(_) => "choice",
            ValueType::Object(_) => "object",
            ValueType::List(_) => "list",
            ValueType::Listing(_) => "listing",
        },
        /// The type as the manifest's `types` spell it.
        spelling: spelling::type_spelling(&view.scope.language, &view.value_type),
        /// As `type`, with the name of a choice or an object, as in `FieldError[]`.
        signature: signature(&view.value_type),
        /// The [type](#type) of a list's items, or none.
        item: if let ValueType::List(item) = &view.value_type { Some(view.of(item)) } else { None },
        /// The [type](#type) within any lists. For another type, that is itself.
        innermost: view.of(view.value_type.item()),
        /// The name of the `innermost` type in a registry.
        scalar: view.value_type.item().name(),
        /// Whether it is a list.
        list: matches!(view.value_type, ValueType::List(_) | ValueType::Listing(_)),
        /// Each [value](#value) of a choice.
        values: view.values(),
        /// Each [member](#member) of an object.
        members: members(&view.scope, view.value_type.members(), |_| true),
        /// The name of a choice or an object, or none.
        type_name: view.value_type.type_name(),
        /// That name, with `_` after it if it is one of the manifest's `keywords` or is `reserved`.
        type_identifier: view.value_type.type_name().map(|name| spelling::type_identifier(&view.scope.language, name)),
        /// JSON Schema's name for it.
        json_type: spelling::json_type(&view.value_type),
        /// What a choice or an object means, in Markdown.
        description: match &view.value_type {
            ValueType::Choice(choice) | ValueType::Listing(choice) => &choice.description,
            ValueType::Object(object) => &object.description,
            ValueType::Scalar(_) | ValueType::List(_) => "",
        },
        /// An example, as JSON text.
        example: spelling::json_literal(&sample(&view.value_type)),
    };
}

fn signature(value_type: &ValueType) -> String {
    match value_type {
        ValueType::List(item) => signature(item) + "[]",
        ValueType::Listing(choice) => choice.name.clone() + "[]",
        other => other.type_name().map_or_else(|| other.name(), str::to_owned),
    }
}

pub(super) fn all(scope: &Arc<Scope>, types: impl Iterator<Item = ValueType>) -> Value {
    types.map(|value_type| TypeView { scope: Arc::clone(scope), value_type }.into_value()).collect()
}

pub(super) struct ValueView {
    scope: Arc<Scope>,
    value: ChoiceValue,
    is_number: bool,
}

impl View for ValueView {
    const FIELDS: &'static [Field<Self>] = fields! { view =>
        /// As it is on the wire: text, or for some attributes a number.
        value: match view.value.value.parse::<i64>() {
            Ok(number) if view.is_number => Value::from(number),
            _ => Value::from(&view.value.value),
        },
        /// Such as `LostCard`, unique in its set.
        variant: &view.value.variant,
        /// Such as `LOST_CARD`, unique in its set.
        constant: &view.value.constant,
        /// Its name in the manifest's `case`, and no keyword.
        identifier: {
            let language = &view.scope.language;
            spelling::unreserved(language, spelling::in_case(language, &view.value.variant, &view.value.constant))
        },
        /// What it means, in Markdown. It may be empty.
        description: &view.value.description,
        /// Why it should no longer be used, or none.
        deprecated: view.value.deprecated.as_deref(),
    };
}

pub(super) struct MemberView {
    scope: Arc<Scope>,
    member: Member,
    identifier: String,
    /// The path of the member that holds it, with the `.` that follows, and whether that is always there.
    holder: Option<(String, bool)>,
}

impl MemberView {
    fn path(&self) -> String {
        format!("{}{}", self.holder.as_ref().map_or("", |(path, _)| path), self.member.name)
    }
}

impl View for MemberView {
    const FIELDS: &'static [Field<Self>] = fields! { view =>
        /// Its name on the wire.
        name: &view.member.name,
        /// Its name in the manifest's `case`: no keyword, and unlike those beside it.
        identifier: &view.identifier,
        /// Whether it is always there.
        required: view.member.required,
        /// What it holds, in Markdown.
        description: &view.member.description,
        /// Its type as the manifest's `types` spell it, within their `optional` if it may lack a value.
        spelling: spelling::member_spelling(&view.scope.language, &view.member),
        /// In `all_members`, its name after those of the members that hold it, as in `errors[].pointer`.
        path: view.path(),
        /// `yes`, `no`, or in `all_members` `with its parent` for a required member of an optional one.
        requirement: view.member.requirement(view.holder.as_ref().is_none_or(|(_, is_certain)| *is_certain)),
        /// In event data: whether it may be null.
        nullable: view.member.nullable,
    };

    fn other(&self, key: &str) -> Option<Value> {
        let of_type = TypeView { scope: Arc::clone(&self.scope), value_type: self.member.value_type.clone() };
        field(&of_type, key).or_else(|| stored(&self.member, key))
    }
}

fn views(scope: &Arc<Scope>, members: &[Member]) -> impl Iterator<Item = MemberView> {
    let names = members.iter().map(|member| spelling::in_case(&scope.language, &member.variant, &member.constant));
    let view = |(member, identifier): (&Member, _)| MemberView {
        scope: Arc::clone(scope),
        member: member.clone(),
        identifier,
        holder: None,
    };
    members.iter().zip(spelling::identifiers(&scope.language, names.collect())).map(view)
}

pub(super) fn members(scope: &Arc<Scope>, members: &[Member], is_wanted: fn(&Member) -> bool) -> Value {
    if !members.iter().any(is_wanted) {
        return Value::from(Vec::<Value>::new());
    }
    views(scope, members).filter(|view| is_wanted(&view.member)).map(View::into_value).collect()
}

pub(super) fn flattened(scope: &Arc<Scope>, members: &[Member]) -> Value {
    fn add(scope: &Arc<Scope>, members: &[Member], holder: Option<&(String, bool)>, all: &mut Vec<Value>) {
        for (mut view, member) in views(scope, members).zip(members) {
            view.holder = holder.cloned();
            let lists = "[]".repeat(member.value_type.name().matches("[]").count());
            let is_certain = member.required && holder.is_none_or(|(_, is_certain)| *is_certain);
            let inner = (format!("{}{lists}.", view.path()), is_certain);
            all.push(view.into_value());
            add(scope, member.value_type.item().members(), Some(&inner), all);
        }
    }
    let mut all = Vec::new();
    add(scope, members, None, &mut all);
    Value::from(all)
}
