//! `hephgen import`: whatever it takes from a file leaves a sound catalogue, which a second run does not change.

#![no_main]

use std::fs;

use hephkit_fuzz::{ScratchProject, split_first_line};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((extension @ ("csv" | "json" | "yaml"), contents)) = split_first_line(input) else { return };
    let project = ScratchProject::new("", "");
    let name = format!("source.{extension}");
    project.write(&name, contents);
    let source = project.path(&name);
    let import = || project.run(&["import", source.to_str().unwrap()]);
    let spec = || {
        ["hephgen", "errors", "attributes"].map(|it| fs::read_to_string(project.path(&format!("spec/{it}.yaml"))).ok())
    };

    let before = spec();
    let is_whole = import();
    let after = spec();
    if after != before {
        assert!(project.loads_and_generates(), "the import left a catalogue that does not load");
        assert_eq!((import(), spec()), (is_whole, after), "a second import differs");
    }
});
