//! The rules between members that generated event data calls on.

use crate::closed::{Check, Value, quoted};

/// Of `members`, each with whether it is present, one must be.
#[inline]
pub fn at_least_one(check: &mut Check<'_>, members: &[(&str, bool)]) {
    if !members.iter().any(|(_, present)| *present) {
        check.refuse(format_args!("must have at least one of {}", quoted(members.iter().map(|(name, _)| *name))));
    }
}

/// `member` must be present exactly if the member `list` names it.
#[inline]
pub fn listed(check: &mut Check<'_>, list: &str, member: &str, is_listed: bool, is_present: bool) {
    match (is_listed, is_present) {
        (true, false) => check.missing(member, format_args!("is required, since `{list}` lists it")),
        (false, true) => check.refuse_member(member, format_args!("is not allowed unless `{list}` lists it")),
        _ => {}
    }
}

/// What one value of a selecting member allows in another.
pub struct Case {
    pub selector: &'static str,
    pub selected: &'static str,
    pub allowed: &'static [&'static str],
}

/// The `value` of `member`, if it has one, must be one that `case` allows.
#[inline]
pub fn in_case(check: &mut Check<'_>, member: &str, value: Option<&str>, case: Case) {
    let Case { selector, selected, allowed } = case;
    if value.is_some_and(|value| !allowed.contains(&value)) {
        let allowed = quoted(allowed.iter().copied());
        check.refuse_member(member, format_args!("must be one of {allowed} when `{selector}` is `{selected}`"));
    }
}

/// Says the same rules in an object's schema. `all_of` is a JSON array of schemas.
pub fn add_to_schema(schema: &mut Value, all_of: &str) {
    schema["allOf"] = all_of.parse().expect("the generator writes JSON");
}
