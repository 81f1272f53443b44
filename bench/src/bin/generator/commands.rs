//! The commands other than `generate`. None has a peer, so each is held to its own time on a tenth of the input.

use std::fs;

use hephkit_bench::{run, time_and_peak_of};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::registries::{area_and_status, error, letters, project};
use crate::{clear, hephgen, tenfold};

pub fn on_a_catalogue() {
    const CODES: usize = 1_000;
    let projects = [CODES, CODES * 10].map(|count| project("errors", (0..count).map(error)));
    let measure = |size: usize, arguments: &str| time_and_peak_of(&hephgen(&projects[size], arguments));
    tenfold("codes: `site`", CODES, |size| {
        clear(&projects[size]);
        measure(size, "site")
    });
    tenfold("codes: `release`", CODES, |size| {
        let _ = fs::remove_file(projects[size].path().join("spec/released.lock"));
        measure(size, "release 1.0.0")
    });
    tenfold("released codes: `check`", CODES, |size| measure(size, "check"));
    tenfold("released codes: `explain`", CODES, |size| measure(size, "explain AAAA-404"));
    for registry in projects.iter().map(|project| project.path().join("spec/errors.yaml")) {
        fs::write(&registry, fs::read_to_string(&registry).unwrap().replace("try again", "retry")).unwrap();
    }
    tenfold("changed codes: `diff`", CODES, |size| measure(size, "diff"));
}

pub fn imports() {
    const CODES: usize = 1_000;
    let row = |index| {
        let (area, status) = area_and_status(index);
        format!(
            "ACME-{area}-{status};{status};Step {index} failed;\"Check it; then retry.\";Raise the limit of step {index}.\r\n"
        )
    };
    tenfold("rows of CSV: `init --from`", CODES, |size| {
        let folder = TempDir::new().unwrap();
        let rows = String::from_iter((0..[CODES, CODES * 10][size]).map(row));
        fs::write(folder.path().join("codes.csv"), format!("Code;Status;Title;Message;Notes\r\n{rows}")).unwrap();
        time_and_peak_of(&hephgen(&folder, "init --prefix ACME --type-base https://acme.example/ --from codes.csv"))
    });

    /// About as many as List One has.
    const ROWS: usize = 280;
    let row = |index: usize| {
        let code = letters(index / 3);
        let number = index / 3 + 1;
        format!(
            "<CcyNtry><CtryNm>Land {index}</CtryNm><CcyNm>Crown {number}</CcyNm><Ccy>{code}</Ccy>\
             <CcyNbr>{number:03}</CcyNbr><CcyMnrUnts>2</CcyMnrUnts></CcyNtry>\r\n"
        )
    };
    let projects = [ROWS, ROWS * 10].map(|count| {
        let project = project("errors", (0..1).map(error));
        let rows = String::from_iter((0..count).map(row));
        let list = format!("<ISO_4217 Pblshd=\"2026-01-01\"><CcyTbl>{rows}</CcyTbl></ISO_4217>");
        fs::write(project.path().join("list.xml"), list).unwrap();
        project
    });
    for command in ["transcribe", "verify-source"] {
        tenfold(&format!("rows of List One: `{command}`"), ROWS, |size| {
            time_and_peak_of(&hephgen(&projects[size], &format!("{command} list.xml")))
        });
    }
}

pub fn audit() {
    const RESPONSES: usize = 10_000;
    let project = project("errors", (0..300).map(error));
    run(&mut hephgen(&project, "generate --only=vectors"));
    let vectors: Value =
        serde_json::from_slice(&fs::read(project.path().join("generated/vectors/errors.json")).unwrap()).unwrap();
    let bodies = Vec::from_iter(vectors["cases"].as_array().unwrap().iter().map(|case| &case["expect"]["body"]));

    let from_curl = |body: &&Value| {
        format!("HTTP/1.1 {} \r\ncontent-type: application/problem+json\r\n\r\n{body}\n", body["status"])
    };
    let har_entry = |body: &&Value| {
        let media_type = "application/problem+json";
        json!({
            "request": { "method": "POST", "url": "https://api.acme.example/v1/orders?page=2" },
            "response": {
                "status": body["status"],
                "headers": [{ "name": "Content-Type", "value": media_type }],
                "content": { "mimeType": media_type, "text": body.to_string() },
            },
        })
    };
    for (size, count) in [RESPONSES, RESPONSES * 10].into_iter().enumerate() {
        let bodies = || bodies.iter().cycle().take(count);
        let har = json!({ "log": { "entries": Value::from_iter(bodies().map(har_entry)) } });
        fs::write(project.path().join(format!("{size}.har")), har.to_string()).unwrap();
        fs::write(project.path().join(format!("{size}.txt")), String::from_iter(bodies().map(from_curl))).unwrap();
    }
    for (source, extension) in [("curl", "txt"), ("a HAR file", "har")] {
        tenfold(&format!("problems from {source}: `audit`"), RESPONSES, |size| {
            time_and_peak_of(&hephgen(&project, &format!("audit {size}.{extension}")))
        });
    }
}
