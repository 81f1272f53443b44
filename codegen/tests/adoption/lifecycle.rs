use std::process::Command;

use crate::adoption::INIT;
use crate::project::{Project, assert_has};

const ERRORS: &str = "spec/errors.yaml";

/// Compiles the generated crate with warnings denied, then builds and runs `body` against it the same way.
fn run_program(team: &Project, body: &str) -> Result<String, String> {
    team.run("generate", 0);
    team.write("main.rs", format!("use acme::ErrorCode;\nfn main() {{ {body} }}"));
    let run = |command: &mut Command| {
        let output = command.current_dir(team.path("")).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
    };
    let rustc =
        |arguments: &str| run(Command::new("rustc").args(["--edition=2024", "-Dwarnings"]).args(arguments.split(' ')));
    rustc("--crate-type=lib --crate-name=acme generated/src/lib.rs").unwrap();
    rustc("--extern acme=libacme.rlib main.rs")?;
    run(&mut Command::new(team.path("main")))
}

#[test]
fn a_code_is_added_reworded_released_and_retired() {
    let team = Project::empty();
    let by_name = "print!(\"{}\", ErrorCode::Pay409.title())";
    team.run(INIT, 0);
    assert_has(&run_program(&team, by_name).unwrap_err(), &["Pay409"]);

    team.append(
        ERRORS,
        "- code: ACME-PAY-409\n  status: 409\n  title: Payed\n  area: PAY\n  detail_hint: H\n  guidance: G\n",
    );
    assert_eq!(run_program(&team, by_name).unwrap(), "Payed");

    team.edit(ERRORS, "Payed", "Already paid");
    assert_eq!(run_program(&team, by_name).unwrap(), "Already paid");

    team.run("release 1.0.0", 0);
    team.append(ERRORS, "  retired: 1.1.0\n  replaced_by: ACME-PAY-402\n");
    team.run("release 1.1.0", 0);
    assert_has(&run_program(&team, by_name).unwrap_err(), &["deprecated", "1.1.0"]);
    let by_text = "print!(\"{}\", \"ACME-PAY-409\".parse::<ErrorCode>().unwrap().status())";
    assert_eq!(run_program(&team, by_text).unwrap(), "409");
}
