//! A running `hos serve`, and a producer's side of it.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use hephkit::webhook::{Secret, Signer};
use serde_json::Value;

use crate::support::{Folder, eventually};

pub struct Server {
    pub child: Child,
    pub address: String,
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub head: String,
    pub body: Value,
}

impl Server {
    pub fn start(folder: &Folder, arguments: &str) -> Self {
        Self::start_after(folder, "", arguments)
    }

    /// `setup` is run first, in the same shell.
    pub fn start_after(folder: &Folder, setup: &str, arguments: &str) -> Self {
        let mut command =
            folder.shell(&format!("{setup} exec hos serve {arguments} --listen 127.0.0.1:0 >> serve.log"));
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
        let address = line.trim().strip_prefix("hos: listening on http://").unwrap_or_else(|| panic!("{line}")).into();
        Self { child, address }
    }

    /// Sends SIGHUP, and waits for the log to say `outcome` once more.
    pub fn reload(&self, folder: &Folder, outcome: &str) {
        let count = || folder.read("serve.log").matches(outcome).count();
        let before = count();
        folder.ok(&format!("kill -HUP {}", self.child.id()));
        eventually(|| (count() > before).then_some(()));
    }

    /// `headers` are whole lines.
    pub fn post(&self, producer: &str, signer: &Signer, headers: &str, body: &str) -> Answer {
        let request = request(producer, signer, body).replacen("\r\n", &format!("\r\n{headers}"), 1);
        exchange(&self.address, &request).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Makes a secret, and saves it as `NAME.secret`.
pub fn new_secret(folder: &Folder, name: &str) -> Signer {
    let secret = Secret::generate().unwrap();
    folder.write(&format!("{name}.secret"), format!("{}\n", &*secret.expose()));
    Signer::new(secret)
}

pub fn request(producer: &str, signer: &Signer, body: &str) -> String {
    let headers = signer.headers("msg_1", body.as_bytes()).unwrap();
    let headers: String =
        headers.iter().map(|(name, value)| format!("{name}: {}\r\n", value.to_str().unwrap())).collect();
    format!(
        "POST /events/{producer} HTTP/1.1\r\nhost: hos\r\nconnection: close\r\ncontent-length: {}\r\n{headers}\r\n{body}",
        body.len()
    )
}

pub fn exchange(address: &str, request: &str) -> io::Result<Answer> {
    let mut stream = TcpStream::connect(address)?;
    stream.write_all(request.as_bytes())?;
    read_answer(stream)
}

pub fn read_answer(mut stream: TcpStream) -> io::Result<Answer> {
    let mut text = String::new();
    stream.read_to_string(&mut text)?;
    let (head, body) = text.split_once("\r\n\r\n").ok_or(io::ErrorKind::UnexpectedEof)?;
    let is_text = head.contains("content-type: text/");
    let body = if is_text { body.into() } else { body.parse()? };
    Ok(Answer { status: head[9..12].parse().unwrap(), head: head.into(), body })
}

/// The status of a room at the quay, from a producer's `source`.
pub fn status(producer: &str, id: &str, dimension: &str, value: &str) -> String {
    let source = format!("urn:example:{producer}");
    let event = serde_json::json!({
        "specversion": "1.0", "datacontenttype": "application/json", "hosschemaversion": "0.1",
        "source": source, "id": id, "type": "unit.status_changed",
        "time": "2026-03-05T09:00:00Z", "hosrecordedat": "2026-03-05T09:00:00Z",
        "hostenant": "harbour", "hosproperty": "quay", "hospropertytimezone": "Europe/Oslo", "hossubjects": "unit:u1",
        "data": { "unit_id": "u1", "dimension": dimension, "current": value, "authority_source": source },
    });
    event.to_string()
}

/// An event of which the desk is the authority.
pub fn occupied(id: impl ToString) -> String {
    status("desk", &id.to_string(), "occupancy", "occupied")
}

/// The same event, said to have happened and been recorded this many hours from now.
pub fn hours_ahead(event: &str, hours: i64) -> String {
    let time = jiff::Timestamp::now() + jiff::SignedDuration::from_hours(hours);
    event.replace("2026-03-05T09:00:00Z", &time.to_string())
}

/// The ids in a store's log, in order.
pub fn stored_ids(folder: &Folder) -> Vec<String> {
    let id = |line: &str| line.parse::<Value>().unwrap()["id"].as_str().unwrap().to_owned();
    folder.ok("hos export").stdout.lines().map(id).collect()
}

/// One member of each message that was set aside.
pub fn refused(folder: &Folder, member: &str) -> Vec<String> {
    let items = folder.ok("hos refused --json").json();
    items.as_array().unwrap().iter().map(|item| item[member].as_str().unwrap().to_owned()).collect()
}
