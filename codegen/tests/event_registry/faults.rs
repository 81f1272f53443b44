use hephkit_codegen::Project;

use crate::event_registry::{documented_registry, project};

fn faults(registry: &str) -> Vec<String> {
    let failure = Project::new(project(registry).path("")).load().expect_err(registry);
    failure.diagnostics().iter().map(ToString::to_string).collect()
}

#[test]
fn each_mistake_is_one_fault_that_shows_its_line_and_says_what_to_do() {
    let reason = "reason?: { values: [departure, request], description: Why now. }";
    let member = |line: &str| format!("{reason}\n      {line}");
    let cases = [
        ("unit.minibar_restocked", "MinibarRestocked".into(), "is not an event type"),
        ("unit_id: unit_id", "unit_id: unit_idd".into(), "did you mean `unit_id`?"),
        ("unit_id: unit_id", "unit_id: id".into(), "has no description"),
        ("unit_id: unit_id", "unitId: unit_id".into(), "is not a member's name"),
        ("type: keyword", "type: string".into(), "no free text"),
        ("type: keyword", "type: foreign_id".into(), "accepts any text"),
        ("type: keyword", "type: item".into(), "above its first use"),
        ("type: keyword", "type: keyword, values: [a]".into(), "both give a type"),
        ("type: count", "type: count, nulable: true".into(), "did you mean `nullable`?"),
        ("subject: unit", "subject: guest".into(), "only as a pseudonym"),
        ("type: id, subject", "type: date, subject".into(), "only an identifier"),
        ("[departure, request]", "[departure, departure]".into(), "written twice"),
        ("[departure, request]", "[a_1, a1]".into(), "would both be `A1`"),
        ("[departure, request]", "[]".into(), "lists nothing"),
        ("[departure, request]", "[a], nullable: true".into(), "both optional and nullable"),
        ("after: started_at", "after: startd_at".into(), "did you mean `started_at`?"),
        ("after: started_at", "after: unit_id".into(), "cannot be compared"),
        ("after: started_at", "by: unit_id".into(), "has no cases"),
        ("[items, reason]", "[items, unit_id]".into(), "declare it as `unit_id?`"),
        (reason, member("unit_id?: unit_id"), "written twice"),
        (reason, member("extensions: unit_id"), "is reserved"),
        (reason, member("changed: { lists: [mood], description: What. }"), "`mood` is not a member"),
        ("types:", "types:\n  data: { values: [a], description: A. }".into(), "that name is taken"),
        ("types:", "types:\n  uri: { values: [a], description: A. }".into(), "built-in"),
        (
            "types:",
            "types:\n  unit_minibar_restocked: { values: [a], description: A. }".into(),
            "would both be `UnitMinibarRestocked`",
        ),
    ];
    for (old, new, expected) in cases {
        let faults = faults(&documented_registry().replacen(old, &new, 1));
        assert!(
            matches!(&faults[..], [only] if only.contains(expected) && only.contains("events.yaml:")),
            "{new}: {faults:#?}"
        );
    }
}

#[test]
fn a_selector_must_have_exactly_the_cases_as_values() {
    let registry = "
types:
  light: { values: [lit, dark], description: Light. }
  reading: { cases: { light: light }, description: Any. }
events:
  unit.sensed:
    description: Sensed.
    data:
      sensor: { values: [light, door], description: Which. }
      value: { type: reading, by: sensor }
";
    assert!(faults(registry)[0].contains("`sensor` cannot select a case of `value`"));
}

#[test]
fn one_run_reports_every_fault() {
    let registry = documented_registry().replace("type: count", "type: cuont").replace("type: timestamp", "type: time");
    assert_eq!(faults(&registry).len(), 3);
}
