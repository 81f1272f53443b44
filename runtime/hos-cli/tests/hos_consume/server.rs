//! A running `hos serve`, and a producer's side of it.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use hephkit::webhook::{Secret, Signer};
use serde_json::Value;

use crate::support::Folder;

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
    Ok(Answer { status: head[9..12].parse().unwrap(), head: head.into(), body: body.parse()? })
}
