//! `transcribe` and `verify-source`, on small lists written here.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use crate::pipeline::support::{Project, assert_has, expect, hephgen, repository};

const PIN: &str = "spec/currencies.source.yaml";
const REGISTRY: &str = "spec/currencies.yaml";
const WITHDRAWN: &str = "spec/currencies.withdrawn.yaml";

/// Each row is a code, a number, minor units and a name, with spaces between them.
fn list_one(published: &str, rows: &[&str]) -> String {
    let row = |row: &&str| {
        let [code, number, units, name] = Vec::from_iter(row.splitn(4, ' '))[..] else { panic!("{row}") };
        let name = format!("<CcyNm{}>{name}</CcyNm>", if code == "CLF" { " IsFund=\"true\"" } else { "" });
        let facts = format!("<Ccy>{code}</Ccy><CcyNbr>{number}</CcyNbr><CcyMnrUnts>{units}</CcyMnrUnts>");
        format!("<CcyNtry><CtryNm>LAND\u{a0}</CtryNm>{name}{facts}</CcyNtry>\r\n")
    };
    let nowhere = "<CcyNtry><CtryNm>ANTARCTICA</CtryNm><CcyNm>No universal currency</CcyNm></CcyNtry>";
    let rows: String = rows.iter().map(row).collect();
    format!(
        "<?xml version=\"1.0\"?>\r\n<ISO_4217 Pblshd=\"{published}\"><CcyTbl>\r\n{rows}{nowhere}</CcyTbl></ISO_4217>"
    )
}

fn old() -> String {
    list_one("2024-06-25", &["EUR 978 2 Euro", "ANG 532 2 Guilder", "XAU 959 N.A. Gold", "ISK 352 2 Krona"])
}

fn new() -> String {
    list_one("2026-01-01", &["EUR 978 2 Euro", "XCG 532 2 Guilder", "ISK 352 0 Krona"])
}

fn pinned() -> Project {
    let project = Project::new().with("old.xml", old()).with("new.xml", new());
    project.run("transcribe old.xml", 0);
    project
}

#[test]
fn an_edition_is_folded_sorted_and_quoted() {
    let rows = [
        "EUR 978 2 Euro",
        "TOP 776 2 Pa’anga #1: \"one\"",
        "EUR 978 2 Euro",
        "AUD 036 2 Australian\r\n  Dollar ",
        "CLF 990 4 Fomento",
        "XAU 959 N.A. Gold &amp; more",
    ];
    let project = Project::new().with("list.xml", list_one("2026-01-01", &rows));
    assert_has(&project.run("transcribe list.xml", 0), &["added AUD", "5 codes, 4 accepted"]);
    let expected = [
        "\n- code: AUD\n  numeric: '036'\n  name: \"Australian Dollar\"\n  minor_units: 2\n- code: CLF\n",
        "name: \"Pa’anga #1: \\\"one\\\"\"\n",
        "name: \"Gold & more\"\n  minor_units: 'N.A.'\n",
    ];
    assert_has(&project.read(REGISTRY), &expected);
    project.run("verify-source list.xml", 0);
    project.run("generate", 0);
}

#[test]
fn rows_that_disagree_are_refused_and_nothing_is_written() {
    let project = Project::new().with("list.xml", list_one("2026-01-01", &["EUR 978 2 Euro", "EUR 978 3 Euro"]));
    assert_has(&project.run("transcribe list.xml", 1), &["`EUR` disagree on its minor units", "3 here", "2 here"]);
    assert_eq!(project.files("spec").len(), 2);
}

#[test]
fn a_file_that_is_not_list_one_is_refused() {
    let deep = "<a>".repeat(100_000);
    for text in ["<html></html>", "code,name", "", &list_one("2026-01-01", &[]), &old()[..200], &deep] {
        let project = pinned().with("list.xml", text);
        let before = project.files("spec");
        assert_has(&project.run("transcribe list.xml", 1), &["List One"]);
        assert!(project.files("spec") == before);
    }
}

