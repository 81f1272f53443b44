//! Works out where an API puts the code and the other standard members in its error bodies.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::specimen::{Specimen, Stated, is_placeholder};
use crate::import::headings::plain;
use crate::import::record::{BLANK_TYPE, BodyLayout, is_absolute_uri, is_error_status};

/// What APIs call each member, best first, in plain form.
const CODE: [&str; 13] = [
    "errorcode",
    "code",
    "errcode",
    "errorid",
    "errorkey",
    "errornumber",
    "errno",
    "errortype",
    "type",
    "error",
    "reason",
    "name",
    "status",
];
/// These say that a request failed, and not why.
const OUTCOMES: [&str; 7] = ["error", "fail", "failed", "failure", "ko", "ok", "success"];
const STATUS: [&str; 6] = ["status", "statuscode", "httpstatus", "httpstatuscode", "httpcode", "code"];
const DETAIL: [&str; 8] =
    ["detail", "message", "errormessage", "errordescription", "description", "msg", "errormsg", "error"];

/// The JSON Pointer of each member that the API sends.
#[derive(Default)]
pub(super) struct Pointers {
    pub code: Option<String>,
    pub type_uri: Option<String>,
    pub title: Option<String>,
    pub status: Option<String>,
    pub detail: Option<String>,
}

impl Pointers {
    /// `None` if no specimen states a code.
    pub fn find(specimens: &[&Specimen<'_>]) -> Option<Self> {
        let identifier = best_identifier(specimens)?;
        let bodies: Vec<_> = specimens.iter().filter(|it| codes_at(it, &identifier).next().is_some()).collect();
        let values = |pointer: &str| {
            let stated = bodies.iter().filter_map(|body| body.members.get(pointer)).flatten();
            stated.map(|stated| stated.value).filter(|value| !is_placeholder(value)).collect::<Vec<_>>()
        };
        // `audit` demands every member that `body` names, so one that an example leaves out is not named.
        let mut always_sent: Vec<_> = bodies[0].members.keys().collect();
        always_sent.retain(|pointer| bodies.iter().all(|body| body.members.contains_key(*pointer)));
        let named = |names: &[&str], fits: &dyn Fn(&str) -> bool| {
            let near = |parent| always_sent.iter().filter(move |pointer| split(pointer).0 == parent);
            let find = |parent| {
                let called = |name| near(parent).find(|it| plain(split(it).1) == name && fits(it));
                names.iter().copied().find_map(called)
            };
            find(split(&identifier).0).or_else(|| find("")).map(|pointer| (*pointer).clone())
        };
        let is_other = |pointer: &str| pointer != identifier;
        let holds_uris = |pointer: &str| {
            // With no value to go by, `type` may as well be a category as a URI.
            !values(pointer).is_empty() && values(pointer).iter().filter_map(|it| it.scalar()).all(is_absolute_uri)
        };
        let holds_statuses = |pointer: &str| {
            let is_status = |text: &str| text.parse().is_ok_and(|number| is_error_status(&number));
            let is_named_so = plain(split(pointer).1) != "code" || !values(pointer).is_empty();
            is_named_so && values(pointer).iter().all(|it| it.is_number() && it.scalar().is_some_and(is_status))
        };
        let is_scalar = |pointer: &str| {
            let inside = format!("{pointer}/");
            !bodies.iter().any(|body| body.members.keys().any(|other| other.starts_with(&inside)))
        };
        let type_uri = named(&["type"], &holds_uris);
        Some(Self {
            code: Some(identifier.clone()).filter(|identifier| Some(identifier) != type_uri.as_ref()),
            type_uri,
            title: named(&["title"], &is_scalar),
            status: named(&STATUS, &|pointer| is_other(pointer) && is_scalar(pointer) && holds_statuses(pointer)),
            detail: named(&DETAIL, &|pointer| is_other(pointer) && is_scalar(pointer)),
        })
    }

    /// The member that tells one error from another.
    pub fn identifier(&self) -> &str {
        self.code.as_deref().or(self.type_uri.as_deref()).unwrap_or_default()
    }

    /// Whether nothing but an error's code would have that member's name and values. Any resource may have a `status`.
    pub fn is_unmistakable(&self) -> bool {
        self.code.as_deref().is_none_or(|code| is_called_code(code) || plain(code).contains("err") || code == "/reason")
    }

    pub fn into_layout(self, media_type: String) -> BodyLayout {
        let members = [
            ("type", self.type_uri),
            ("title", self.title),
            ("status", self.status),
            ("detail", self.detail),
            ("code", self.code),
        ];
        BodyLayout { media_type, pointers: members.into_iter().filter_map(|(name, at)| Some((name, at?))).collect() }
    }
}

/// The codes that `specimen` states at `pointer`.
pub(super) fn codes_at<'a>(specimen: &Specimen<'a>, pointer: &str) -> impl Iterator<Item = Stated<'a>> {
    let stated = specimen.members.get(pointer).into_iter().flatten().copied();
    // RFC 9457's own schema gives `about:blank` as the default.
    let is_default = |stated: &Stated<'_>| stated.is_illustration && stated.value.scalar() == Some(BLANK_TYPE);
    stated.filter(move |stated| !is_placeholder(stated.value) && !is_default(stated))
}

pub(super) fn best_identifier(specimens: &[&Specimen<'_>]) -> Option<String> {
    let mut candidates = BTreeMap::<(usize, &str), BTreeSet<&str>>::new();
    for specimen in specimens {
        for pointer in specimen.members.keys() {
            let Some(rank) = CODE.iter().position(|name| *name == plain(split(pointer).1)) else { continue };
            let codes = codes_at(specimen, pointer).filter_map(|stated| stated.value.scalar());
            candidates.entry((rank, pointer)).or_default().extend(codes);
        }
    }
    candidates.retain(|(_, pointer), codes| {
        !codes.is_empty() && (is_called_code(pointer) || look_like_codes(pointer, codes))
    });
    let is_status = |code: &&str| code.parse().is_ok_and(|number| is_error_status(&number));
    candidates.retain(|(_, pointer), codes| plain(split(pointer).1) != "status" || !codes.iter().any(is_status));
    let order = |((rank, pointer), codes): &(&(usize, &str), &BTreeSet<&str>)| {
        let only_repeats_status = codes.iter().all(is_status);
        // A list often holds a code for each invalid field, beside the code of the error as a whole.
        let is_in_list = pointer.contains("/0/");
        // Some APIs mark every error with `"type": "error"`.
        let is_constant = codes.len() == 1 && !is_called_code(pointer);
        (only_repeats_status, is_in_list, is_constant, *rank, Reverse(codes.len()), pointer.len())
    };
    candidates.iter().min_by_key(order).map(|((_, pointer), _)| (*pointer).to_owned())
}

/// A `reason` or an `error` may be a sentence. An `error` with a stray one among many codes still holds the code.
fn look_like_codes(pointer: &str, values: &BTreeSet<&str>) -> bool {
    let sentences = values.iter().filter(|value| value.contains(' ')).count();
    let are_strays = plain(split(pointer).1).starts_with("err") && sentences * 5 < values.len();
    (sentences == 0 || are_strays) && !values.iter().all(|value| OUTCOMES.contains(&plain(value).as_str()))
}

fn is_called_code(pointer: &str) -> bool {
    plain(split(pointer).1).ends_with("code")
}

/// The pointer of the parent, and the member's own name.
fn split(pointer: &str) -> (&str, &str) {
    pointer.rsplit_once('/').unwrap_or(("", pointer))
}
