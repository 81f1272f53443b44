//! Joins problems to the responses of an operation.
//!
//! A handler, its extractors and each layer around it add theirs at different times. So the response itself is the
//! record: its schema is a list of alternatives, one for each code, and is read back to be added to.

use std::collections::BTreeMap;
use std::mem;

use serde_json::{Value, json};
use utoipa::openapi::example::ExampleBuilder;
use utoipa::openapi::header::HeaderBuilder;
use utoipa::openapi::{Content, RefOr, Response};

use super::{ProblemList, problem_schema, to_utoipa};
use crate::Entry;
use crate::problem::{CodeMap, MEDIA_TYPE, RESERVED_MEMBERS};

type ByStatus = BTreeMap<String, RefOr<Response>>;

pub(super) fn add(problems: &ProblemList, by_status: &mut ByStatus) {
    for problem in &problems.known {
        let Some(response) = response_at(by_status, &problem.entry.status().to_string()) else { continue };
        edit(response, |alternatives| alternatives.add(problem.entry, &problem.members));
        for &(name, value) in &problem.headers {
            add_header(response, name, value);
        }
    }
    if problems.is_open
        && let Some(response) = response_at(by_status, "default")
    {
        edit(response, |alternatives| alternatives.open());
    }
    // A listed status hides `default`, though a problem of any code can have that status too.
    if by_status.get_mut("default").and_then(with_problems).is_some() {
        by_status
            .values_mut()
            .filter_map(with_problems)
            .for_each(|response| edit(response, |alternatives| alternatives.open()));
    }
}

/// Lists each code that `codes` replaces under its replacement.
pub fn replace_codes(by_status: &mut ByStatus, codes: &CodeMap) {
    for response in by_status.values_mut().filter_map(with_problems) {
        let mut replaced = Vec::new();
        edit(response, |alternatives| {
            // As in the map itself, the last replacement of a code counts, and is not replaced in its turn.
            let pairs = codes.replacements.iter().rev();
            replaced.extend(pairs.filter_map(|&(code, own)| Some((own, alternatives.remove(code)?))));
            replaced.iter().for_each(|(own, members)| alternatives.add(own, members));
        });
        replaced.iter().flat_map(|(own, _)| own.headers()).for_each(|name| add_header(response, name, None));
    }
}

/// `None` if the user has put a reference there.
fn response_at<'r>(by_status: &'r mut ByStatus, status: &str) -> Option<&'r mut Response> {
    match by_status.entry(status.to_owned()).or_insert_with(|| Response::new("").into()) {
        RefOr::T(response) => Some(response),
        RefOr::Ref(_) => None,
    }
}

fn with_problems(response: &mut RefOr<Response>) -> Option<&mut Response> {
    match response {
        RefOr::T(response) if response.content.contains_key(MEDIA_TYPE) => Some(response),
        _ => None,
    }
}

fn add_header(response: &mut Response, name: &str, value: Option<&str>) {
    let mut header = HeaderBuilder::new().schema(Some(to_utoipa(json!({"type": "string"})))).build();
    header.example = value.map(Value::from);
    if !response.headers.keys().any(|known| known.eq_ignore_ascii_case(name)) {
        response.headers.insert(name.to_owned(), header.into());
    }
}

fn edit(response: &mut Response, change: impl FnOnce(&mut Alternatives<'_>)) {
    let content = response.content.entry(MEDIA_TYPE.to_owned()).or_insert_with(|| RefOr::T(Content::default()));
    let RefOr::T(content) = content else { return };
    let mut alternatives = Alternatives::read(content);
    let is_described_by_user = !response.description.is_empty() && response.description != alternatives.summary();
    change(&mut alternatives);
    if !is_described_by_user {
        response.description = alternatives.summary();
    }
    alternatives.write();
}

/// The schemas that a problem with one status may have.
struct Alternatives<'c> {
    content: &'c mut Content,
    schemas: Vec<Value>,
}

impl<'c> Alternatives<'c> {
    fn read(content: &'c mut Content) -> Self {
        let mut schema = json!(content.schema);
        let keyword = if schema.get("oneOf").is_some() { "oneOf" } else { "anyOf" };
        let schemas = match schema.get_mut(keyword).and_then(Value::as_array_mut) {
            Some(schemas) => mem::take(schemas),
            None => Vec::from_iter(content.schema.is_some().then_some(schema)),
        };
        Self { content, schemas }
    }

    /// `oneOf` only if each has a code of its own, so that no body can match two.
    fn write(self) {
        let are_distinct = self.schemas.iter().all(|schema| schema["properties"]["code"]["enum"].is_array());
        let keyword = if are_distinct { "oneOf" } else { "anyOf" };
        self.content.schema = Some(to_utoipa(json!({keyword: self.schemas})));
    }

    fn summary(&self) -> String {
        let line = |schema: &Value| Some(format!("{}: {}", schema["title"].as_str()?, schema["description"].as_str()?));
        Vec::from_iter(self.schemas.iter().filter_map(line)).join("\n\n")
    }

    fn position(&self, code: &str) -> Option<usize> {
        self.schemas.iter().position(|schema| schema["title"] == code)
    }

    fn add(&mut self, entry: &'static Entry, members: &[(String, Value)]) {
        let index = self.position(entry.code()).unwrap_or(self.schemas.len());
        if index == self.schemas.len() {
            self.schemas.push(problem_schema::schema(entry));
            let example = ExampleBuilder::new().summary(entry.title()).value(Some(problem_schema::example(entry)));
            self.content.examples.insert(entry.code().to_owned(), example.build().into());
        }
        for (name, schema) in members.iter().filter(|(name, _)| entry.member(name).is_none()) {
            match &mut self.schemas[index]["properties"][name] {
                new @ Value::Null => *new = schema.clone(),
                same if same == schema => {}
                other => *other = json!({"anyOf": [other.take(), schema]}),
            }
        }
    }

    /// Gives the extension members that the code had.
    fn remove(&mut self, code: &str) -> Option<Vec<(String, Value)>> {
        let mut schema = self.schemas.remove(self.position(code)?);
        self.content.examples.remove(code);
        let members = mem::take(schema["properties"].as_object_mut()?).into_iter();
        Some(members.filter(|(name, _)| !RESERVED_MEMBERS.contains(&name.as_str())).collect())
    }

    /// Admits any code, as the last alternative.
    fn open(&mut self) {
        let any = problem_schema::any_schema();
        self.schemas.retain(|schema| *schema != any);
        self.schemas.push(any);
    }
}
