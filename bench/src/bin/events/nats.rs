//! A nats-server, and the few lines of its protocol that filling a stream takes.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

pub struct Broker {
    pub url: String,
    child: Child,
    connection: BufReader<TcpStream>,
    _home: TempDir,
}

impl Broker {
    pub fn start() -> Self {
        let address = TcpListener::bind("127.0.0.1:0").and_then(|it| it.local_addr()).expect("a free port");
        let home = TempDir::new().expect("a temporary folder");
        let mut command = Command::new("nats-server");
        command.env("PATH", format!("{}:/usr/sbin", std::env::var("PATH").unwrap_or_default()));
        command.args(["-js", "-a", "127.0.0.1", "-p", &address.port().to_string(), "-sd"]).arg(home.path());
        let child = command.stderr(Stdio::null()).spawn().expect("nats-server");
        let connect = |_| {
            std::thread::sleep(Duration::from_millis(50));
            TcpStream::connect(address).ok()
        };
        let mut connection = (0..200).find_map(connect).expect("nats-server listens");
        connection.write_all(b"CONNECT {\"verbose\":false}\r\nSUB answers 1\r\n").expect("an open connection");
        Self { url: format!("nats://{address}"), child, connection: BufReader::new(connection), _home: home }
    }

    pub fn ask(&mut self, subject: &str, request: &str) -> Value {
        self.send(subject, "answers", request.as_bytes());
        self.next_answer()
    }

    /// Waits for the stream to store each thousand.
    pub fn publish_all(&mut self, subject: &str, messages: &[&[u8]]) {
        for messages in messages.chunks(1000) {
            let (last, others) = messages.split_last().expect("no chunk is empty");
            others.iter().for_each(|message| self.send(subject, "", message));
            self.send(subject, "answers", last);
            self.next_answer();
        }
    }

    fn send(&mut self, subject: &str, reply_to: &str, payload: &[u8]) {
        let head = format!("PUB {subject} {reply_to} {}\r\n", payload.len());
        self.connection.get_mut().write_all(&[head.as_bytes(), payload, b"\r\n"].concat()).expect("an open connection");
    }

    fn next_answer(&mut self) -> Value {
        let lines = (&mut self.connection).lines().map(|line| line.expect("an open connection"));
        let payload = lines.skip_while(|line| !line.starts_with("MSG ")).nth(1);
        payload.expect("an answer").parse().expect("JSON")
    }
}

impl Drop for Broker {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
