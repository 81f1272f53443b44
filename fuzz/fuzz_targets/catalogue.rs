//! The files of a project: its registries, a lock with a merge conflict, and the source that `scan` reads.

#![no_main]

use hephkit_fuzz::{ScratchProject, split_first_line};

const SETTINGS: &str = "code_pattern: '.+'\ntargets: [schemas]\n";
const ERRORS: &str = "- { code: card_declined, title: Declined }\n- { code: ACME-PAY-402, title: Pay }\n";

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((kind, contents)) = split_first_line(input) else { return };
    let project = ScratchProject::new(SETTINGS, ERRORS);
    match kind {
        "errors" | "attributes" | "events" => {
            project.write(&format!("spec/{kind}.yaml"), contents);
            if project.loads_and_generates() {
                assert!(project.run(&["release", "1.0.0"]), "a catalogue that loads cannot be released");
                assert!(project.run(&["check"]), "a catalogue differs from its own release");
            }
        }
        "lock" => {
            project.write("spec/released.lock", contents);
            if project.run(&["join-lock", "--prefer", "ours"]) {
                assert!(project.run(&["changelog"]), "the joined lock cannot be read");
            }
        }
        "source" => {
            project.write("service.py", contents);
            project.run(&["scan", project.path("service.py").to_str().unwrap()]);
        }
        _ => {}
    }
});
