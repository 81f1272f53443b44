//! vectors/: cases that an implementation in any language can run, in the format of heph-spec's own vectors.

mod parsing;
mod probes;

use serde::Serialize;
use serde_json::{Value, json};

use super::example::{Example, sample};
use super::json::Json;
use super::{File, notice};
use crate::model::{Body, Catalogue, ErrorEntry, Role, Scalar, ValueType};

/// A detail that every JSON writer has to escape.
pub(super) const OWN_DETAIL: &str = "A \"quoted\" \\ d\u{e9}tail\non two lines.";

const INSTANCE: &str = "/requests/7?at=noon%20sharp";

/// The status that cases give to a code which has none of its own.
const CHOSEN_STATUS: u16 = 400;

pub(super) fn emit(catalogue: &Catalogue) -> Vec<File> {
    let body = &catalogue.settings.body;
    let errors = catalogue.all_errors().enumerate();
    let files = [
        file(
            catalogue,
            "errors",
            "errors.problem",
            errors.flat_map(|(index, entry)| problem_cases(entry, body, index == 0)),
        ),
        file(catalogue, "parsing", "errors.parse", parsing::cases(catalogue).into_iter()),
        file(catalogue, "currencies", "money.currency", currency_cases(catalogue).into_iter()),
    ];
    files.into_iter().flatten().collect()
}

/// `None` for a suite with no cases.
fn file(catalogue: &Catalogue, name: &str, suite: &str, mut cases: impl Iterator<Item = String>) -> Option<File> {
    let description = json!(notice(&catalogue.settings));
    let head = format!("\"description\": {description},\n  \"suite\": \"{suite}\"");
    let mut text = format!("{{\n  {head},\n  \"cases\": [\n    {}", cases.next()?);
    cases.for_each(|case| text.extend([",\n    ", &case]));
    Some(File::new(format!("vectors/{name}.json"), text + "\n  ]\n}\n"))
}

/// One case on one line, so that a diff shows which cases changed.
fn case(name: String, input: impl Serialize, expect: impl Serialize) -> String {
    #[derive(Serialize)]
    struct Case<I, E> {
        name: String,
        input: I,
        expect: E,
    }
    serde_json::to_string(&Case { name, input, expect }).expect("a case has only text keys")
}

fn documented(entry: &ErrorEntry) -> Example<'_> {
    Example { status: entry.status.or(Some(CHOSEN_STATUS)), ..Example::of(entry) }
}

/// What is the same for every code is tried only on the first.
fn problem_cases(entry: &ErrorEntry, body: &Body, is_first: bool) -> Vec<String> {
    #[derive(Serialize)]
    struct Input<'a> {
        code: Value,
        #[serde(skip_serializing_if = "Option::is_none")]
        status: Option<u16>,
        #[serde(skip_serializing_if = "Option::is_none")]
        detail: Option<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        instance: Option<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        trace_id: Option<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        members: Option<Json<'a>>,
    }
    #[derive(Serialize)]
    struct Expect<'a> {
        status: Option<u16>,
        media_type: &'a str,
        body: Json<'a>,
    }
    let as_documented = documented(entry);
    let bare = Example { trace_id: None, has_optional_members: false, ..as_documented };
    let mut examples = vec![
        ("bare", bare),
        ("as-documented", as_documented),
        ("own-detail", Example { detail: Some(OWN_DETAIL), ..bare }),
    ];
    if let [_, .., last] = entry.statuses[..] {
        examples.push(("other-status", Example { status: Some(last), ..bare }));
    }
    if entry.detail_template.is_some() {
        examples.push(("filled-as-text", Example { sample: awkward_sample, ..bare }));
    }
    let empty = Example { sample: empty_sample, has_optional_members: true, ..bare };
    if !entry.members.is_empty() && !empty.sent_detail().trim().is_empty() {
        examples.push(("empty-values", empty));
    }
    if is_first {
        examples.push(("blank-detail", Example { detail: Some(" \n"), ..bare }));
        examples.push(("with-instance", Example { instance: Some(INSTANCE), ..bare }));
    }

    let to_case = |(name, example): (&str, Example<'_>)| {
        let Example { status, detail, instance, trace_id, .. } = example;
        let asked = status.filter(|_| status != entry.status);
        let input =
            Input { code: entry.code_json(), status: asked, detail, instance, trace_id, members: members(&example) };
        let expect = Expect { status, media_type: &body.media_type, body: example.body(body) };
        case(format!("{}-{name}", entry.page), input, expect)
    };
    examples.into_iter().map(to_case).collect()
}

fn members<'a>(example: &Example<'a>) -> Option<Json<'a>> {
    let mut members = Vec::from_iter(example.ordered_members());
    members.sort_by_key(|(name, _)| *name);
    (!members.is_empty()).then_some(Json::Object(members))
}

/// Values that a careless formatter would read as places of its own, or would write in its language's way.
fn awkward_sample(value_type: &ValueType) -> Json<'_> {
    match value_type {
        ValueType::Scalar(Scalar::String) => Json::text("{0} {{x}} $& %s \"\u{e9}\" \\"),
        ValueType::Scalar(Scalar::Integer) => Json::Scalar(json!(-9_007_199_254_740_991_i64)),
        ValueType::Scalar(Scalar::Boolean) => Json::Scalar(json!(false)),
        other => sample(other),
    }
}

/// Values that a careless writer would take for absent ones.
fn empty_sample(value_type: &ValueType) -> Json<'_> {
    match value_type {
        ValueType::Scalar(Scalar::String) => Json::text(""),
        ValueType::Scalar(Scalar::Integer) => Json::Scalar(json!(0)),
        ValueType::Scalar(Scalar::Boolean) => Json::Scalar(json!(false)),
        ValueType::List(_) => Json::List(Vec::new()),
        other => sample(other),
    }
}

/// A refusal is expected as the catalogue's code for invalid money, so without one there are only accepted cases.
fn currency_cases(catalogue: &Catalogue) -> Vec<String> {
    let accepted = catalogue.accepted_currencies().map(|(currency, exponent)| {
        case(format!("{}-accepted", currency.code), json!({"code": currency.code}), json!({"exponent": exponent}))
    });
    let rejected = catalogue.rejected_currencies().map(|currency| (&currency.code, "no-minor-unit"));
    let withdrawn = catalogue.withdrawn_currencies.iter().map(|currency| (&currency.code, "withdrawn"));
    let refusal = catalogue.entry_for(Role::InvalidMoney);
    let refused = rejected.chain(withdrawn).filter_map(|(code, why)| {
        Some(case(format!("{code}-{why}"), json!({"code": code}), json!({"error": refusal?.code_json()})))
    });
    accepted.chain(refused).collect()
}