#[test]
fn a_newer_edition_lists_its_changes_and_keeps_withdrawn_currencies() {
    let project = pinned();
    let expected = ["withdrew ANG", "changed ISK: minor_units `2` to `0`", "removed XAU", "added XCG"];
    assert_has(&project.run("transcribe new.xml", 0), &expected);
    let kept = "- code: ANG\n  numeric: '532'\n  name: \"Guilder\"\n  minor_units: 2\n  last_listed: \"2024-06-25\"\n";
    assert_eq!(project.read(WITHDRAWN).split_once('\n').unwrap().1, kept);
    project.run("generate", 0);
    assert_has(&project.read("generated/src/withdrawn_currency.rs"), &["Ang,"]);

    let before = project.files("spec");
    assert_has(&project.run("transcribe old.xml", 1), &["older than the pinned one", "--allow-older"]);
    assert!(project.files("spec") == before);
    project.run("transcribe old.xml --allow-older", 0);
    assert!(!project.read(WITHDRAWN).contains("ANG"));
}

#[test]
fn the_pin_keeps_its_comments() {
    let project = pinned();
    project.edit(PIN, "\"SIX Group\"", "\"SIX #1 Group\"  # Not ISO itself.");
    project.edit(PIN, "published:", "\n# Reviewed by treasury.\npublished:");
    project.append(PIN, "retrieved: 2024-07-01 # Through the proxy.\n# Ask before moving on.\n");
    project.run("transcribe new.xml", 0);
    let pin = project.read(PIN);
    let expected = [
        "\npublisher: \"SIX #1 Group\"  # Not ISO itself.\n",
        "\n\n# Reviewed by treasury.\npublished: \"2026-01-01\"\n",
        "\n# Through the proxy.\n",
        "\n# Ask before moving on.\n",
    ];
    assert_has(&pin, &expected);
    assert!(pin.starts_with("# The edition") && !pin.contains("retrieved"));
    project.run("transcribe new.xml", 0);
    assert_eq!(project.read(PIN), pin);
    project.run("verify-source new.xml", 0);
}

#[test]
fn the_pins_facts_about_an_edition_last_only_as_long_as_it_does() {
    let project = pinned();
    project.run("transcribe old.xml --mirror iso4217==1.12.20240625 --amendment 177", 0);
    project.write(PIN, project.read(PIN) + "archive_url: https://archive.example/old.xml\nretrieved: 2024-07-01\n");
    let keys = ["mirror: \"iso4217==1.12.20240625\"", "amendment: \"177\"", "archive_url", "retrieved"];
    project.run("transcribe old.xml", 0);
    assert_has(&project.read(PIN), &keys);
    project.run("transcribe new.xml", 0);
    assert!(keys.iter().all(|key| !project.read(PIN).contains(key)));
    project.run("transcribe new.xml --mirror=./local.whl", 2);
}

#[test]
fn a_hand_edit_shows_offline_and_verify_source_names_both_values() {
    let project = pinned();
    project.edit(REGISTRY, "\"Euro\"\n  minor_units: 2", "\"Euro\"\n  minor_units: 3");
    project.edit(REGISTRY, "code: XAU", "code: XAB");
    assert_has(&project.faults()[0], &["spec/currencies.yaml has been edited"]);
    project.run("check", 1);
    let expected = [
        "EUR: minor_units is `3` in the registry and `2` in List One",
        "XAB: in the registry (minor_units N.A.), but not in List One",
        "XAU: in List One (minor_units N.A.), but not in the registry",
    ];
    assert_has(&project.run("verify-source old.xml", 1), &expected);
}

#[test]
fn currencies_that_have_lost_their_pin_do_not_pass_in_silence() {
    let project = pinned();
    assert!(!project.run("generate", 0).contains("warning"));
    std::fs::remove_file(project.path(PIN)).unwrap();
    for command in ["generate", "check", "check --format json", "check --format github"] {
        assert_has(&project.run(command, 0), &["warning", "spec/currencies.source.yaml is missing"]);
    }
}

#[test]
fn names_may_repeat_and_neither_an_x_nor_a_fund_flag_decides_acceptance() {
    let rows = ["VED 926 2 Bolívar", "VES 928 2 Bolívar", "XAF 950 0 CFA", "CLF 990 4 Fund", "XTS 963 N.A. Test"];
    let project = Project::new().with("list.xml", list_one("2026-01-01", &rows));
    assert_has(&project.run("transcribe list.xml", 0), &["5 codes, 4 accepted"]);
    project.run("generate --only rust", 0);
    assert_has(&project.read("generated/src/currency.rs"), &["Self::Ved", "Self::Ves", "Self::Xaf", "Self::Clf"]);
}

