//! JUnit XML: a suite for each scenario, a case for each delivery.

use super::compare::Report;
use crate::output::printable;

pub fn render(reports: &[Report]) -> String {
    let suites: String = reports.iter().map(suite).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"hos conformance\">\n{suites}</testsuites>\n"
    )
}

fn suite(report: &Report) -> String {
    let name = escape(&report.scenario);
    let case =
        |case: &str, body: String| format!("    <testcase classname=\"{name}\" name=\"{case}\">{body}</testcase>\n");
    let mut cases = Vec::new();
    let mut failures = 0;
    if let Some(problem) = &report.problem {
        let stderr = escape(report.stderr.as_deref().unwrap_or_default());
        cases.push(case("run", format!("<error message=\"{}\">{stderr}</error>", escape(problem))));
    } else {
        for delivery in 1..=report.scores.normative.total {
            let differences = report.differences.iter().filter(|difference| difference.delivery == delivery);
            let lines: Vec<_> = differences.map(|difference| escape(&difference.to_string())).collect();
            failures += usize::from(!lines.is_empty());
            let failure =
                lines.first().map(|first| format!("<failure message=\"{first}\">{}</failure>", lines.join("\n")));
            cases.push(case(&format!("delivery {delivery}"), failure.unwrap_or_default()));
        }
    }
    let tests = cases.len();
    let errors = usize::from(report.problem.is_some());
    let cases = cases.concat();
    format!(
        "  <testsuite name=\"{name}\" tests=\"{tests}\" failures=\"{failures}\" errors=\"{errors}\">\n{cases}  </testsuite>\n"
    )
}

/// XML has no way to write most control characters, nor U+FFFE and U+FFFF.
fn escape(text: &str) -> String {
    let lines: Vec<_> = text.lines().map(|line| printable(line).to_string()).collect();
    let text = lines.join("\n").replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
