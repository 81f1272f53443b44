//! Holds an implementation's answers against a scenario's expectations.

use std::collections::BTreeSet;
use std::fmt;

use hephkit::closed::{FaultKind, read_any};
use hephkit::{Code, ErrorCode};
use serde::Serialize;
use serde_json::Value;

use super::Level;
use super::process::Run;
use super::scenario::Scenario;

const STDERR_LINES: usize = 20;

#[derive(Serialize)]
pub struct Report {
    pub scenario: String,
    level: Level,
    pub passed: bool,
    pub scores: Scores,
    pub differences: Vec<Difference>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<&'static str>,
}

#[derive(Serialize)]
pub struct Scores {
    pub normative: Score,
    #[serde(skip_serializing_if = "Option::is_none")]
    reference: Option<Score>,
    #[serde(skip_serializing_if = "Option::is_none")]
    situations: Option<Score>,
}

#[derive(Default, Serialize)]
pub struct Score {
    passed: usize,
    pub total: usize,
}

#[derive(Serialize)]
pub struct Difference {
    pub delivery: usize,
    path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    expected: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    actual: Option<Value>,
}

impl Report {
    pub(super) fn new(scenario: &Scenario, level: Level, run: Run) -> Self {
        let mut answers = vec![None; scenario.events.len()];
        let problem = run.problem.or(read_answers(&run.stdout, &mut answers).err());
        let [mut normative, mut reference, mut situations] = <[Score; 3]>::default();
        let mut differences = Vec::new();

        for (expected, answer) in scenario.expected.deliveries.iter().zip(&answers) {
            let delivery = expected.delivery;
            let actual = |name| answer.as_ref().and_then(|answer| answer.get(name));
            let mut matches = |name: &str, expected: &Value, actual: Option<&Value>| {
                let before = differences.len();
                diff(delivery, name.into(), Some(expected), actual, &mut differences);
                differences.len() == before
            };
            let is_normative = matches("disposition", &expected.disposition, actual("disposition"));
            normative.count(is_normative);
            if level == Level::Reference {
                let raised = scenario.expected.situations.iter().filter(|situation| situation.delivery == delivery);
                let raised = comparable(raised.map(|situation| situation.event.clone()).collect());
                let answered = actual("situations").cloned().map(comparable);
                for (index, situation) in raised.as_array().into_iter().flatten().enumerate() {
                    situations.count(answered.as_ref().and_then(|answered| answered.get(index)) == Some(situation));
                }
                let stays_match = matches("stays", &expected.stays.clone().into(), actual("stays"));
                reference.count(matches("situations", &raised, answered.as_ref()) && stays_match && is_normative);
            }
        }

        let is_reference = level == Level::Reference;
        let has_only_dispositions = answers.iter().flatten().all(|answer| answer.get("stays").is_none());
        let hint = (is_reference && problem.is_none() && has_only_dispositions)
            .then_some("No answer has `stays`. To compare dispositions only, run with --level normative.");
        let passed = problem.is_none() && differences.is_empty();
        if problem.is_some() {
            // They would only repeat, for each delivery, that the run broke off.
            differences.clear();
        }
        let stderr = String::from_utf8_lossy(&run.stderr);
        let stderr: Vec<_> = stderr.lines().collect();
        Self {
            scenario: scenario.description.scenario.clone(),
            level,
            passed,
            scores: Scores {
                normative,
                reference: is_reference.then_some(reference),
                situations: is_reference.then_some(situations),
            },
            differences,
            problem,
            stderr: (!passed && !stderr.is_empty())
                .then(|| stderr[stderr.len().saturating_sub(STDERR_LINES)..].join("\n")),
            hint,
        }
    }
}

fn read_answers(stdout: &[u8], answers: &mut [Option<Value>]) -> Result<(), String> {
    let total = answers.len();
    for (number, line) in
        (1..).zip(stdout.split(|&byte| byte == b'\n')).filter(|(_, line)| !line.trim_ascii().is_empty())
    {
        let answer = read_any(line, ErrorCode::Val422.entry()).map_err(|error| match error.faults() {
            [fault, ..] if fault.kind() != FaultKind::Syntax => format!("in line {number} of its output, {fault}"),
            _ => format!("line {number} of its output is not JSON"),
        })?;
        let delivery = answer.get("delivery").and_then(Value::as_f64);
        let delivery = delivery.ok_or_else(|| format!("line {number} of its output has no numeric `delivery`"))?;
        let slot =
            (delivery >= 1.0 && delivery.fract() == 0.0).then(|| answers.get_mut(delivery as usize - 1)).flatten();
        let slot = slot.ok_or_else(|| format!("it answered delivery {delivery}, but they run from 1 to {total}"))?;
        if slot.replace(answer).is_some() {
            return Err(format!("it answered delivery {delivery} twice"));
        }
    }
    if answers.iter().all(Option::is_none) { Err("it gave no answers".into()) } else { Ok(()) }
}

/// Situations without the two attributes that each implementation chooses for itself.
fn comparable(mut situations: Value) -> Value {
    for situation in situations.as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut) {
        situation.retain(|name, _| !matches!(name.as_str(), "id" | "hosrecordedat"));
    }
    situations
}

fn diff(delivery: usize, path: String, expected: Option<&Value>, actual: Option<&Value>, found: &mut Vec<Difference>) {
    match (expected, actual) {
        (Some(Value::Object(expected)), Some(Value::Object(actual))) => {
            for name in expected.keys().chain(actual.keys()).collect::<BTreeSet<_>>() {
                diff(delivery, format!("{path}.{name}"), expected.get(name), actual.get(name), found);
            }
        }
        (Some(Value::Array(expected)), Some(Value::Array(actual))) => {
            for index in 0..expected.len().max(actual.len()) {
                diff(delivery, format!("{path}[{index}]"), expected.get(index), actual.get(index), found);
            }
        }
        _ if expected == actual => {}
        _ => found.push(Difference { delivery, path, expected: expected.cloned(), actual: actual.cloned() }),
    }
}

impl Score {
    fn count(&mut self, passed: bool) {
        self.passed += usize::from(passed);
        self.total += 1;
    }
}

impl fmt::Display for Scores {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "normative {}/{}", self.normative.passed, self.normative.total)?;
        for (name, score) in [("reference", &self.reference), ("situations", &self.situations)] {
            if let Some(Score { passed, total }) = score {
                write!(f, " · {name} {passed}/{total}")?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [expected, actual] =
            [&self.expected, &self.actual].map(|side| side.as_ref().map_or("nothing".into(), Value::to_string));
        write!(f, "{}: expected {expected}, got {actual}", self.path)
    }
}