#[test]
fn comments_and_quoting_are_not_edits() {
    let project = pinned();
    project.edit(REGISTRY, "name: \"Euro\"", "# Ours.\n  name: Euro");
    project.run("generate", 0);
}

#[test]
fn a_typed_in_code_never_becomes_a_withdrawn_currency() {
    let project = pinned();
    project.write(REGISTRY, project.read(REGISTRY) + "- {code: BTC, numeric: '000', name: Coin, minor_units: 8}\n");
    assert_has(&project.run("transcribe new.xml", 1), &["edited by hand"]);
    assert_has(&project.run("transcribe old.xml", 0), &["removed BTC"]);
    assert!(!project.path(WITHDRAWN).exists());
    project.run("generate", 0);
}

#[test]
fn other_bytes_fail_the_pin() {
    let project = pinned().with("lf.xml", old().replace("\r\n", "\n"));
    assert_has(&project.run("verify-source lf.xml", 1), &["does not match the pin", "from CRLF to LF"]);
    assert_has(&project.run("verify-source new.xml", 1), &["does not match the pin", "ISK: minor_units is `2`"]);
    project.edit(PIN, "2024-06-25", "2024-06-26");
    assert_has(&project.run("verify-source old.xml", 1), &["the file is dated 2024-06-25"]);
}

#[test]
fn nothing_to_read_is_exit_2() {
    assert_has(&pinned().run("verify-source absent.xml", 2), &["cannot read absent.xml"]);
    assert_has(&Project::new().with("old.xml", old()).run("verify-source old.xml", 2), &["no pin"]);
}

/// Points the pin at a server of this test's, which has `/old.xml` and `/new.xml`.
fn served(archive: &str, current: &str) -> Project {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().map(Result::unwrap) {
            let head =
                Vec::from_iter(BufReader::new(&stream).lines().map(Result::unwrap).take_while(|l| !l.is_empty()));
            let (status, body) = match head[0].split(' ').nth(1).unwrap() {
                "/old.xml" => (200, old()),
                "/new.xml" => (200, new()),
                _ => (404, String::new()),
            };
            write!(stream, "HTTP/1.1 {status} \r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}", body.len())
                .unwrap();
        }
    });
    let project = pinned();
    let pin = project.read(PIN);
    let rest = Vec::from_iter(pin.lines().filter(|line| !line.starts_with("url:"))).join("\n");
    project.write(PIN, format!("{rest}\narchive_url: http://{address}/{archive}\nurl: http://{address}/{current}\n"));
    project
}

#[test]
#[ignore = "needs curl"]
fn without_a_mirror_the_archive_and_then_the_url_are_tried() {
    let verify =
        |project: &Project, exit_code| expect(project.command("verify-source").env("no_proxy", "*"), exit_code);
    verify(&served("old.xml", "new.xml"), 0);
    assert_has(&verify(&served("gone", "new.xml"), 1), &["does not match the pin"]);
    assert_has(&verify(&served("gone", "gone"), 2), &["cannot get the pinned edition", "404"]);

    let project = served("gone", "old.xml");
    verify(&project, 0);
    project.edit(PIN, "old.xml", "gone");
    verify(&project, 0);
    let cached = project.files("target").into_keys().next().unwrap();
    project.write(&format!("target/{}", cached.display()), new());
    verify(&project, 2);
}

#[test]
#[ignore = "needs pip"]
fn a_mirror_that_cannot_be_reached_is_exit_2() {
    let project = served("old.xml", "old.xml");
    project.run("transcribe old.xml --mirror iso4217==1.12.20240625", 0);
    let report = expect(project.command("verify-source").env("PIP_NO_INDEX", "1"), 2);
    assert_has(&report, &["cannot get the pinned edition from iso4217==1.12.20240625"]);
}

#[test]
#[ignore = "needs pip and a package index"]
fn our_registry_is_what_its_mirror_derives_to() {
    assert_has(&expect(&mut hephgen(repository(), "verify-source"), 0), &["2026-01-01", "178 codes"]);
}
