//! Each event type as a flat list of members, which is how pages show it.

use serde::Serialize;

use super::example;
use crate::diagnostic::listed;
use crate::emit::pretty_json;
use crate::model::events::{Events, Form};
use crate::model::{Member, Object, ValueType};

/// One event type, for a page.
#[derive(Serialize)]
pub(crate) struct Page<'a> {
    pub name: &'a str,
    pub description: &'a str,
    pub forms: Vec<Outline<'a>>,
}

/// The data of an event type in one mode.
#[derive(Serialize)]
pub(crate) struct Outline<'a> {
    /// The type, with `.snapshot` for a snapshot. It names the schema's and the example's files.
    pub name: String,
    pub is_snapshot: bool,
    pub rust_name: &'a str,
    pub description: &'a str,
    pub rows: Vec<OutlineRow<'a>>,
    /// The rules between members, as sentences of Markdown.
    pub rules: Vec<String>,
    pub example: String,
    pub at_least_one: &'a [String],
}

/// A member, at any depth.
#[derive(Serialize)]
pub(crate) struct OutlineRow<'a> {
    /// Such as `signals[].kind`.
    pub path: String,
    pub is_required: bool,
    /// `yes`, `no`, or `with its parent` for a required member of an object that may be absent or null.
    pub requirement: &'static str,
    /// Such as `timestamp`, `list of object` or `id or null`.
    pub kind: String,
    /// What a `choice` allows.
    pub choices: Vec<&'a str>,
    /// Where another member selects among the choices, each as `selector=case:choice`.
    pub cases: Vec<String>,
    /// The members of which an `object` needs one.
    pub at_least_one: &'a [String],
    pub description: &'a str,
    pub rule: Option<&'a str>,
    pub subject: Option<&'static str>,
}

impl Events {
    pub(crate) fn pages(&self) -> impl Iterator<Item = Page<'_>> {
        self.types.iter().map(|event| Page {
            name: &event.name,
            description: &event.delta.description,
            forms: event.forms().map(Outline::of).collect(),
        })
    }
}

impl<'a> Outline<'a> {
    pub(crate) fn of(form: Form<'a>) -> Self {
        let mut outline = Self {
            name: form.name(),
            is_snapshot: form.is_snapshot,
            rust_name: &form.data.name,
            description: &form.data.description,
            rows: Vec::new(),
            rules: Vec::new(),
            example: pretty_json(&example::event(form)),
            at_least_one: &form.data.at_least_one,
        };
        outline.add(form.data, "", true);
        outline
    }

    fn add(&mut self, object: &'a Object, prefix: &str, is_always_there: bool) {
        if !object.at_least_one.is_empty() {
            let paths = Vec::from_iter(object.at_least_one.iter().map(|name| format!("{prefix}{name}")));
            self.rules.push(format!("At least one of {} is needed.", listed(paths.iter().map(String::as_str))));
        }
        for member in &object.members {
            let path = format!("{prefix}{}", member.name);
            self.rules.extend(rule(member, &path));

            let mut shape = &member.value_type;
            let mut lists = 0;
            while let ValueType::List(item) = shape {
                (shape, lists) = (item, lists + 1);
            }
            let (kind, choices) = match shape {
                ValueType::Scalar(primitive) => (primitive.name(), Vec::new()),
                ValueType::Choice(choice) => ("choice", choice.texts()),
                ValueType::Listing(choice) => ("set of names", choice.texts()),
                ValueType::Object(_) | ValueType::List(_) => ("object", Vec::new()),
            };
            self.rows.push(OutlineRow {
                path: path.clone(),
                is_required: member.required,
                requirement: member.requirement(is_always_there),
                kind: format!("{}{kind}{}", "list of ".repeat(lists), if member.nullable { " or null" } else { "" }),
                choices,
                cases: cases(member),
                at_least_one: if let ValueType::Object(nested) = shape { &nested.at_least_one } else { &[] },
                description: &member.description,
                rule: member.rule.as_deref(),
                subject: member.subject,
            });
            if let ValueType::Object(nested) = shape {
                let is_always_there = is_always_there && !member.may_lack_value();
                self.add(nested, &format!("{path}{}.", "[]".repeat(lists)), is_always_there);
            }
        }
    }
}

fn cases(member: &Member) -> Vec<String> {
    let (ValueType::Choice(choice), Some(selector)) = (&member.value_type, &member.by) else { return Vec::new() };
    let cases =
        choice.cases.iter().flat_map(|(case, allowed)| allowed.texts().into_iter().map(move |value| (case, value)));
    cases.map(|(case, value)| format!("{selector}={case}:{value}")).collect()
}

fn rule(member: &Member, path: &str) -> Option<String> {
    match (&member.value_type, &member.by, &member.after) {
        (ValueType::Listing(_), ..) => {
            Some(format!("Each member that `{path}` can name is present exactly if it is named."))
        }
        (ValueType::Choice(choice), Some(selector), _) => {
            let cases = choice.cases.iter().map(|(case, allowed)| format!("{} for `{case}`", listed(allowed.texts())));
            Some(format!("`{path}` depends on `{selector}`: {}.", Vec::from_iter(cases).join("; ")))
        }
        (_, _, Some(start)) => Some(format!("`{path}` before `{start}` is valid, and draws a warning.")),
        _ => None,
    }
}
