//! Files and standard input, decoded, with progress.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use hephkit_hos::stream::Lines;
use hephkit_hos::{MAX_DOCUMENT_BYTES, Manifest, Manifests, TrustedManifest};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::de::IgnoredAny;

use crate::outcome::Failure;
use crate::output::{PROGRESS, printable};

/// UTF-8 from a file or standard input.
pub type Input = BufReader<Box<dyn Read + Send>>;

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// What reports call `path`.
pub fn label(path: &Path) -> String {
    if is_stdin(path) { "<stdin>".to_owned() } else { path.display().to_string() }
}

pub fn unreadable(path: &Path, error: io::Error) -> Failure {
    Failure::new(format_args!("cannot read {}: {error}", label(path)))
}

/// One document. Reading stops just past the size limit, which every parser of documents then reports.
pub fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    read_start(&mut open(path)?).map_err(|error| unreadable(path, error))
}

/// The limit for a file that is no document and no stream: a configuration, a secret, certificates.
pub const MAX_FILE_MIB: u64 = 16;

/// All of a file that has no parser to notice that it was cut short, or else an error.
pub fn read_whole(path: &Path, mebibytes: u64) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    match open(path)?.take((mebibytes << 20) + 1).read_to_end(&mut bytes) {
        Ok(length) if length as u64 <= mebibytes << 20 => Ok(bytes),
        Ok(_) => Err(unreadable(path, io::Error::other(format!("it is larger than {mebibytes} MiB")))),
        Err(error) => Err(unreadable(path, error)),
    }
}

/// One document that a command cannot go on without, so that text that is not JSON counts as unreadable.
pub fn read_json(path: &Path) -> Result<Vec<u8>, Failure> {
    require_json(read(path)?, label(path))
}

/// Asks only for JSON's grammar, so that half a surrogate pair or a huge number is invalid and not unreadable.
pub fn require_json(json: Vec<u8>, label: impl Display) -> Result<Vec<u8>, Failure> {
    match serde_json::from_slice::<IgnoredAny>(&json) {
        Err(error) if json.len() <= MAX_DOCUMENT_BYTES => {
            Err(Failure::new(format_args!("{label} is not JSON: {error}")))
        }
        _ => Ok(json),
    }
}

/// As much of `input` as it takes to have a whole document, or to know that it is too large for one.
pub fn read_start(input: &mut Input) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    input.take(MAX_DOCUMENT_BYTES as u64 + 1).read_to_end(&mut start)?;
    Ok(start)
}

pub fn lines(path: &Path) -> Result<Lines<Input>, Failure> {
    open(path).map(Lines::new)
}

/// Opens `path`, and shows on a terminal how much of it has been read until the result is dropped.
pub fn open(path: &Path) -> Result<Input, Failure> {
    let (bytes, length): (Box<dyn Read + Send>, _) = if is_stdin(path) {
        (Box::new(io::stdin()), None)
    } else {
        let file = File::open(path).map_err(|error| unreadable(path, error))?;
        let length = file.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len());
        (Box::new(file), length)
    };
    let counted = Progress { bytes, length, label: label(path), read: 0, bar: None };
    // Passing UTF-8 through leaves bad bytes for the parser to refuse, where decoding would replace them.
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(counted);
    Ok(BufReader::with_capacity(128 * 1024, Box::new(decoded)))
}

/// The manifests that an operator named, trusted as they are.
pub fn install_manifests(paths: &[PathBuf]) -> Result<Manifests, Failure> {
    let install = |path: &PathBuf| match Manifest::from_json(&read(path)?) {
        Ok(manifest) => Ok(TrustedManifest::install(manifest)),
        Err(invalid) => Err(Failure::new(format_args!("{} is not a valid manifest: {invalid}", label(path)))),
    };
    paths.iter().map(install).collect()
}

/// A reader that raises a progress bar once its input proves longer than any document.
struct Progress {
    bytes: Box<dyn Read + Send>,
    length: Option<u64>,
    label: String,
    read: u64,
    bar: Option<ProgressBar>,
}

impl Progress {
    fn start(&self) -> ProgressBar {
        let (bar, template) = match self.length {
            Some(length) => (ProgressBar::new(length), "{msg} {wide_bar} {bytes}/{total_bytes}, {eta} left"),
            None => (ProgressBar::no_length(), "{spinner} {msg} {bytes}"),
        };
        PROGRESS
            .add(bar)
            .with_style(ProgressStyle::with_template(template).expect("the templates are well formed"))
            .with_message(printable(&self.label).to_string())
            .with_finish(ProgressFinish::AndClear)
    }
}

impl Read for Progress {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.bytes.read(buffer)?;
        self.read += length as u64;
        match &self.bar {
            Some(_) if length == 0 => self.bar = None,
            Some(bar) => bar.set_position(self.read),
            None if length > 0 && self.read > 2 * MAX_DOCUMENT_BYTES as u64 => self.bar = Some(self.start()),
            None => {}
        }
        Ok(length)
    }
}
