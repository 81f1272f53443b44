//! Members as the event registry writes them, a map from name to type, and the rules between them.

use heck::ToUpperCamelCase;

use super::members::undescribed_object;
use super::{Naming, SNAKE_CASE_HELP, TypeReader, check, if_present, is_snake_case};
use crate::diagnostic::{Diagnostic, Origin, listed};
use crate::model::{Member, Object, Scalar, ValueType, type_keys};
use crate::yaml::{Unique, Value};

/// With `extensions`, as many as a closed object can declare.
const MAX_MEMBERS: usize = 127;

impl<'a> TypeReader<'a> {
    /// An object that still lacks its description and rule.
    pub fn event_object(
        &mut self,
        map: Value<'a>,
        at_least_one: Option<Value<'a>>,
        naming: Naming<'_, 'a>,
    ) -> Option<Object> {
        let is_named = self.reserve(naming);
        let mut names = Unique::new("member");
        let members = map.each_pair(|key, value| Some(self.event_member(key, value, naming.type_name, &mut names)));
        let one_of = if_present(at_least_one, member_names);
        // Rules between members are checked only when all were read, so that one fault gives one message.
        let members: Vec<_> = members.into_iter().collect::<Option<_>>()?;
        if !(1..=MAX_MEMBERS).contains(&members.len()) {
            return map.refuse(format!("an object needs 1 to {MAX_MEMBERS} members"), "write `name: type` lines");
        }

        let one_of = one_of?.unwrap_or_default();
        let mut faults = Vec::from_iter((0..members.len()).filter_map(|at| relate(&members, at).err()));
        faults.extend(at_least_one.and_then(|list| {
            let fault = all_optional(&members, &one_of).err()?;
            Some(fault.at(list.place(), ""))
        }));
        let is_sound = faults.is_empty();
        faults.into_iter().for_each(|fault| map.report(fault));

        is_named.filter(|()| is_sound)?;
        Some(Object { at_least_one: one_of, ..undescribed_object(naming, members) })
    }

    fn event_member(
        &mut self,
        key: Value<'a>,
        value: Value<'a>,
        owner: &str,
        names: &mut Unique<'a>,
    ) -> Option<Member> {
        let is_name = |text: &str| is_snake_case(text.strip_suffix('?').unwrap_or(text));
        let written = key.matching(is_name, "a member's name", SNAKE_CASE_HELP)?;
        let name = written.trim_end_matches('?');
        let optional = written.ends_with('?');
        if name == "extensions" {
            return key.refuse("`extensions` is reserved", "remove it: every event's data has it already");
        }
        names.insert(name, key)?;

        let origin = Origin::from(key.place());
        let member = if value.is_map() {
            let fields = value.fields("a member", type_keys::EVENT_MEMBER)?;
            let sibling = |key| if_present(fields.optional(key), |value| value.text().map(str::to_owned));
            let after = sibling("after");
            let by = sibling("by");
            let naming = Naming { type_name: &format!("{owner}{}", name.to_upper_camel_case()), key };
            let member = self.described(&fields, naming)?.into_member(name, !optional, origin);
            Member { after: after?, by: by?, ..member }
        } else {
            let described = self.named(value.text()?, value)?;
            check(&described, key)?;
            described.into_member(name, !optional, origin)
        };

        let takes_any_text =
            matches!(member.value_type.item(), ValueType::Scalar(Scalar::ForeignId | Scalar::StaffPseudonym));
        if takes_any_text && !["_id", "_ids", "_ref", "_refs"].iter().any(|suffix| name.ends_with(suffix)) {
            let help = "end its name in `_id` or `_ref` if it is one; event data has no room for free text";
            return key.refuse(format!("`{name}` accepts any text, which only an identifier may"), help);
        }
        if optional && member.nullable {
            return key.refuse(
                format!("`{name}` is both optional and nullable"),
                "choose one way to say that there is no value",
            );
        }
        Some(member)
    }
}

fn member_names(list: Value<'_>) -> Option<Vec<String>> {
    let mut seen = Unique::new("member");
    let mut name = |item| {
        let name = Value::matching(item, is_snake_case, "a member's name", SNAKE_CASE_HELP)?;
        seen.insert(name, item).map(|()| name.to_owned())
    };
    let names: Vec<_> = list.each(|item| Some(name(item))).into_iter().collect::<Option<_>>()?;
    if names.is_empty() { list.refuse("this lists nothing", "name at least one member") } else { Some(names) }
}

/// Checks what the member at `at` says of the others.
fn relate(members: &[Member], at: usize) -> Result<(), Diagnostic> {
    let member = &members[at];
    let here = |fault: Diagnostic| fault.at(member.origin.entry(), "");
    let refuse = |message: String, help: String| Err(here(Diagnostic::error(message).help(help)));

    if let Some(name) = &member.after {
        let start = find(&members[..at], name, "above this one").map_err(here)?;
        match (&start.value_type, &member.value_type) {
            (ValueType::Scalar(a @ (Scalar::Date | Scalar::Timestamp)), ValueType::Scalar(b)) if a == b => {}
            _ => {
                return refuse(
                    format!("`{}` cannot be compared with `{name}`", member.name),
                    "make both `date`, or both `timestamp`".into(),
                );
            }
        }
    }
    if let Some(name) = &member.by {
        let selector = find(&members[..at], name, "above this one").map_err(here)?;
        let cases = match &member.value_type {
            ValueType::Choice(choice) if !choice.cases.is_empty() => {
                Vec::from_iter(choice.cases.iter().map(|(case, _)| case.as_str()))
            }
            _ => {
                return refuse(
                    format!("`{}` has no cases for `{name}` to select", member.name),
                    "give it a type that has `cases`".into(),
                );
            }
        };
        if selector.may_lack_value()
            || !matches!(&selector.value_type, ValueType::Choice(choice) if choice.texts() == cases)
        {
            let help = format!("make it required, with exactly the values {}, in that order", listed(cases));
            return refuse(format!("`{name}` cannot select a case of `{}`", member.name), help);
        }
    }
    if let ValueType::Listing(choice) = &member.value_type {
        if member.may_lack_value() {
            return refuse(
                format!("`{}` lists members, so it must be there", member.name),
                "make it required and not nullable".into(),
            );
        }
        all_optional(members, &choice.texts()).map_err(here)?;
    }
    Ok(())
}

fn all_optional(members: &[Member], names: &[impl AsRef<str>]) -> Result<(), Diagnostic> {
    for name in names.iter().map(AsRef::as_ref) {
        if find(members, name, "of this object")?.required {
            return Err(Diagnostic::error(format!("`{name}` is always there")).help(format!("declare it as `{name}?`")));
        }
    }
    Ok(())
}

fn find<'m>(members: &'m [Member], name: &str, scope: &str) -> Result<&'m Member, Diagnostic> {
    members.iter().find(|member| member.name == name).ok_or_else(|| {
        let names = members.iter().map(|member| member.name.as_str());
        Diagnostic::error(format!("`{}` is not a member {scope}", name.escape_debug())).suggest(
            name,
            names,
            "name one that is",
        )
    })
}
