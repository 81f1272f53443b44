//! Example values, for docs and tests.

use serde_json::json;

use crate::emit::example::sample;
use crate::emit::json::Json;
use crate::model::events::Form;
use crate::model::{Choice, Member, Object, Scalar, ValueType};

const SOURCE: &str = "urn:hos:example";

/// A whole event whose data has every member.
pub(crate) fn event(form: Form<'_>) -> Json<'_> {
    let subject = |member: &Member| Some(format!("{}:{}", member.subject?, identifier(member)));
    let subjects = Vec::from_iter(form.data.members.iter().filter_map(subject)).join(" ");
    let mut attributes = vec![
        ("specversion", "1.0"),
        ("id", "event_1"),
        ("source", SOURCE),
        ("type", &form.event.name),
        ("time", "2026-03-01T09:30:00Z"),
        ("datacontenttype", "application/json"),
        ("hosschemaversion", "0.1"),
        ("hosrecordedat", "2026-03-01T09:30:02Z"),
        ("hostenant", "tenant_1"),
        ("hosproperty", "property_1"),
        ("hospropertytimezone", "Europe/Lisbon"),
        ("hosbusinessdate", "2026-03-01"),
        ("hossubjects", if subjects.is_empty() { "property:property_1" } else { &subjects }),
    ];
    if form.is_snapshot {
        attributes.extend([("hosdatamode", "snapshot"), ("hossensitivity", "internal")]);
    }
    let attributes = attributes.into_iter().map(|(name, text)| (name, Json::Scalar(text.into())));
    Json::Object(attributes.chain([("data", full(form.data))]).collect())
}

/// An object with every member.
pub(crate) fn full(object: &Object) -> Json<'_> {
    with_members(object, |_| true)
}

/// An object with few members: the required ones, and the first of each group of which it needs one.
pub(crate) fn least(object: &Object) -> Json<'_> {
    let listings = object.members.iter().filter_map(|member| match &member.value_type {
        ValueType::Listing(choice) => choice.values.first().map(|first| &first.value),
        _ => None,
    });
    let needed = Vec::from_iter(listings.chain(object.at_least_one.first()));
    with_members(object, |name| {
        needed.iter().any(|it| *it == name) || object.member(name).is_some_and(|it| it.required)
    })
}

fn with_members<'a>(object: &'a Object, has: impl Fn(&str) -> bool) -> Json<'a> {
    let entry = |member: &'a Member| match &member.value_type {
        ValueType::Listing(choice) => {
            let names = choice.texts().into_iter().filter(|name| has(name));
            (member.name.as_str(), Json::List(names.map(|name| Json::Scalar(json!(name))).collect()))
        }
        shape => (member.name.as_str(), value(shape, member, object)),
    };
    Json::Object(object.members.iter().filter(|member| has(&member.name)).map(entry).collect())
}

fn value<'a>(shape: &'a ValueType, member: &Member, owner: &Object) -> Json<'a> {
    let earlier = std::iter::successors(Some(member), |member| owner.member(member.after.as_ref()?));
    let date = format!("2026-03-{:02}", (1 + earlier.count()).min(31));
    Json::Scalar(match shape {
        ValueType::Object(object) => return full(object),
        ValueType::List(item) => return Json::List(vec![value(item, member, owner)]),
        ValueType::Choice(choice) | ValueType::Listing(choice) => json!(chosen(choice, member, owner)),
        ValueType::Scalar(primitive) => match primitive {
            Scalar::Id | Scalar::Pseudonym | Scalar::StaffPseudonym | Scalar::ForeignId => {
                json!(identifier(member))
            }
            Scalar::Keyword | Scalar::String | Scalar::Any => json!("example"),
            Scalar::Uri => json!(SOURCE),
            Scalar::Date => json!(date),
            Scalar::Timestamp => json!(format!("{date}T14:00:00Z")),
            Scalar::Ratio | Scalar::Number => json!(0.75),
            Scalar::Count | Scalar::Integer => json!(2),
            Scalar::Uuid | Scalar::Money | Scalar::Boolean => return sample(shape),
        },
    })
}

/// Members with the same values take them in turn, so that `previous` and `current` differ. A selector keeps its
/// first value, and the members that it selects for keep to that case.
fn chosen<'a>(choice: &'a Choice, member: &Member, owner: &Object) -> &'a str {
    let is_selector = owner.members.iter().any(|other| other.by.as_ref() == Some(&member.name));
    let earlier = owner.members.iter().take_while(|other| !is_selector && other.name != member.name);
    let is_alike = |other: &&Member| matches!(&other.value_type, ValueType::Choice(it) if it.texts() == choice.texts());
    let values = choice.cases.first().map_or_else(|| choice.texts(), |(_, allowed)| allowed.texts());
    values[earlier.filter(is_alike).count() % values.len()]
}

fn identifier(member: &Member) -> String {
    format!("{}_1", member.name.trim_end_matches("_id").trim_end_matches("_ref"))
}
