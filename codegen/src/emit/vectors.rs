//! vectors/: cases that an implementation in any language can run, in the format of heph-spec's own vectors.

use serde::Serialize;
use serde_json::{Value, json};

use super::example::{Example, sample};
use super::json::Json;
use super::{File, notice};
use crate::model::{Body, Catalogue, ErrorEntry, Role, Scalar, ValueType};

/// A detail that every JSON writer has to escape.
pub(super) const OWN_DETAIL: &str = "A \"quoted\" \\ d\u{e9}tail\non two lines.";

/// The status that cases give to a code which has none of its own.
const CHOSEN_STATUS: u16 = 400;

pub(super) fn emit(catalogue: &Catalogue) -> Vec<File> {
    let body = &catalogue.settings.body;
    let errors = || catalogue.all_errors();
    let files = [
        file(catalogue, "errors", "errors.problem", errors().flat_map(|entry| problem_cases(entry, body))),
        file(catalogue, "parsing", "errors.parse", errors().flat_map(|entry| parsing_cases(entry, body))),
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

fn problem_cases(entry: &ErrorEntry, body: &Body) -> Vec<String> {
    #[derive(Serialize)]
    struct Input<'a> {
        code: Value,
        #[serde(skip_serializing_if = "Option::is_none")]
        status: Option<u16>,
        #[serde(skip_serializing_if = "Option::is_none")]
        detail: Option<&'a str>,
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
    let as_documented = Example { status: entry.status.or(Some(CHOSEN_STATUS)), ..Example::of(entry) };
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

    let to_case = |(name, example): (&str, Example<'_>)| {
        let Example { status, detail, trace_id, .. } = example;
        let asked = status.filter(|_| status != entry.status);
        let input = Input { code: entry.code_json(), status: asked, detail, trace_id, members: members(&example) };
        let expect = Expect { status, media_type: &body.media_type, body: example.body(body) };
        case(format!("{}-{name}", entry.page), input, expect)
    };
    examples.into_iter().map(to_case).collect()
}

/// Bodies that differ from what a builder writes, and must read as the same problem.
fn parsing_cases(entry: &ErrorEntry, body: &Body) -> Vec<String> {
    #[derive(Serialize)]
    struct Expect<'a> {
        code: Value,
        members: Json<'a>,
    }
    let to_case = |name: &str, sent: Example<'_>| {
        let members = members(&Example::of(entry)).unwrap_or(Json::Object(Vec::new()));
        // As text, since a runner that parsed the file first might lose the difference between 42.0 and 42.
        let input = json!({"body": sent.body(body).compact()});
        case(format!("{}-{name}", entry.page), input, Expect { code: entry.code_json(), members })
    };
    let mut cases = Vec::new();
    for alias in &entry.aliases {
        let mut earlier = entry.clone();
        earlier.code.clone_from(&alias.code);
        earlier.is_number = alias.is_number;
        earlier.type_url.clone_from(&alias.type_url);
        cases.push(to_case(&format!("alias-{}", alias.page), Example::of(&earlier)));
    }
    if entry.members.iter().any(|member| matches!(member.value_type, ValueType::Scalar(Scalar::Integer))) {
        cases.push(to_case("whole-float", Example { sample: sample_with_fraction, ..Example::of(entry) }));
    }
    cases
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

fn sample_with_fraction(value_type: &ValueType) -> Json<'_> {
    match (value_type, sample(value_type)) {
        (ValueType::Scalar(Scalar::Integer), Json::Scalar(whole)) => Json::Scalar(json!(whole.as_f64())),
        (_, other) => other,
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
