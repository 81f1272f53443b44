//! `cargo xtask bench`: runs the binaries of the bench package, whose rows make one Markdown table.

use std::io;

use crate::shell::{Failure, cargo, root};

pub fn run(wanted: &[String]) -> Result<(), Failure> {
    let known = areas().map_err(|error| Failure::Usage(format!("cannot list bench/src/bin: {error}")))?;
    if let Some(unknown) = wanted.iter().find(|area| !known.contains(area)) {
        return Err(Failure::Usage(format!("no area is called `{unknown}`; choose from {}", known.join(", "))));
    }
    println!("| Job | hephkit | Peak memory | Peer or floor | Ratio | Target |\n|---|--:|--:|---|--:|---|");
    known.iter().filter(|area| wanted.is_empty() || wanted.contains(area)).try_for_each(|area| {
        cargo(&format!("run --quiet --release --package hephkit-bench --features {area} --bin {area}"))
    })
}

fn areas() -> io::Result<Vec<String>> {
    let mut areas = Vec::new();
    for entry in root().join("bench/src/bin").read_dir()? {
        areas.extend(entry?.path().file_stem().map(|stem| stem.to_string_lossy().into_owned()));
    }
    areas.sort();
    Ok(areas)
}
