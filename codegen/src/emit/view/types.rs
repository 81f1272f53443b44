//! Members and their types.

use std::sync::Arc;

use minijinja::Value;
use minijinja::value::Serde;

use super::Scope;
use super::record::{Field, View, fields};
use crate::emit::example::sample;
use crate::emit::spelling;
use crate::model::{Case, Member, ValueType};

pub(super) struct MemberView {
    scope: Arc<Scope>,
    member: Member,
    identifier: String,
}

impl MemberView {
    fn scalar(&self) -> String {
        self.member.value_type.item().name()
    }

    fn spelt(&self) -> String {
        let types = &self.scope.language.types;
        let scalar = self.scalar();
        let item = types.get(&scalar).unwrap_or(&scalar);
        match types.get("list").filter(|_| matches!(self.member.value_type, ValueType::List(_))) {
            Some(list) => list.replace("{}", item),
            None => item.to_owned(),
        }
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
        /// Its type as the manifest's `types` spell it.
        spelling: view.spelt(),
        /// The name of its type, or of its items' type.
        scalar: view.scalar(),
        /// Whether it is a list.
        list: matches!(view.member.value_type, ValueType::List(_)),
        /// An example value, as JSON text.
        example: sample(&view.member.value_type).to_string(),
    };

    fn stored(&self) -> Value {
        Value::from(Serde(&self.member))
    }
}

pub(super) fn members(scope: &Arc<Scope>, members: &[Member]) -> Value {
    let case = scope.language.case.unwrap_or(Case::Snake);
    let names = members.iter().map(|member| spelling::cased(&member.name, case)).collect();
    let view = |(member, identifier): (&Member, _)| MemberView {
        scope: Arc::clone(scope),
        member: member.clone(),
        identifier,
    };
    members.iter().zip(spelling::identifiers(&scope.language, names)).map(view).map(View::into_value).collect()
}
