//! Registries of any size, the same on every run.

use std::fs;

use tempfile::TempDir;

pub fn project(registry: &str, entries: impl Iterator<Item = String>) -> TempDir {
    let project = TempDir::new().unwrap();
    let spec = project.path().join("spec");
    fs::create_dir(&spec).unwrap();
    let settings = "prefix: ACME\ntype_base: https://acme.example/errors/\nversion: 1.0.0\nkit: true\n";
    fs::write(spec.join("hephgen.yaml"), settings).unwrap();
    fs::write(spec.join(format!("{registry}.yaml")), entries.collect::<String>()).unwrap();
    project
}

pub fn attribute(index: usize) -> String {
    let group = index / 20;
    let kind = ["string", "int", "boolean", "double"][index % 4];
    let pii = index.is_multiple_of(9);
    format!(
        "- name: group{group}.order.field_n{index}\n  type: {kind}\n  pii: {pii}\n  \
         description: What the `order` service records as field {index}, for the dashboards of group {group}.\n"
    )
}

pub fn error(index: usize) -> String {
    let (area, status) = area_and_status(index);
    let members = if index.is_multiple_of(10) {
        "  members:\n    - {name: balance, type: integer, required: true, description: What is left to spend.}\n"
    } else {
        ""
    };
    format!(
        "- code: ACME-{area}-{status}\n  status: {status}\n  title: Order step {index} failed\n  area: {area}\n  \
         detail_hint: The order could not pass step {index}. Check it and try again.\n  guidance: |\n    \
         Step {index} refused the order, usually because `line_count` is over the *tenant's* limit.\n\n    \
         Look the order up by its trace id, raise the limit if that is right, and tell the caller to retry.\n{members}"
    )
}

pub fn area_and_status(index: usize) -> (String, usize) {
    (format!("A{}", letters(index / 100)), 400 + index % 100)
}

/// Three capitals, which differ for each number below 17,576.
pub fn letters(number: usize) -> String {
    String::from_iter([number / 676, number / 26, number].map(|digit| char::from(b'A' + (digit % 26) as u8)))
}

pub fn event(index: usize) -> String {
    let heading = if index == 0 { "events:\n" } else { "" };
    let step = letters(index).to_lowercase();
    format!(
        "{heading}  unit.{step}_finished:\n    description: Step {index} of the work on a unit ended.\n    data:\n      \
         unit_id: {{ type: id, subject: unit, description: The unit. }}\n      \
         finished_at: {{ type: timestamp, description: When the step ended. }}\n      \
         reason?: {{ values: [departure, request, step{index}], description: Why it was needed. }}\n"
    )
}
