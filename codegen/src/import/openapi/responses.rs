//! Finds the error responses of an OpenAPI document.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use heck::ToSnakeCase;

use super::documents::Documents;
use super::specimen::{Flattener, Specimen};
use crate::import::record::is_error_status;
use crate::yaml::{Data, Pair};

const METHODS: [&str; 9] = ["get", "put", "post", "delete", "options", "head", "patch", "trace", "query"];

/// An error response in one media type.
pub(super) struct ErrorResponse<'a> {
    /// `None` under `default` or `4XX`.
    pub status: Option<u16>,
    pub media_type: &'a str,
    pub description: Option<&'a str>,
    /// The `$ref` that its schema is, if it is one.
    schema_reference: Option<&'a str>,
    pub required_headers: Vec<&'a str>,
    /// Operations share a schema by the thousand, so its forms are worked out once.
    pub from_schema: Rc<[Specimen<'a>]>,
    pub examples: Vec<Specimen<'a>>,
}

pub(super) struct Finder<'a, 'd> {
    documents: &'d Documents<'a>,
    flattener: Flattener<'a, 'd>,
    flattened: HashMap<*const Data, Rc<[Specimen<'a>]>>,
}

impl<'a> ErrorResponse<'a> {
    pub fn specimens(&self) -> impl Iterator<Item = &Specimen<'a>> {
        self.from_schema.iter().chain(&self.examples)
    }
}

impl<'a, 'd> Finder<'a, 'd> {
    pub fn new(documents: &'d Documents<'a>) -> Self {
        Self { documents, flattener: Flattener { documents, steps: Cell::new(0) }, flattened: HashMap::new() }
    }

