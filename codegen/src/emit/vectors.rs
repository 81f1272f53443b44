//! vectors/: cases that an implementation in any language can run, in the format of heph-spec's own vectors.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};

use super::example::{Example, MEDIA_TYPE};
use super::{File, notice};
use crate::model::{Catalogue, ErrorEntry};

/// A detail that every JSON writer has to escape.
pub(super) const OWN_DETAIL: &str = "A \"quoted\" \\ d\u{e9}tail\non two lines.";

pub(super) fn emit(catalogue: &Catalogue) -> Vec<File> {
    let entries = Vec::from_iter(catalogue.all_errors());
    let errors = entries.par_iter().flat_map_iter(|entry| problem_cases(entry)).collect();
    let suites = [("errors", "errors.problem", errors), ("currencies", "money.currency", currency_cases(catalogue))];
    let file = |(name, suite, cases): (_, _, Vec<String>)| {
        let (description, cases) = (json!(notice(&catalogue.settings)), cases.join(",\n    "));
        let head = format!("\"description\": {description},\n  \"suite\": \"{suite}\"");
        File::new(format!("vectors/{name}.json"), format!("{{\n  {head},\n  \"cases\": [\n    {cases}\n  ]\n}}\n"))
    };
    suites.into_iter().filter(|(.., cases)| !cases.is_empty()).map(file).collect()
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

fn problem_cases(entry: &ErrorEntry) -> [String; 3] {
    #[derive(Serialize)]
    struct Input<'a> {
        code: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        detail: Option<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        trace_id: Option<&'a str>,
        #[serde(skip_serializing_if = "BTreeMap::is_empty")]
        members: BTreeMap<&'a str, Value>,
    }
    #[derive(Serialize)]
    struct Expect<'a> {
        status: u16,
        media_type: &'a str,
        body: Example<'a>,
    }
    let as_documented = Example::of(entry);
    let bare = Example { trace_id: None, has_optional_members: false, ..as_documented };
    let with_detail = Example { detail: Some(OWN_DETAIL), ..bare };
    [("bare", bare), ("as-documented", as_documented), ("own-detail", with_detail)].map(|(name, body)| {
        let Example { detail, trace_id, .. } = body;
        let input = Input { code: &entry.code, detail, trace_id, members: body.members().collect() };
        case(
            format!("{}-{name}", entry.code),
            input,
            Expect { status: entry.status.unwrap_or_default(), media_type: MEDIA_TYPE, body },
        )
    })
}

/// A refusal is expected as the catalogue's code for invalid money, so without one there are only accepted cases.
fn currency_cases(catalogue: &Catalogue) -> Vec<String> {
    let accepted = catalogue.accepted_currencies().map(|(currency, exponent)| {
        case(format!("{}-accepted", currency.code), json!({"code": currency.code}), json!({"exponent": exponent}))
    });
    let rejected = catalogue.rejected_currencies().map(|currency| (&currency.code, "no-minor-unit"));
    let withdrawn = catalogue.withdrawn_currencies.iter().map(|currency| (&currency.code, "withdrawn"));
    let refusal = catalogue.entry_for(crate::model::Role::InvalidMoney);
    let refused = rejected.chain(withdrawn).filter_map(|(code, why)| {
        Some(case(format!("{code}-{why}"), json!({"code": code}), json!({"error": refusal?.code})))
    });
    accepted.chain(refused).collect()
}
