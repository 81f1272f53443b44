//! The `python` target.

use std::path::PathBuf;
use std::process::Command;

use crate::clients::{catalogues, run_in, script, snippet};
use crate::project::Project;
use crate::support::{succeed, tool};

#[test]
#[ignore = "needs .ci/setup/client-tools"]
fn python_type_checks_strictly_and_passes_the_vectors() {
    catalogues().iter().for_each(check);
}

pub fn check((catalogue, prefix): &(Project, String)) {
    let folder = || catalogue.path("generated/python");
    let mut programs = vec![("vectors", script("vectors.py").replace("acme_", &format!("{prefix}_")))];
    let start = format!("from {prefix}_catalogue import *\nbody = '{{}}'");
    programs.extend(snippet(catalogue, prefix, "python").map(|snippet| ("snippet", format!("{start}\n{snippet}"))));
    match prefix.as_str() {
        "acme" => programs
            .extend([("acme", script("acme.py")), ("manual", manual::block("docs/catalogue/clients.md", "python"))]),
        "typed" => programs.push(("typed", script("typed.py"))),
        _ => {}
    }
    for (name, text) in programs {
        catalogue.write(&format!("generated/python/{name}.py"), text);
        let printed = run_in(folder(), tool("python/bin/python"), &format!("-W error {name}.py"));
        assert!(name != "manual" || printed == "30 2\n", "{printed}");
    }
    // The cache saves checking the standard library for each catalogue.
    let cache = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("mypy");
    succeed(
        Command::new(tool("python/bin/mypy"))
            .current_dir(folder())
            .args(["--strict", "."])
            .env("MYPY_CACHE_DIR", cache),
    );
}