    /// Those of the operations, then the shared ones that no operation uses. Callbacks are answered by the caller.
    pub fn responses(&mut self, root: &'a Data) -> Vec<ErrorResponse<'a>> {
        let documents = self.documents;
        let paths = root.pairs_of("paths").iter().filter_map(|path| documents.resolve(&path.value));
        let operations =
            paths.flat_map(|path| METHODS.iter().filter_map(|method| documents.resolve(path.get(method)?)));
        let mut used = HashSet::new();
        let mut seen = HashSet::new();
        let mut found = Vec::new();
        let with_operation =
            |operation: &'a Data| operation.pairs_of("responses").iter().map(move |it| (operation, it));
        for (operation, pair) in operations.flat_map(with_operation) {
            let is_error = pair.key.starts_with(['4', '5']) || pair.key == "default";
            let is_local = pair.value.text_of("$ref").is_none_or(|reference| reference.starts_with('#'));
            let Some(response) = (is_error || is_local).then(|| documents.resolve(&pair.value)).flatten() else {
                continue;
            };
            used.insert(std::ptr::from_ref(response));
            // Where an operation names no success, its `default` is as often that as an error.
            let may_be_success = pair.key == "default" && !names_a_success(operation);
            if is_error && seen.insert((std::ptr::from_ref(response), &pair.key, may_be_success)) {
                let mut responses = self.read(response, pair.key.parse().ok());
                responses.retain(|it| {
                    let has_code = || it.specimens().any(|specimen| specimen.members.contains_key("/code"));
                    !may_be_success || has_code() || looks_like_error(it.description.unwrap_or_default(), it)
                });
                found.extend(responses);
            }
        }
        for pair in root.get("components").unwrap_or(root).pairs_of("responses") {
            let unused = documents.resolve(&pair.value).filter(|it| !used.contains(&std::ptr::from_ref(*it)));
            let status = status_in_name(&pair.key);
            if let Some(response) = unused.filter(|_| status.is_none_or(|status| is_error_status(&status))) {
                let mut responses = self.read(response, status);
                responses.retain(|it| status.is_some() || looks_like_error(&pair.key, it));
                found.extend(responses);
            }
        }
        found
    }

    /// For a document that describes its errors and ties them to no response.
    pub fn schemas(&mut self, root: &'a Data) -> Vec<ErrorResponse<'a>> {
        let schemas = root.get("components").map_or(root.pairs_of("definitions"), |it| it.pairs_of("schemas"));
        let response = |pair: &'a Pair| ErrorResponse {
            status: None,
            media_type: "application/json",
            description: None,
            schema_reference: None,
            required_headers: Vec::new(),
            from_schema: self.flatten(Some(&pair.value)),
            examples: Vec::new(),
        };
        schemas.iter().filter(|pair| is_error_name(&pair.key)).map(response).collect()
    }

    fn read(&mut self, response: &'a Data, status: Option<u16>) -> Vec<ErrorResponse<'a>> {
        let documents = self.documents;
        let is_required = |header| documents.resolve(header).and_then(|it| it.text_of("required")) == Some("true");
        let headers = response.pairs_of("headers").iter().filter(|header| is_required(&header.value));
        let required_headers: Vec<_> = headers.map(|header| header.key.as_str()).collect();

        let contents = response.pairs_of("content").iter().map(|content| (content.key.as_str(), &content.value));
        // OpenAPI 2.0 has the schema in the response itself.
        let contents = contents.chain(response.get("schema").map(|_| ("application/json", response)));
        let read = |(media_type, content): (&'a str, &'a Data)| ErrorResponse {
            status,
            media_type: if media_type == "*/*" { "application/json" } else { media_type },
            description: response.text_of("description"),
            schema_reference: content.get("schema").and_then(|schema| schema.text_of("$ref")),
            required_headers: required_headers.clone(),
            from_schema: self.flatten(content.get("schema")),
            examples: self.examples(content),
        };
        contents.filter(|(media_type, _)| media_type.contains("json") || *media_type == "*/*").map(read).collect()
    }

    fn flatten(&mut self, schema: Option<&'a Data>) -> Rc<[Specimen<'a>]> {
        let schema = schema.map(|schema| self.unwrapped(schema));
        let Some(schema) = schema else { return Rc::default() };
        self.flattened.entry(schema).or_insert_with(|| self.flattener.specimens(schema).into()).clone()
    }

    /// The shared schema that `schema` only names or describes, or else `schema` itself.
    fn unwrapped(&self, schema: &'a Data) -> &'a Data {
        const REMARKS: [&str; 5] = ["description", "summary", "title", "nullable", "type"];
        let mut keywords = schema.pairs().iter().filter(|pair| !REMARKS.contains(&pair.key.as_str()));
        let Some(only) = keywords.next().filter(|_| keywords.next().is_none()) else { return schema };
        match (only.key.as_str(), only.value.items()) {
            ("$ref", _) => self.documents.follow(&only.value).unwrap_or(schema),
            ("allOf", [part]) => self.unwrapped(part),
            _ => schema,
        }
    }

    fn examples(&self, content: &'a Data) -> Vec<Specimen<'a>> {
        let named = content.pairs_of("examples").iter().filter_map(|pair| {
            let example = self.documents.resolve(&pair.value)?;
            let body = match (example.get("value"), example.get("externalValue")) {
                (Some(value), _) => value,
                (None, Some(address)) => self.documents.follow(address)?,
                (None, None) => example,
            };
            let specimen = Specimen::of_example(self.documents.body(body));
            let about = |key| example.text_of(key).filter(|_| !std::ptr::eq(body, example));
            Some(Specimen { summary: about("summary"), description: about("description"), ..specimen })
        });
        let only = content.get("example").and_then(|example| self.documents.resolve(example));
        only.map(|body| Specimen::of_example(self.documents.body(body))).into_iter().chain(named).collect()
    }
}

/// The 404 of `Generic404` and `404NotFound`.
fn status_in_name(name: &str) -> Option<u16> {
    name.split(|letter: char| !letter.is_ascii_digit()).find(|digits| digits.len() == 3)?.parse().ok()
}

fn names_a_success(operation: &Data) -> bool {
    operation.pairs_of("responses").iter().any(|response| response.key.starts_with(['1', '2', '3']))
}

fn looks_like_error(name: &str, response: &ErrorResponse<'_>) -> bool {
    // Only at the top, since a resource may well have a message or an error somewhere within it.
    let is_telling = |pointer: &String| pointer.starts_with("/error") || pointer == "/message" || pointer == "/detail";
    is_error_name(name)
        || is_error_name(response.media_type)
        || response.schema_reference.is_some_and(is_error_name)
        || response.specimens().any(|specimen| specimen.members.keys().any(is_telling))
}

/// Goes by words, or `DefaultValue` would name a fault.
fn is_error_name(name: &str) -> bool {
    let is_error_word = |word: &str| {
        let word = word.trim_end_matches(|c: char| c.is_ascii_digit() || c == 's');
        word == "fault" || ["error", "problem", "exception"].iter().any(|it| word.starts_with(it) || word.ends_with(it))
    };
    name.to_snake_case().split('_').any(is_error_word)
}
