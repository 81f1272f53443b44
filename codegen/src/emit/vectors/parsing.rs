//! Bodies that no builder writes, with what every language reads from each and whether `audit` passes it.
//!
//! A body is given as text, since a runner that parsed the file first might lose the difference between 42.0 and 42.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::{Value, json};

use super::probes::{Probe, Reading, probes};
use super::{INSTANCE, case, documented};
use crate::emit::example::Example;
use crate::emit::json::Json;
use crate::model::{Body, Catalogue, ErrorEntry, Member, ValueType};

#[derive(Clone, Serialize)]
struct Expect<'a> {
    /// The registered code that is recognised, or null.
    code: Value,
    /// The declared members, unless a required one cannot be read.
    members: Option<Json<'a>>,
    /// The standard members other than the code.
    standard: Json<'a>,
    conforms: bool,
}

/// A sound response, which each case changes in one place.
struct Specimen<'a> {
    example: Example<'a>,
    layout: &'a Body,
    body: Json<'a>,
    expect: Expect<'a>,
}

/// Each kind of member is tried in the first code that has one, so the cases do not grow with the catalogue.
pub(super) fn cases(catalogue: &Catalogue) -> Vec<String> {
    let layout = &catalogue.settings.body;
    let mut cases = Vec::new();
    let mut tried = HashSet::new();
    for (index, entry) in catalogue.all_errors().enumerate() {
        if index == 0 {
            cases.extend(Specimen::new(entry, layout).standard_cases());
        }
        let mut copy = None;
        for alias in &entry.aliases {
            let earlier = copy.get_or_insert_with(|| entry.clone());
            earlier.code.clone_from(&alias.code);
            earlier.is_number = alias.is_number;
            earlier.type_url.clone_from(&alias.type_url);
            let specimen = Specimen::new(earlier, layout);
            let expect = Expect { code: entry.code_json(), ..specimen.expect.clone() };
            cases.push(specimen.case(&format!("alias-{}", alias.page), specimen.body.compact(), expect));
        }
        for path in member_paths(&entry.members) {
            let member = path[path.len() - 1];
            let is_choice = matches!(member.value_type, ValueType::Choice(_));
            if tried.insert((member.value_type.name(), is_choice, member.required, path.len() > 1)) {
                cases.extend(Specimen::new(entry, layout).member_cases(&path));
            }
        }
    }
    cases
}

/// Each member at any depth, after those that hold it.
fn member_paths(members: &[Member]) -> Vec<Vec<&Member>> {
    let mut paths = Vec::new();
    for member in members {
        paths.push(vec![member]);
        let inner = member_paths(member.value_type.item().members());
        paths.extend(inner.into_iter().map(|path| [vec![member], path].concat()));
    }
    paths
}

impl<'a> Specimen<'a> {
    fn new(entry: &'a ErrorEntry, layout: &'a Body) -> Self {
        let example = Example { instance: Some(INSTANCE), ..documented(entry) };
        let is_sent = |name: &str| layout.pointers().any(|(member, _)| member == name);
        let read = example.standard_members().filter_map(|(name, value)| match name {
            "code" => None,
            "type" if !is_sent(name) => Some((name, Json::text("about:blank"))),
            _ => is_sent(name).then_some((name, value)),
        });
        let expect = Expect {
            code: entry.code_json(),
            members: Some(Json::Object(example.ordered_members().collect())),
            standard: Json::Object(read.collect()),
            conforms: true,
        };
        Self { example, layout, body: example.body(layout), expect }
    }

    fn case(&self, name: &str, body: String, expect: Expect<'_>) -> String {
        case(
            format!("{}-{name}", self.example.entry.page),
            json!({"body": body, "status": self.example.status}),
            expect,
        )
    }

    /// The body, with `written` in place of the name and the value of the member at `path`.
    fn rewritten(&self, path: &[&str], written: &str) -> String {
        let mut body = self.body.clone();
        // No registry can hold this character.
        *body.member_mut(path) = ("\0", Json::text("\0"));
        body.compact().replace(r#""\u0000":"\u0000""#, written)
    }

    fn member_cases(&self, members: &[&'a Member]) -> Vec<String> {
        let outermost = members[0];
        let member = members[members.len() - 1];
        let names = Vec::from_iter(members.iter().map(|member| member.name.as_str()));
        let parent = self.layout.members_parent().iter().map(String::as_str);
        let path = Vec::from_iter(parent.chain(names.iter().copied()));

        let to_case = |Probe { name, written, reading, conforms }| {
            let mut read = Json::Object(self.example.ordered_members().collect());
            let mut is_whole = true;
            match reading {
                Reading::Value(value) => read.member_mut(&names).1 = Json::Scalar(value),
                Reading::Absent if !member.required => read.remove(&names),
                Reading::Absent | Reading::Mistyped => {
                    read.remove(&names[..1]);
                    is_whole = !outermost.required;
                }
            }
            let expect = Expect { members: is_whole.then_some(read), conforms, ..self.expect.clone() };
            self.case(&format!("{}-{name}", names.join(".")), self.rewritten(&path, &written), expect)
        };
        probes(member, members.len() > 1).into_iter().map(to_case).collect()
    }

    fn standard_cases(&self) -> Vec<String> {
        let mut cases = Vec::new();
        for (member, pointer) in self.layout.pointers() {
            let path = Vec::from_iter(pointer.segments.iter().map(String::as_str));
            let (name, value) = self.body.clone().member_mut(&path).clone();
            let mut add = |case: &str, name: &str, value: &str, expect: Expect<'_>| {
                let body = self.rewritten(&path, &format!("{}:{value}", json!(name)));
                cases.push(self.case(&format!("standard-{member}-{case}"), body, expect));
            };
            let ignored = self.without(member, pointer == self.layout.identifier());
            add("null", name, "null", ignored.clone());
            add("mistyped", name, "true", ignored.clone());
            if name != name.to_ascii_uppercase() {
                let conforms = matches!(member, "instance" | "trace_id");
                add("name-in-capitals", &name.to_ascii_uppercase(), &value.compact(), Expect { conforms, ..ignored });
            }
            if matches!(value, Json::Scalar(Value::Number(_))) {
                add("whole-float", name, &format!("{}.0", value.compact()), self.expect.clone());
            }
        }
        cases
    }

    /// What is read when the standard `member` is ignored.
    fn without(&self, member: &str, is_identifier: bool) -> Expect<'a> {
        let mut expect = Expect { conforms: false, ..self.expect.clone() };
        match member {
            "code" => {}
            "type" => expect.standard.member_mut(&[member]).1 = Json::text("about:blank"),
            _ => expect.standard.remove(&[member]),
        }
        if is_identifier { Expect { code: Value::Null, members: None, ..expect } } else { expect }
    }
}
