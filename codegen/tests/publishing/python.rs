//! The `python` target.

use std::path::PathBuf;
use std::process::Command;

use crate::project::Project;
use crate::publishing::adapters;
use crate::publishing::clients::{add_package, catalogues, run_in, script, snippet, with_events};
use crate::publishing::support::{between, fixture, succeed, tool};

/// Runs mypy and ruff in generated/python, with the libraries of `python`.
fn lint(project: &Project, python: &str) {
    // The cache saves checking the libraries for each catalogue.
    let cache = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("mypy").join(python);
    let mut mypy = Command::new(tool("python/bin/mypy"));
    mypy.current_dir(project.path("generated/python")).env("MYPY_CACHE_DIR", cache);
    succeed(mypy.args(["--strict", ".", "--python-executable"]).arg(tool(python)));
    run_in(project.path("generated/python"), tool("web/python/bin/ruff"), "check --no-cache --exclude use_*.py .");
}

#[test]
#[ignore = "needs .ci/setup/client-tools and web-frameworks"]
fn python_type_checks_strictly_and_passes_the_vectors() {
    catalogues().iter().for_each(check);
}

pub fn check((catalogue, prefix): &(Project, String)) {
    add_package(catalogue, "python", &format!("{prefix}-catalogue"));
    let folder = || catalogue.path("generated/python");
    run_in(folder(), tool("python/bin/python"), "-W error conformance.py");

    let mut programs =
        Vec::from_iter(snippet(catalogue, prefix, "python").map(|it| ("snippet", format!("body = '{{}}'\n{it}"))));
    match prefix.as_str() {
        "acme" => programs
            .extend([("acme", script("acme.py")), ("manual", manual::block("docs/catalogue/clients.md", "python"))]),
        "typed" => programs.push(("typed", script("typed.py"))),
        "urns" => programs.push(("urns", script("urns.py"))),
        _ => {}
    }
    for (name, text) in programs {
        catalogue.write(&format!("generated/python/use_{name}.py"), text);
        let printed = run_in(folder(), tool("python/bin/python"), &format!("-W error use_{name}.py"));
        assert!(name != "manual" || printed == "30 2\n", "{printed}");
    }
    lint(catalogue, "python/bin/python");
}

#[test]
#[ignore = "needs .ci/setup/client-tools and web-frameworks"]
fn events_are_a_tagged_union_that_holds_every_example() {
    for (project, examples) in with_events() {
        let names = "true: Literal[True] = True\nfalse: Literal[False] = False\nnull = None";
        let imports = "from typing import Literal\nfrom heph_catalogue.events import HosEvent";
        let mut program = format!("{imports}\n{names}\nexamples: list[HosEvent] = {examples}\n");
        if project.has("generated/examples/events/unit.status_changed.json") {
            program += &script("events.py");
        }
        project.write("generated/python/use_events.py", program);
        run_in(project.path("generated/python"), tool("python/bin/python"), "use_events.py");
        lint(&project, "python/bin/python");
    }
}

/// Runs the server on what `pip wheel` makes.
fn server(shop: &Project, framework: &str) -> Command {
    const PYTHON: &str = "web/python/bin/python";
    let source = format!("generated/python/use_{framework}.py");
    std::fs::copy(fixture(&format!("servers/use_{framework}.py")), shop.path(&source)).unwrap();
    lint(shop, PYTHON);
    let wheel = "-m pip wheel --quiet --no-build-isolation --no-deps --no-index generated/python/";
    run_in(shop.path(""), tool(PYTHON), wheel);
    let version = between(&shop.read("generated/python/pyproject.toml"), "version = \"", "\"").to_owned();
    let mut python = Command::new(tool(PYTHON));
    python.arg(fixture(&format!("servers/use_{framework}.py")));
    python.env("PYTHONPATH", shop.path(&format!("shop_errors-{version}-py3-none-any.whl")));
    python
}

#[test]
#[ignore = "needs .ci/setup/client-tools and web-frameworks"]
fn fastapi_sends_only_registered_problems() {
    adapters::check("python: shop-errors", |shop| server(shop, "fastapi"));
}

#[test]
#[ignore = "needs .ci/setup/client-tools and web-frameworks"]
fn starlette_sends_only_registered_problems() {
    adapters::check("python: shop-errors", |shop| server(shop, "starlette"));
}
