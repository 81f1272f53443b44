//! A running `payments`, and a client for it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, mpsc};
use std::thread::JoinHandle;
use std::time::Duration;

use reqwest::{Client, RequestBuilder};
use serde_json::{Value, json};
use tempfile::TempDir;

pub struct Replica {
    pub origin: String,
    pub process: Child,
    log: Option<JoinHandle<String>>,
}

impl Replica {
    pub fn start(store: &str) -> Self {
        Self::with_lease(store, Duration::from_secs(1))
    }

    pub fn with_lease(store: &str, lease: Duration) -> Self {
        let (output, writer) = std::io::pipe().unwrap();
        let process = payments(&["--listen", "127.0.0.1:0", "--store", store, "--lease", &lease.as_secs().to_string()])
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .spawn()
            .unwrap();
        let (announce, announced) = mpsc::channel();
        let log = std::thread::spawn(move || {
            let lines = BufReader::new(output).lines().map_while(Result::ok).inspect(|line| {
                if let Some((_, rest)) = line.split_once("listening on ") {
                    announce.send(rest.split('"').next().unwrap().to_owned()).unwrap();
                }
            });
            lines.collect::<Vec<_>>().join("\n")
        });
        let Ok(origin) = announced.recv() else { panic!("payments did not start: {}", log.join().unwrap()) };
        Self { origin, process, log: Some(log) }
    }

    /// Two replicas that set the store up at the same moment.
    pub fn pair(store: &str) -> [Self; 2] {
        std::thread::scope(|scope| [(); 2].map(|()| scope.spawn(|| Self::start(store))).map(|it| it.join().unwrap()))
    }

    /// Asks the process to stop, and gives all that it wrote.
    pub fn stop(mut self) -> String {
        assert!(Command::new("kill").arg(self.process.id().to_string()).status().unwrap().success());
        self.log.take().unwrap().join().unwrap()
    }

    pub async fn charges(&self, token: &str) -> Vec<Value> {
        let response = client().get(format!("{}/v1/charges", self.origin)).bearer_auth(token).send().await.unwrap();
        serde_json::from_slice(&response.error_for_status().unwrap().bytes().await.unwrap()).unwrap()
    }
}

impl Drop for Replica {
    fn drop(&mut self) {
        // On Unix this is SIGKILL.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub fn payments(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_payments"));
    command.args(args).env_clear().stdin(Stdio::null());
    command
}

/// A store URL, and the folder that must outlive it.
pub fn sqlite() -> (String, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    (format!("sqlite:{}", folder.path().join("payments.db").display()), folder)
}

/// Its connections are not kept, since each belongs to the runtime of one test.
pub fn client() -> &'static Client {
    static CLIENT: LazyLock<Client> =
        LazyLock::new(|| Client::builder().no_proxy().pool_max_idle_per_host(0).build().unwrap());
    &CLIENT
}

pub fn charge(origin: &str, token: &str, key: &str, cents: usize) -> RequestBuilder {
    client()
        .post(format!("{origin}/v1/charges"))
        .bearer_auth(token)
        .header("idempotency-key", key)
        .header("content-type", "application/json")
        .body(json!({"price": {"amount": cents.to_string(), "currency": "USD"}}).to_string())
}
