//! The cases that the standard's authors publish.

use hephkit_hos::stream::Severity;
use hephkit_hos::validate;
use serde_json::Value;

use crate::fixtures::*;

/// The rule of each error in a case.
fn broken_rules(case: &Value) -> Vec<Option<&'static str>> {
    let errors = match case["stream"].as_array() {
        Some(lines) => {
            let (_, issues) = check_stream(&stream(lines), case["manifests"].as_array().map_or(&[], Vec::as_slice));
            issues.into_iter().filter(|issue| issue.severity == Severity::Error).map(|issue| issue.fault).collect()
        }
        None => validate(&case["document"].bytes()).errors,
    };
    errors.iter().map(|error| error.rule.map(|rule| rule.as_str())).collect()
}

#[test]
#[ignore = "needs HEPHKIT_REFERENCE"]
fn each_example_is_read_and_written_back_unchanged() {
    for (path, example) in json_files(&reference("examples")) {
        assert_eq!(serde_json::to_value(parse(&example)).unwrap(), example, "{}", path.display());
    }
}

#[test]
#[ignore = "needs HEPHKIT_REFERENCE"]
fn each_valid_case_is_accepted() {
    for (path, case) in json_files(&reference("valid")) {
        assert_eq!(broken_rules(&case), [], "{}", path.display());
    }
}

#[test]
#[ignore = "needs HEPHKIT_REFERENCE"]
fn each_invalid_case_is_refused_for_its_rule_alone() {
    for (path, case) in json_files(&reference("invalid")) {
        let mut rules = broken_rules(&case);
        rules.dedup();
        assert_eq!(rules, [case["rule"].as_str()], "{}", path.display());
    }
}
