//! The arrivals board, and the demo that shows it.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use manual::{Session, repository};

use crate::server::Server;
use crate::support::{Folder, eventually};
use crate::two_hotels::*;

#[test]
fn the_demo_needs_nothing_and_leaves_nothing() {
    let folder = Folder::new();
    let arguments = Session::of("docs/hos/board.md").take("hos serve ");
    let mut command = folder.shell(&format!("exec hos serve {arguments} --listen 127.0.0.1:0"));
    let mut child =
        command.env("HOS_STORE", "sqlite:real.db").stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(child.stderr.take().unwrap()).lines().nth(1).unwrap().unwrap();
    let (address, token) = line.split_once("http://").unwrap().1.split_once("/board, and its token is ").unwrap();
    let server = Server { child, address: address.into() };

    assert!(server.read("", "/board").as_str().unwrap().contains(token));
    assert!(column(&server.read(token, &format!("{QUAY}/arrivals?at_risk=true")), "").len() >= 3);
    let delivered = || column(&server.read(token, "/v1/tenants/harbour/producers"), "/deliveries");
    let at_first = delivered();
    eventually(|| (delivered() != at_first).then_some(()));
    assert!(!folder.path("real.db").exists() && !folder.path("hos.db").exists());

    assert!(folder.run("hos serve --demo --listen 0.0.0.0:0").stderr.contains("only on loopback"));
    assert!(folder.run("hos serve --demo --store sqlite:real.db").stderr.contains("cannot be used with"));
}

#[test]
#[ignore = "needs Chromium, and the tools of .ci/setup/client-tools"]
fn the_board_works_in_chromium() {
    let folder = two_hotels();
    let script = repository().join("runtime/hos-cli/tests/hos_consume/board.mjs");
    let tools = repository().join("target/tools");
    folder.ok(&format!("TOOLS='{}' node '{}' >&2", tools.display(), script.display()));
}

#[test]
#[ignore = "needs the tools of .ci/setup/client-tools"]
fn the_boards_scripts_are_well_typed() {
    let options = "--noEmit --allowJs --checkJs --strict --target esnext --module esnext --lib esnext,dom";
    let root = repository().display();
    Folder::new()
        .ok(&format!("'{root}'/target/tools/node_modules/.bin/tsc {options} '{root}'/runtime/hos-cli/board/*.js"));
}
