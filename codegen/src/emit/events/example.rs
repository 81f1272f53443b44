//! Example values, for docs and tests.

use serde::ser::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::model::events::Form;
use crate::model::{Member, Object, Scalar, ValueType};

/// JSON that keeps its members in registry order, whichever features serde_json was built with.
#[derive(Clone)]
pub(crate) enum Example {
    Scalar(Value),
    List(Vec<Example>),
    Object(Vec<(String, Example)>),
}

impl Serialize for Example {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Scalar(value) => value.serialize(serializer),
            Self::List(items) => serializer.collect_seq(items),
            Self::Object(members) => serializer.collect_map(members.iter().map(|(name, value)| (name, value))),
        }
    }
}

impl Example {
    pub fn compact(&self) -> String {
        serde_json::to_string(self).expect("names are strings")
    }
}

const SOURCE: &str = "urn:hos:example";

/// A whole event whose data has every member.
pub(crate) fn event(form: Form<'_>) -> Example {
    let subject = |member: &Member| Some(format!("{}:{}", member.subject?, identifier(member)));
    let subjects = Vec::from_iter(form.data.members.iter().filter_map(subject)).join(" ");
    let mut attributes = vec![
        ("specversion", "1.0"),
        ("id", "event_1"),
        ("source", SOURCE),
        ("type", &form.event.name),
        ("time", "2027-03-01T09:30:00Z"),
        ("datacontenttype", "application/json"),
        ("hosschemaversion", "0.1"),
        ("hosrecordedat", "2027-03-01T09:30:02Z"),
        ("hostenant", "tenant_1"),
        ("hosproperty", "property_1"),
        ("hospropertytimezone", "Europe/Lisbon"),
        ("hosbusinessdate", "2027-03-01"),
        ("hossubjects", if subjects.is_empty() { "property:property_1" } else { &subjects }),
    ];
    if form.is_snapshot {
        attributes.extend([("hosdatamode", "snapshot"), ("hossensitivity", "internal")]);
    }
    let attributes = attributes.into_iter().map(|(name, text)| (name.to_owned(), Example::Scalar(text.into())));
    Example::Object(attributes.chain([("data".to_owned(), full(form.data))]).collect())
}

/// An object with every member.
pub(crate) fn full(object: &Object) -> Example {
    with_members(object, |_| true)
}

/// An object with few members: the required ones, and the first of each group of which it needs one.
pub(crate) fn least(object: &Object) -> Example {
    let listings = object.members.iter().filter_map(|member| match &member.value_type {
        ValueType::Listing(choice) => choice.values.first().map(|first| &first.value),
        _ => None,
    });
    let needed = Vec::from_iter(listings.chain(object.at_least_one.first()));
    with_members(object, |name| {
        needed.iter().any(|it| *it == name) || object.member(name).is_some_and(|it| it.required)
    })
}

fn with_members(object: &Object, has: impl Fn(&str) -> bool) -> Example {
    let entry = |member: &Member| match &member.value_type {
        ValueType::Listing(choice) => {
            let names = choice.texts().into_iter().filter(|name| has(name));
            (member.name.clone(), Example::List(names.map(|name| Example::Scalar(json!(name))).collect()))
        }
        shape => (member.name.clone(), value(shape, member, object)),
    };
    Example::Object(object.members.iter().filter(|member| has(&member.name)).map(entry).collect())
}

/// A choice gives its first value, so a selector and the first case that it selects always fit.
fn value(shape: &ValueType, member: &Member, owner: &Object) -> Example {
    let earlier = std::iter::successors(Some(member), |member| owner.member(member.after.as_ref()?));
    let date = format!("2027-03-{:02}", (1 + earlier.count()).min(31));
    Example::Scalar(match shape {
        ValueType::Object(object) => return full(object),
        ValueType::List(item) => return Example::List(vec![value(item, member, owner)]),
        ValueType::Choice(choice) | ValueType::Listing(choice) => json!(choice.texts()[0]),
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
            Scalar::Uuid => json!("f81d4fae-7dec-11d0-a765-00a0c91e6bf6"),
            Scalar::Money => json!({"amount": "1999", "currency": "USD"}),
            Scalar::Boolean => json!(true),
        },
    })
}

fn identifier(member: &Member) -> String {
    format!("{}_1", member.name.trim_end_matches("_id").trim_end_matches("_ref"))
}
