//! What a release records of the event types, and which changes to them it can take.
//!
//! Events are stored and replayed, so what was valid must stay valid. Their data is closed, so even an addition breaks
//! a consumer that has not been upgraded.

use super::change::Edit;
use super::rules::Verdict;
use super::snapshot::{Kind, Snapshot};
use crate::diagnostic::{Origin, Place};
use crate::model::Events;

pub(super) fn record(snapshot: &mut Snapshot, events: &Events) {
    let mut record = |kind, name: &str, place: &Place, facts: Vec<(&str, String)>| {
        let origin = Origin { entry: place.clone(), values: Box::default() };
        snapshot.record(kind, name, &origin, facts.into_iter().filter(|(_, value)| !value.is_empty()));
    };
    for form in events.pages().flat_map(|page| page.forms) {
        let facts = vec![("description", form.description.to_owned()), ("at_least_one", set(form.at_least_one))];
        record(Kind::Event, &form.name, form.place, facts);
        for row in &form.rows {
            let facts = vec![
                ("description", row.description.to_owned()),
                ("type", row.kind.clone()),
                ("required", row.is_required.to_string()),
                ("values", set(if row.cases.is_empty() { row.choices } else { &row.cases })),
                ("at_least_one", set(row.at_least_one)),
                ("subject", row.subject.unwrap_or_default().to_owned()),
                ("rule", row.rule.unwrap_or_default().to_owned()),
            ];
            let path = row.path.replace("[]", "").replace('.', "/");
            record(Kind::EventMember, &format!("{}/{path}", form.name), row.place, facts);
        }
    }
}

/// Names as one fact, in which their order in the registry does not show.
fn set(names: &[String]) -> String {
    let mut names = names.to_vec();
    names.sort();
    names.join(" ")
}

pub(super) fn verdict(kind: Kind, edit: Edit<'_>) -> Verdict<'static> {
    let refused = |help: &str| Verdict::Refused(help.to_owned());
    match (kind, edit) {
        (Kind::Event, Edit::Added(_)) | (_, Edit::Fact { fact: "description", .. }) => Verdict::Compatible,
        (Kind::Event, Edit::Removed) => {
            refused("put it back, since stored events are replayed; producers drop it from their manifests instead")
        }
        (_, Edit::Removed) => refused("put it back, since stored events hold it"),
        (_, Edit::Added(member)) if member.fact("required") == Some("true") => {
            refused("make it optional by ending its name in `?`, since stored events lack it")
        }
        (_, Edit::Added(_) | Edit::Fact { fact: "rule" | "subject", .. }) => Verdict::Breaking,
        (_, Edit::Fact { fact: "values", from: Some(from), to: Some(to) }) => {
            if from.split(' ').all(|old| to.split(' ').any(|new| new == old)) {
                Verdict::Breaking
            } else {
                refused("keep every released value, since stored events hold them")
            }
        }
        (_, Edit::Fact { .. }) => refused("put it back; add an optional member with a new name, or a new event type"),
    }
}
