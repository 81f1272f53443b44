use crate::INIT;
use crate::project::{Project, assert_has};

const SHEET: &str = "\
code,status,title,detail_hint,guidance
ACME-PAY-402,402,Declined,\"Try again, or see step #2\",\"The café said \"\"no\"\".

Ask: another card?\"
ACME-USR-001,404,no,null,true
";

fn import(sheet: impl AsRef<[u8]>, exit_code: i32) -> (Project, String) {
    let team = Project::empty();
    team.write("codes.csv", sheet);
    let printed = team.run(&format!("{INIT} --from codes.csv"), exit_code);
    (team, printed)
}

fn entries(team: &Project) -> Vec<String> {
    let errors = hephkit_codegen::Project::new(team.path("")).load().unwrap().errors;
    errors
        .iter()
        .map(|e| format!("{}|{}|{}|{}|{}", e.code, e.statuses[0], e.title, e.detail_hint, e.guidance))
        .collect()
}

#[test]
fn a_sheet_reads_the_same_however_it_was_saved() {
    let expected = [
        "ACME-PAY-402|402|Declined|Try again, or see step #2|The café said \"no\".\n\nAsk: another card?",
        "ACME-USR-001|404|no|null|true",
    ];
    let separated = |by: &str| SHEET.replace(',', by).replace(&format!("again{by}"), "again,");
    let utf16 = |text: String| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let variants = [
        SHEET.into(),
        format!("\u{feff}{}", SHEET.replace('\n', "\r\n")).into_bytes(),
        format!("sep=;\n{}", separated(";")).into_bytes(),
        utf16(separated("\t")),
        format!("Our codes,,,,\n,,,,\n\n{SHEET},,,,\n\n").into_bytes(),
        SHEET.replace("code,status,title,detail_hint", " Error Code ,HTTP status,TITLE,Message").into_bytes(),
        SHEET.replace(",402,", ",402.0,").replace(",404,", ", 404 Not Found ,").into_bytes(),
        SHEET.replace('-', "_").into_bytes(),
        SHEET.replace("ACME-PAY", "pay").trim_end().into(),
    ];
    for variant in variants {
        assert_eq!(entries(&import(&variant, 0).0), expected, "{}", String::from_utf8_lossy(&variant));
    }
}

#[test]
fn rows_that_need_attention_are_named_and_kept_while_the_rest_generate() {
    let (team, printed) = import(
        "code,status,title,retired,replaced by\n\
         ACME-PAY-402,402,Declined\n\
         ACME-PAY-402,402,Twice\n\
         E1001,400,Old style\n\
         ACME-PAY-400,400 or 422,Unsure\n\
         ACME-PAY-409,409,Stray,,,comma\n\
         ACME-PAY-410,410,Gone,0.1,ACME-PAY-400\n",
        1,
    );
    assert_has(&printed, &["imported 1 of 6 rows", "codes.csv:2:", "written twice", "more cells"]);
    for line in 3..=7 {
        assert_has(&printed, &[&format!("--> codes.csv:{line}:")]);
    }
    assert_has(&team.read("spec/errors.yaml"), &["Twice", "E1001", "400 or 422", "comma", "Gone"]);
    assert_eq!(entries(&team).len(), 1);
    team.run("generate", 0);
}

#[test]
fn a_retired_column_may_say_yes_no_or_since_when() {
    let (team, _) =
        import("code,status,title,retired\nPAY-400,400,A,Yes\nPAY-401,401,B,FALSE\nPAY-402,402,C,0.0.9\n", 0);
    let errors = hephkit_codegen::Project::new(team.path("")).load().unwrap().errors;
    let retired = Vec::from_iter(errors.iter().map(|error| error.retired));
    assert_eq!(retired, ["0.1.0".parse().ok(), None, "0.0.9".parse().ok()]);
}

#[test]
fn a_description_never_becomes_text_for_the_wire() {
    let (team, printed) = import("Code,Status,Name,Description\nPAY-402,402,Declined,See table cards_v2\n", 0);
    assert_eq!(entries(&team), ["ACME-PAY-402|402|Declined|Declined|See table cards_v2"]);
    assert_has(&printed, &["\"Description\" as `guidance`", "used the title as `detail_hint` in 1 row (line 2)"]);
}

#[test]
fn other_columns_are_kept_as_comments_that_stay_comments() {
    let (team, _) = import("code,http status,title,status,owner\nPAY-402,402,Declined,Active,\"Ops\n- code: X\"\n", 0);
    assert_has(&team.read("spec/errors.yaml"), &["# status: Active\n", "# owner: Ops\\n- code: X\n"]);
    assert_eq!(entries(&team).len(), 1);
}

#[test]
fn a_sheet_that_cannot_be_read_for_sure_writes_nothing() {
    let cases: [(&[u8], &str); 4] = [
        (b"a,b\n1,2\n", "no row has the headings"),
        (b"code,status,title\n", "no rows"),
        (b"code,status,title\nPAY-402,402,\"Declined\nPAY-409,409,Conflict\n", "not closed"),
        (b"code,status,title\nPAY-402,402,Caf\xe9\n", "not valid UTF-8"),
    ];
    for (sheet, cause) in cases {
        let (team, printed) = import(sheet, 1);
        assert_has(&printed, &[cause, "codes.csv:"]);
        assert!(!team.has("spec"));
    }
}
