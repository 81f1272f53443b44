//! Which changes a release can take.

use std::collections::HashSet;

use super::change::{Change, Edit};
use super::snapshot::EntryKind;
use crate::model::Waiver;

pub(super) enum Verdict<'a> {
    Compatible,
    /// Allowed, though some users will have to change their code or data.
    Breaking,
    /// Refused but for a waiver with this reason.
    Waived(&'a str),
    /// With the right move to make instead.
    Refused(String),
}

pub(super) fn verdict<'a>(change: &Change<'_>, waivers: &'a [Waiver]) -> Verdict<'a> {
    use Edit::{Added, Fact, Removed};

    let refused = |help: &str| Verdict::Refused(help.to_owned());
    let unless_waived = |what: &str, help: &str| waivable(change, waivers, what, help);
    match (change.kind, change.edit) {
        (EntryKind::Setting, _) if change.name == "body" => {
            refused("put `body` back as it was released, since clients look for each member there")
        }
        (EntryKind::Setting, _) => {
            refused("put it back, since `type` URLs and packages are named after it; start a new catalogue instead")
        }

        // An alias does not excuse it: a client that branches on the old code would never see that again.
        (EntryKind::Code, Removed) => refused("put it back, and retire it with `retired` and the version that does so"),
        (EntryKind::Code, Fact { fact: "code", .. }) => {
            refused("write the code as it was: quotes make it text, and clients compare it by type")
        }
        // These say what was always sent.
        (EntryKind::Code, Fact { fact: "status" | "title", from: None, .. }) => Verdict::Compatible,
        (EntryKind::Code, Fact { fact: "status", from, to }) if keeps_all(from, to) => Verdict::Breaking,
        (EntryKind::Code, Fact { fact: "status", .. }) => {
            refused("put the status back; for another status, retire it and add a new code")
        }
        (EntryKind::Code, Fact { fact: "type", .. }) => {
            refused("put `type` back as it was released; for another, retire the code and add a new one")
        }
        (EntryKind::Code, Fact { fact: "aliases", from, to }) if !keeps_all(from, to) => {
            refused("keep every released alias on this code, since callers still hold them")
        }
        (EntryKind::Code, Fact { fact: "headers", from, to }) if !keeps_all(from, to) => Verdict::Breaking,
        // Programs name the one, and callers get another code with the other.
        (EntryKind::Code, Fact { fact: "name" | "replaces", .. }) => Verdict::Breaking,
        (EntryKind::Code, Added(code)) if code.fact("replaces").is_some() => Verdict::Breaking,
        (EntryKind::Code, Fact { fact: "retired", to: None, .. }) => refused("leave it retired and add a new code"),
        (EntryKind::Code, Fact { fact: "title", .. }) => {
            unless_waived("title", "for a new meaning, retire it and add a new code; for a wording fix")
        }

        (EntryKind::Member, Removed | Fact { fact: "type", .. } | Fact { fact: "required", to: Some("false"), .. }) => {
            refused(
                "put it back, since clients read it; add a member with a new name, or retire the code and add a \
                 new one",
            )
        }
        (EntryKind::Member, Fact { fact: "values", from, to }) if !keeps_all(from, to) => {
            refused("keep every released value, since clients name them; mark one `deprecated` instead")
        }
        // A client may match on every value that it knows.
        (EntryKind::Member, Fact { fact: "required" | "values", .. }) => Verdict::Breaking,
        (EntryKind::Member, Added(member)) if member.fact("required") == Some("true") => Verdict::Breaking,

        // Its own catalogue keeps it permanent, and a refusal here would leave this one no move.
        (EntryKind::IncludedCode, Removed | Fact { .. }) => Verdict::Breaking,

        (EntryKind::Currency, Added(_) | Removed | Fact { fact: "minor_units", .. })
            if change.next.version <= change.released.version =>
        {
            refused(&format!("set `version` above {} in the settings (heph-spec 3.3)", change.released.version))
        }
        (EntryKind::Currency, Removed | Fact { fact: "minor_units", .. }) => Verdict::Breaking,

        (EntryKind::Attribute, Removed) => {
            unless_waived("removal", "put it back, since dashboards query it; if none does")
        }
        (EntryKind::Attribute, Fact { fact: "type", .. }) => {
            unless_waived("type", "put the type back and add an attribute with a new name; if nothing reads it yet")
        }
        (EntryKind::Attribute, Fact { fact: "values", from, to }) if !keeps_all(from, to) => {
            unless_waived("type", "keep every released value, and mark one `deprecated` instead; if nothing reads it")
        }
        (EntryKind::Attribute, Fact { fact: "pii", to: Some("false"), .. }) => {
            unless_waived("pii", "put `pii: true` back, or its values reach the logs; if they never are personal data")
        }
        // It stops compiling as a metric label.
        (EntryKind::Attribute, Fact { fact: "pii", .. }) => Verdict::Breaking,

        (EntryKind::Event | EntryKind::EventMember, edit) => super::events::verdict(change.kind, edit),

        _ => Verdict::Compatible,
    }
}

/// Whether a fact that is a set still has every item that it had.
pub(super) fn keeps_all(from: Option<&str>, to: Option<&str>) -> bool {
    let kept = HashSet::<_>::from_iter(to.into_iter().flat_map(|items| items.split(' ')));
    from.into_iter().flat_map(|items| items.split(' ')).all(|item| kept.contains(item))
}

/// A waiver names the release that it departs from, so one left in the settings excuses nothing after the next.
fn waivable<'a>(change: &Change<'_>, waivers: &'a [Waiver], what: &str, help: &str) -> Verdict<'a> {
    let name = change.name;
    let released = change.released.version;
    let applies = |waiver: &&Waiver| {
        let is_current = waiver.release == released || (released..change.next.version).contains(&waiver.release);
        waiver.name == name && waiver.change == what && is_current
    };
    match waivers.iter().find(applies) {
        Some(waiver) => Verdict::Waived(&waiver.reason),
        None => Verdict::Refused(format!(
            "{help}, add this to `waivers` in the settings:\n\
             - {{ name: {name}, change: {what}, release: {released}, reason: \"...\" }}"
        )),
    }
}
