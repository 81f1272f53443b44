//! Every target and the site together, and the site's search in a browser.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use hephkit_bench::{Contender, Row, grouped, race, run, workspace_root};

use crate::registries::{error, project};
use crate::{clear, hephgen};

const FRAME: Duration = Duration::from_micros(16_667);

pub fn rows() {
    let [_, large] = [(300, 100), (10_000, 3_000)].map(|(count, milliseconds)| {
        let project = project("errors", (0..count).map(error));
        let build = |()| ["generate", "site"].map(|command| run(&mut hephgen(&project, command)));
        let [time] = race([Contender::with_setup(|| clear(&project), build)]);
        Row::new(format!("{} codes to every target and the site", grouped(count)), time)
            .budget(Duration::from_millis(milliseconds))
            .print();
        project
    });
    search(&large.path().join("site"));
}

fn search(site: &Path) {
    let tools = workspace_root().join("target/tools");
    if !tools.exists() {
        return eprintln!("Search is not timed: it needs Chromium and what .ci/setup/client-tools installs.");
    }
    let script = workspace_root().join("bench/src/bin/generator/search.mjs");
    let printed = run(Command::new("node").arg(script).env("TOOLS", tools).env("SITE", site));
    let milliseconds: f64 = serde_json::from_slice(&printed).unwrap();
    let slowest = Duration::from_secs_f64(milliseconds / 1000.0);
    Row::new("Search of 10,000 codes, slowest keystroke or paste to layout", slowest.into()).budget(FRAME).print();
}
