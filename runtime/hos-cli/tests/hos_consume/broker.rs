//! A nats-server with JetStream, on a port and in a folder of its own.

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};

use async_nats::jetstream::{self, Context, stream};
use tempfile::TempDir;

use crate::support::eventually;

pub const TOKEN: &str = "open-sesame";

pub struct Broker {
    child: Child,
    port: u16,
    home: TempDir,
}

impl Broker {
    pub fn start() -> Self {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let home = TempDir::new().unwrap();
        Self { child: spawn(port, &home), port, home }
    }

    pub fn url(&self) -> String {
        format!("nats://127.0.0.1:{}", self.port)
    }

    pub fn kill_and_restart(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
        self.child = spawn(self.port, &self.home);
    }

    /// Connects, and creates the stream `HOS` for the subjects under `hos`.
    pub async fn with_stream(&self) -> Context {
        let options = async_nats::ConnectOptions::with_token(TOKEN.into()).retry_on_initial_connect();
        let context = jetstream::new(options.connect(self.url()).await.unwrap());
        let config = stream::Config { name: "HOS".into(), subjects: vec!["hos.>".into()], ..Default::default() };
        context.create_stream(config).await.unwrap();
        context
    }
}

fn spawn(port: u16, home: &TempDir) -> Child {
    // Debian puts it in /usr/sbin, which is not on a user's path.
    let mut command = Command::new("nats-server");
    command.env("PATH", format!("{}:/usr/sbin", std::env::var("PATH").unwrap()));
    command.args(["-js", "-a", "127.0.0.1", "-p", &port.to_string(), "--auth", TOKEN, "-sd"]).arg(home.path());
    let child = command.stderr(Stdio::null()).spawn().expect("nats-server");
    eventually(|| TcpStream::connect(("127.0.0.1", port)).ok());
    child
}

impl Drop for Broker {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
