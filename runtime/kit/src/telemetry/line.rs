//! One line of the JSON log.

use std::io::{self, Write};

use serde::Serialize;
use tracing::Level;
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::time::{FormatTime, SystemTime};

/// A line as it is written, with each name once.
pub(super) struct Line {
    json: Vec<u8>,
    names: Vec<&'static str>,
}

impl Line {
    pub fn now(level: Level) -> Self {
        let mut json = String::with_capacity(512);
        json += r#"{"timestamp":""#;
        let _ = SystemTime.format_time(&mut Writer::new(&mut json));
        json.extend([r#"","level":""#, level.as_str(), "\""]);
        Self { json: json.into(), names: Vec::with_capacity(16) }
    }

    pub fn add(&mut self, name: &'static str, value: impl Serialize) {
        if !self.names.contains(&name) {
            self.names.push(name);
            self.push(b',', name);
            self.push(b':', value);
        }
    }

    /// One write, so that the lines of two threads cannot mix.
    pub fn write_to(mut self, mut writer: impl Write) -> io::Result<()> {
        self.json.extend(b"}\n");
        writer.write_all(&self.json)
    }

    fn push(&mut self, separator: u8, value: impl Serialize) {
        self.json.push(separator);
        // Only text and `Value`s come here, and neither can fail.
        let _ = serde_json::to_writer(&mut self.json, &value);
    }
}
