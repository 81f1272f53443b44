use crate::event_registry::{documented_registry, project};
use crate::project::outcome;

/// Releases the documented registry, makes one edit, and gives what `diff` says if `generate` allows it.
fn after_release(old: &str, new: &str) -> Result<String, String> {
    let folder = project(&documented_registry());
    folder.run("release 1.0.0", 0);
    folder.edit("spec/events.yaml", old, new);
    match outcome(&mut folder.command("generate")) {
        (0, _) => Ok(folder.run("diff", 0)),
        _ => Err(folder.run("generate", 1)),
    }
}

#[test]
fn what_would_make_a_stored_event_invalid_or_fail_its_readers_is_refused() {
    for (old, new, expected) in [
        ("minibar_restocked", "minibar_filled", "the event type `unit.minibar_restocked` was removed"),
        ("quantity:", "amount?:", "`unit.minibar_restocked/items/quantity` was removed"),
        ("type: count", "type: ratio", "changed from `count` to `ratio`"),
        ("quantity:", "quantity?:", "changed from `true` to `false`"),
        ("finished_at?:", "finished_at:", "changed from `false` to `true`"),
        ("[departure, request]", "[departure, wish]", "keep every released value"),
        ("[items, reason]", "[items]", "`at_least_one`"),
        ("      unit_id: unit_id", "      unit_id: unit_id\n      other_id: unit_id", "make it optional"),
    ] {
        let refusal = after_release(old, new).expect_err(new);
        assert!(refusal.contains(expected) && refusal.matches("error: ").count() <= 2, "{refusal}");
    }
}

#[test]
fn an_addition_to_closed_data_is_allowed_and_marked_as_breaking() {
    for (old, new) in [
        ("subject: unit", "subject: stay"),
        ("[departure, request]", "[request, arrival, departure]"),
        ("      unit_id: unit_id", "      unit_id: unit_id\n      extra?: item"),
    ] {
        let diff = after_release(old, new).unwrap();
        assert_eq!((diff.matches("\n- ").count(), diff.matches("**Breaking**").count()), (1, 1), "{diff}");
    }
}

#[test]
fn a_new_type_or_new_words_are_compatible_and_a_new_order_is_no_change() {
    let new_type = "events:\n  unit.aired: { description: Aired., data: { unit_id: unit_id } }";
    assert!(
        after_release("events:", new_type)
            .unwrap()
            .ends_with("\n\n- Compatible: the event type `unit.aired` was added.\n")
    );
    assert!(after_release("How many.", "The number.").unwrap().contains("- Compatible: `description`"));
    assert!(after_release("[departure, request]", "[request, departure]").unwrap().ends_with("None.\n"));
}
