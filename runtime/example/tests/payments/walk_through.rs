//! Runs the `console` blocks of docs/payments.md in one shell, and compares what they print.

use std::process::Command;

use crate::replica::{Replica, sqlite};

const PAGE: &str = include_str!("../../../../docs/payments.md");

#[test]
#[ignore = "needs bash, curl and openssl"]
fn the_walk_through_prints_what_the_page_shows() {
    let blocks = PAGE.split("```console\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let (mut script, mut shown) = (String::new(), Vec::new());
    for line in blocks.flat_map(str::lines) {
        match line.strip_prefix("$ ").or(line.strip_prefix("> ")) {
            Some(command) => script.extend([command, "\n"]),
            None => shown.push(line),
        }
    }

    let (store, _folder) = sqlite();
    let replica = Replica::start(&store);
    let script = script.replace("http://127.0.0.1:8080", &replica.origin);
    let output = Command::new("bash").args(["-euc", &script]).env("no_proxy", "*").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let printed = String::from_utf8(output.stdout).unwrap();
    assert_eq!(printed.lines().count(), shown.len(), "{printed}");
    for (printed, shown) in printed.lines().zip(shown) {
        assert!(matches(printed, shown), "the page shows\n{shown}\nand the command printed\n{printed}");
    }
}

/// `...` on the page stands for any text.
fn matches(printed: &str, shown: &str) -> bool {
    let Some((start, rest)) = shown.split_once("...") else { return printed == shown };
    let Some(printed) = printed.strip_prefix(start) else { return false };
    (0..=printed.len()).filter_map(|skipped| printed.get(skipped..)).any(|tail| matches(tail, rest))
}
