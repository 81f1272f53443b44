//! Starts a real server for an adapter, records every kind of error, and has `audit` judge them.
//!
//! A server binds a free port of 127.0.0.1, prints it alone on a line, and logs to standard error. Its routes are those
//! of [`EXCHANGES`], and its sources are in servers/.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::project::{Project, assert_has};
use crate::publishing::audit::audit;
use crate::publishing::support::{between, fixture, succeed};

/// In every request, exception and body that must not reach the caller.
const SECRET: &str = "hunter2";
const TRACE_ID: &str = "4bf92f3577b34da6a3ce929d0e0e4736";

/// A request, its JSON body, and the status and some text of the response.
type Exchange = (&'static str, &'static str, u16, &'static [&'static str]);

const EXCHANGES: &[Exchange] = &[
    ("GET /nowhere/hunter2", "", 404, &[]),
    ("DELETE /orders", "", 405, &["\nallow: ", "post"]),
    ("POST /orders", r#"{"quantity": hunter2"#, 422, &[r##""pointer":"#""##, "is not valid json"]),
    ("POST /orders", r#"{"quantity": "hunter2"}"#, 422, &[r##""pointer":"#/quantity""##]),
    ("POST /orders", "{}", 422, &[r##""pointer":"#/quantity""##]),
    // The server throws InsufficientFunds.
    ("GET /funds", "", 402, &["\nretry-after: 60", r#""balance":30"#, "the balance is 30.", "/accounts/7"]),
    ("GET /crash", "", 500, &[]),
    // It fails in the framework's own way.
    ("GET /private", "", 401, &["\nwww-authenticate: bearer"]),
    // It writes a plain response, and then one with a status that has no code.
    ("GET /bare", "", 429, &["\nretry-after: 5"]),
    ("GET /teapot", "", 400, &[]),
];

/// Checks the server that `start` prepares in a generated project. `package` is the target's line in `packages`.
pub fn check(package: &str, start: impl Fn(&Project) -> Command) {
    for shop in [Project::copy_of(&fixture("servers/heph")), imported()] {
        shop.append("spec/errors.yaml", &read("servers/insufficient_funds.yaml"));
        choose_target(&shop, package);
        shop.run("generate", 0);
        check_server(&shop, &Server::start(&shop, start(&shop)));
    }
}

/// Has its own body and no `replaces`, so its codes for bare statuses are found by name.
fn imported() -> Project {
    let shop = Project::empty().with("codes.csv", read("servers/imported/codes.csv"));
    shop.run("init --prefix SHOP --type-base https://shop.example/errors/ --from codes.csv", 0);
    shop.append("spec/hephgen.yaml", &read("servers/imported/body.yaml"));
    shop
}

fn read(path: &str) -> String {
    std::fs::read_to_string(fixture(path)).unwrap()
}

fn choose_target(shop: &Project, package: &str) {
    let mut settings: serde_yaml::Value = serde_yaml::from_str(&shop.read("spec/hephgen.yaml")).unwrap();
    settings["packages"] = serde_yaml::from_str(package).unwrap();
    settings["targets"] = vec![package.split_once(':').unwrap().0].into();
    shop.write("spec/hephgen.yaml", serde_yaml::to_string(&settings).unwrap());
}

fn check_server(shop: &Project, server: &Server) {
    let traced = format!("00-{TRACE_ID}-00f067aa0ba902b7-01");
    let mut recording = String::new();
    for &(request, body, status, parts) in EXCHANGES {
        let response = server.send(request, body, &traced);
        assert_eq!(between(&response, " ", " "), status.to_string(), "{request}: {response}");
        assert_has(&response.to_lowercase(), &[parts, &[TRACE_ID]].concat());
        assert!(!response.contains(SECRET), "{request}: {response}");
        recording += &(response + "\n");
    }
    let untraced = server.send("GET /nowhere", "", &traced.replace("00f067aa0ba902b7", "0000000000000000"));
    assert!(!untraced.contains(TRACE_ID), "{untraced}");

    let (code, report): (_, Value) = audit(shop, recording + &untraced);
    let outcome = json!([code, report["error_responses"], report["diagnostics"]]);
    assert_eq!(outcome, json!([0, EXCHANGES.len() + 1, []]), "{report:#}");
    assert_has(&shop.read("server.log"), &[SECRET, TRACE_ID]);

    assert!(server.send("POST /orders", r#"{"quantity": 2}"#, &traced).starts_with("HTTP/1.1 20"));
    for (request, status, body) in [("GET /ok", "200", "ok"), ("GET /verbatim", "503", "down")] {
        let response = server.send(request, "", &traced);
        assert_eq!((between(&response, " ", " "), response.split_once("\r\n\r\n").unwrap().1), (status, body));
    }
}

struct Server {
    process: Child,
    port: String,
}

impl Server {
    fn start(shop: &Project, mut command: Command) -> Self {
        let log = File::create(shop.path("server.log")).unwrap();
        let mut server = Self { process: command.stdout(Stdio::piped()).stderr(log).spawn().unwrap(), port: "".into() };
        BufReader::new(server.process.stdout.as_mut().unwrap()).read_line(&mut server.port).unwrap();
        assert!(server.port.trim().parse::<u16>().is_ok(), "{}{}", server.port, shop.read("server.log"));
        server
    }

    /// The response, as `curl -i` records it.
    fn send(&self, request: &str, body: &str, traceparent: &str) -> String {
        let (method, path) = request.split_once(' ').unwrap();
        let mut curl = Command::new("curl");
        curl.args(["-sSi", "--noproxy", "*", "--max-time", "60", "-X", method]);
        curl.args(["-H", &format!("traceparent: {traceparent}")]);
        if !body.is_empty() {
            curl.args(["-H", "content-type: application/json", "--data-raw", body]);
        }
        succeed(curl.arg(format!("http://127.0.0.1:{}{path}", self.port.trim())))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
