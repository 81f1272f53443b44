//! What a release records of the event types, and which changes to them it can take.
//!
//! Events are stored and replayed, so what was valid must stay valid. Their data is closed, so even an addition breaks
//! a consumer that has not been upgraded.

use super::change::Edit;
use super::rules::{Verdict, keeps_all};
use super::snapshot::{EntryKind, Snapshot};
use crate::diagnostic::Origin;
use crate::model::keys::Fact;
use crate::model::{Events, Member, Object, ValueType};

pub(super) fn record(snapshot: &mut Snapshot, events: &Events) {
    for form in events.forms() {
        let Object { description, at_least_one, members, place, .. } = form.data;
        let facts = [("description", description.recorded()), ("at_least_one", at_least_one.recorded())];
        snapshot.record(EntryKind::Event, &form.name(), &Origin::from(place.clone()), facts);
        record_members(snapshot, &form.name(), members);
    }
}

fn record_members(snapshot: &mut Snapshot, owner: &str, members: &[Member]) {
    for member in members {
        let name = format!("{owner}/{}", member.name);
        let item = member.value_type.item();
        let at_least_one = if let ValueType::Object(object) = item { object.at_least_one.recorded() } else { None };
        let facts = [
            ("description", member.description.recorded()),
            ("type", Some(type_in_words(&member.value_type) + if member.nullable { " or null" } else { "" })),
            ("required", member.required.recorded()),
            ("values", values(member).recorded()),
            ("at_least_one", at_least_one),
            ("subject", member.subject.map(str::to_owned)),
            ("rule", member.rule.recorded()),
        ];
        snapshot.record(EntryKind::EventMember, &name, &member.origin, facts);
        record_members(snapshot, &name, item.members());
    }
}

/// Such as `timestamp` or `list of object`. Locks hold these words, so they cannot change.
fn type_in_words(value_type: &ValueType) -> String {
    match value_type {
        ValueType::Scalar(scalar) => scalar.name().to_owned(),
        ValueType::Choice(_) => "choice".to_owned(),
        ValueType::Listing(_) => "set of names".to_owned(),
        ValueType::Object(_) => "object".to_owned(),
        ValueType::List(item) => format!("list of {}", type_in_words(item)),
    }
}

/// What a choice allows. Where another member selects among the values, each is `selector=case:value`.
fn values(member: &Member) -> Vec<String> {
    let (ValueType::Choice(choice), Some(selector)) = (&member.value_type, &member.by) else {
        return member.value_type.item().values().iter().map(|value| value.value.clone()).collect();
    };
    let cases = choice.cases.iter().flat_map(|(case, allowed)| allowed.values.iter().map(move |value| (case, value)));
    cases.map(|(case, value)| format!("{selector}={case}:{}", value.value)).collect()
}

pub(super) fn verdict(kind: EntryKind, edit: Edit<'_>) -> Verdict<'static> {
    let refused = |help: &str| Verdict::Refused(help.to_owned());
    match (kind, edit) {
        (EntryKind::Event, Edit::Added(_)) | (_, Edit::Fact { fact: "description", .. }) => Verdict::Compatible,
        (EntryKind::Event, Edit::Removed) => {
            refused("put it back, since stored events are replayed; producers drop it from their manifests instead")
        }
        (_, Edit::Removed) => refused("put it back, since stored events hold it"),
        (_, Edit::Added(member)) if member.fact("required") == Some("true") => {
            refused("make it optional by ending its name in `?`, since stored events lack it")
        }
        (_, Edit::Added(_) | Edit::Fact { fact: "rule" | "subject", .. }) => Verdict::Breaking,
        (_, Edit::Fact { fact: "values", from: Some(from), to: Some(to) }) => {
            if keeps_all(Some(from), Some(to)) {
                Verdict::Breaking
            } else {
                refused("keep every released value, since stored events hold them")
            }
        }
        (_, Edit::Fact { .. }) => refused("put it back; add an optional member with a new name, or a new event type"),
    }
}
