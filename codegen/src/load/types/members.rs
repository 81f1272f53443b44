//! Members as the error and attribute registries write them: a list, in which each has a `name`.

use heck::{ToShoutySnakeCase, ToUpperCamelCase};

use super::{Described, Naming, TypeReader};
use crate::diagnostic::Origin;
use crate::model::formats::is_identifier;
use crate::model::{Member, Object, type_keys};
use crate::yaml::{Unique, Value};

impl<'a> TypeReader<'a> {
    /// The members in `list`, or `None` if any has a fault. A type written in place is named after `owner`.
    pub fn members(&mut self, list: Value<'a>, owner: &str) -> Option<Vec<Member>> {
        let mut names = Unique::new("member");
        list.each(|item| Some(self.member(item, owner, &mut names))).into_iter().collect()
    }

    pub(super) fn plain_object(&mut self, list: Value<'a>, naming: Naming<'_, 'a>) -> Option<Object> {
        let is_named = self.reserve(naming);
        let help = "list each as `- { name: ..., type: ..., description: ... }`";
        if !list.is_list() {
            return list.refuse("`members` must be a list", help);
        }
        let members = self.members(list, naming.type_name)?;
        if members.is_empty() {
            return list.refuse("an object needs a member", help);
        }
        is_named.map(|()| undescribed_object(naming, members))
    }

    fn member(&mut self, item: Value<'a>, owner: &str, names: &mut Unique<'a>) -> Option<Member> {
        let fields = item.fields("a member", type_keys::MEMBER)?;
        let required = fields.optional("required").and_then(Value::boolean).unwrap_or(false);
        let key = fields.required("name")?;
        let help = "use an ASCII letter, then up to 63 letters, digits and `_`";
        let name = key.matching(|text| is_identifier(text, 64), "a member name", help)?;
        names.insert(name, key)?;
        names.reserve(&name.to_upper_camel_case(), name, key)?;
        names.reserve(&name.to_shouty_snake_case(), name, key)?;

        let naming = Naming { type_name: &format!("{owner}{}", name.to_upper_camel_case()), key };
        let described = self.perhaps_shared(&fields, naming, |reader, naming| reader.described(&fields, naming))?;
        Some(described.into_member(name, required, fields.origin()))
    }
}

impl Described {
    pub(super) fn into_member(self, name: &str, required: bool, origin: Origin) -> Member {
        let Self { value_type, description, nullable, subject, rule } = self;
        Member {
            name: name.to_owned(),
            value_type,
            required,
            description,
            variant: name.to_upper_camel_case(),
            constant: name.to_shouty_snake_case(),
            nullable,
            subject,
            rule,
            after: None,
            by: None,
            origin,
        }
    }
}

pub(super) fn undescribed_object(naming: Naming<'_, '_>, members: Vec<Member>) -> Object {
    Object {
        name: naming.type_name.to_owned(),
        description: String::new(),
        members,
        at_least_one: Vec::new(),
        rule: None,
        place: naming.key.place(),
    }
}
