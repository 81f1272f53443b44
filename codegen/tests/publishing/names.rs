//! A catalogue of names that are likely to break TypeScript, Python or Go, less those that the loader refuses.

use std::collections::HashSet;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::Value;

use crate::project::{Project, outcome};

/// Keywords, built-in names, what the generated code declares itself, and the halves of all those.
const WORDS: &str = "class from import None True False def lambda match type func go map range select var interface nil \
    error string int any list dict object new delete default function this typeof enum const await yield undefined \
    constructor prototype toString valueOf toJSON length name value values mro entry entries code codes key members \
    member with problem problems of options fields money currency currencies usd attribute attributes record readonly \
    array omit shape path mapping exception option parse detail extension status trace id i d url api all errors 1 2xx";

fn names(separator: &'static str) -> impl Strategy<Value = String> {
    let word = select(Vec::from_iter(WORDS.split(' ')));
    prop_oneof![
        word.clone().prop_map(str::to_owned),
        (word.clone(), word).prop_map(move |(a, b)| [a, b].join(separator))
    ]
}

/// The same on every run. Each entry is on a line of its own, so that a fault says which to drop.
pub fn catalogue() -> Project {
    let mut runner = TestRunner::deterministic();
    let mut pick = |separator| names(separator).new_tree(&mut runner).unwrap().current();
    let pairs = "error_code error_entry problem_of problem_options problem_members members_of value_error key_error \
        new_problem with_members with_detail code_entry code_key code_members code_name name_members name_key reg_exp";
    let fixed = || WORDS.split(' ').chain(pairs.split(' ')).map(str::to_owned);

    let mut types = String::new();
    let mut errors = String::new();
    let mut attributes = String::new();
    for (index, name) in fixed().enumerate() {
        let shape = match index % 2 {
            0 => format!("values: ['{}', '{name}', '{}']", pick("_"), pick("-")),
            _ => format!("members: [{{ name: '{name}', type: integer, description: D }}]"),
        };
        types += &format!("  '{}': {{ description: D, {shape} }}\n", name.to_lowercase());
        let shared = format!("{{ name: '{name}', type: '{}', description: D }}", name.to_lowercase());
        errors += &format!("  - {{ code: 'uses_{index}', title: T, status: 400, members: [{shared}] }}\n");
        let plain = format!("{{ name: '{}', type: string, description: D }}", pick("_"));
        let inline = format!("{{ name: '{}', values: [a], required: true, description: D }}", pick("_"));
        for code in [name.clone(), pick(".")] {
            errors += &format!("  - {{ code: '{code}', title: T, status: 404, members: [{plain}, {inline}] }}\n");
            attributes +=
                &format!("- {{ name: '{}', type: string, description: D, pii: false }}\n", code.to_lowercase());
        }
    }
    let project = Project::empty()
        .with(
            "spec/hephgen.yaml",
            "prefix: NAMES\ntype_base: https://names.example/\nversion: 1.0.0\ncode_pattern: .+\n",
        )
        .with("spec/errors.yaml", format!("types:\n{types}errors:\n{errors}"))
        .with("spec/attributes.yaml", attributes);
    while drop_refused(&project) {}
    assert!(project.read("spec/errors.yaml").lines().count() > 250, "{}", project.read("spec/errors.yaml"));
    project
}

/// Whether the loader refused any line.
fn drop_refused(project: &Project) -> bool {
    let (exit_code, report) = outcome(&mut project.command("generate --only vectors --format json"));
    let report: Value = serde_json::from_str(&report).unwrap();
    for file in ["spec/errors.yaml", "spec/attributes.yaml"] {
        let faults = report["diagnostics"].as_array().unwrap().iter().filter(|fault| fault["file"] == file);
        let refused: HashSet<_> = faults.map(|fault| fault["line"].as_u64().unwrap()).collect();
        let text = project.read(file);
        let kept = text.split_inclusive('\n').zip(1..).filter(|(_, number)| !refused.contains(number));
        project.write(file, kept.map(|(line, _)| line).collect::<String>());
    }
    assert!(exit_code == 0 || report["diagnostics"][0]["file"] != "spec/hephgen.yaml", "{report}");
    exit_code != 0
}
