use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Duration;

use manual::Session;

use crate::project::{Project, outcome};
use crate::publishing::support::{between, browser_script, succeed};

struct Server {
    process: Child,
    address: String,
}

impl Server {
    fn start(catalogue: &Project) -> Self {
        let command =
            format!("serve {}", Session::of("docs/catalogue/site.md").replace("4000", "0").take("hephgen serve "));
        let mut process = catalogue.command(&command).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        // The pipe then closes, which the server must survive.
        let mut line = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        Self { address: between(&line, "http://", "/").to_owned(), process }
    }

    fn ask(&self, host: &str, path: &str) -> String {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        write!(stream, "GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    fn get(&self, path: &str) -> String {
        self.ask(&self.address, path)
    }

    #[track_caller]
    fn wait_for(&self, path: &str, text: &str) -> String {
        for _ in 0..1200 {
            let response = self.get(path);
            if response.contains(text) {
                return response;
            }
            std::thread::sleep(Duration::from_millis(50));
        }
        panic!("{path} never showed {text}: {}", self.get(path));
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

#[test]
fn only_the_site_is_served_and_only_to_this_machine() {
    let acme = Project::acme();
    let server = Server::start(&acme);
    assert!(server.address.starts_with("127.0.0.1:"));
    assert!(server.get("/errors/ACME-PAY-402").contains("Insufficient funds"));
    assert!(server.get("/assets/site.css").contains("content-type: text/css"));
    for path in ["/spec/errors.yaml", "/../spec/errors.yaml", "/errors/ACME-NEW-400/", "/%ff"] {
        let response = server.get(path);
        assert!(response.starts_with("HTTP/1.1 404") && response.contains("assets/not-found.js"), "{path}");
    }
    assert!(server.get("/changelog/feed.xml").contains("content-type: application/xml"));
    assert!(server.ask("rebound.example", "/").starts_with("HTTP/1.1 403"));
    assert!(!acme.path("site").exists());

    let port = server.address.split_once(':').unwrap().1;
    let (code, printed) = outcome(&mut acme.command(&format!("serve --port {port}")));
    assert!(code == 2 && printed.contains("--port"), "{printed}");
}

#[test]
fn a_broken_edit_shows_its_faults_until_a_save_mends_it() {
    let acme = Project::acme();
    let good = acme.read("spec/errors.yaml");
    acme.edit("spec/errors.yaml", "status: 401", "status: <b>");
    let server = Server::start(&acme);
    let faults = server.get("/");
    assert!(faults.starts_with("HTTP/1.1 500") && faults.contains("status: &lt;b&gt;"), "{faults}");

    // Many editors save by renaming a new file over the old one.
    for title in ["Card refused", "Card turned down"] {
        acme.write("spec/new", good.replace("Card declined", title));
        std::fs::rename(acme.path("spec/new"), acme.path("spec/errors.yaml")).unwrap();
        server.wait_for("/errors/ACME-CARD-402/", title);
    }
}

#[test]
fn included_catalogues_and_templates_are_watched() {
    let acme = Project::acme();
    let entry = "- {code: BANK-NET-502, status: 502, title: Bank down, area: NET, detail_hint: H, guidance: G}";
    acme.write("bank/spec/hephgen.yaml", "{prefix: BANK, type_base: 'https://bank.example/', version: 1.0.0}");
    acme.write("bank/spec/errors.yaml", entry.replace("status: 502", "status: 200"));
    acme.write("look/site/assets/site.css", "body { color: red }");
    acme.edit("spec/hephgen.yaml", "include: [heph]", "include: [bank]\ntemplates: look");
    let server = Server::start(&acme);
    acme.write("bank/spec/errors.yaml", entry);
    server.wait_for("/errors/BANK-NET-502/", "<h1>Bank down");
    acme.edit("look/site/assets/site.css", "red", "teal");
    server.wait_for("/assets/site.css", "teal");
}

#[cfg(unix)]
#[test]
fn a_linked_registry_is_watched_where_it_really_is() {
    let acme = Project::acme();
    acme.write("shared/codes/errors.yaml", acme.read("spec/errors.yaml"));
    std::fs::remove_file(acme.path("spec/errors.yaml")).unwrap();
    std::os::unix::fs::symlink("../shared/codes/errors.yaml", acme.path("spec/errors.yaml")).unwrap();
    let server = Server::start(&acme);
    acme.edit("shared/codes/errors.yaml", "Card declined", "Card refused");
    server.wait_for("/errors/ACME-CARD-402/", "Card refused");
}

#[test]
fn an_edit_that_the_lock_refuses_shows_as_a_fault() {
    let acme = Project::acme();
    acme.run("release 9.0.0", 0);
    let server = Server::start(&acme);
    acme.edit("spec/errors.yaml", "Card declined", "Card refused");
    assert!(server.wait_for("/errors/ACME-CARD-402/", "released in 9.0.0").starts_with("HTTP/1.1 500"));
}

#[test]
#[ignore = "needs Chromium and .ci/setup/client-tools"]
fn an_open_page_follows_edits() {
    let acme = Project::acme();
    let server = Server::start(&acme);
    let address = format!("http://{}/", server.address);
    succeed(browser_script("serve.mjs").env("ADDRESS", address).env("REGISTRY", acme.path("spec/errors.yaml")));
}
