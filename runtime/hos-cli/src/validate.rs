//! `hos validate`
//!
//! A stream's issues are printed as they are found, in JSON too, so that memory does not grow with their number.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Cursor, Read, Write};
use std::path::{Path, PathBuf};

use hephkit_hos::stream::{Issue, Lines, Severity, StreamCheck};
use hephkit_hos::{Invalid, Kind, MAX_DOCUMENT_BYTES, Manifest, Validation};
use serde::Serialize;
use serde::de::IgnoredAny;

use crate::outcome::{Failure, Outcome};
use crate::output::{Output, mark, printable, warn};
use crate::{input, report};

#[derive(clap::Args)]
pub struct Args {
    /// Check streams against this manifest; repeat it for each producer
    #[arg(short, long = "manifest", value_name = "FILE")]
    manifests: Vec<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// A stream (.jsonl, .ndjson), one event, situation or manifest (any other name), or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

type Supplied = Result<Manifest, Invalid>;

pub fn run(args: Args) -> Outcome {
    let read = |path: &PathBuf| input::read_json(path).map(|json| Manifest::from_json(&json));
    let manifests = args.manifests.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    let mut printer: Box<dyn Printer> = if args.json {
        Box::new(JsonReport::start(Output::stdout())?)
    } else {
        Box::new(TextReport::new(Output::stdout()))
    };

    let mut valid = true;
    let mut unreadable = Vec::new();
    for path in &args.files {
        match validate_file(path, &manifests, &mut *printer) {
            Ok(is_valid) => valid &= is_valid,
            Err(failure) => unreadable.push(failure.to_string()),
        }
    }
    printer.finish(valid && unreadable.is_empty())?;
    if unreadable.is_empty() { Ok(valid.into()) } else { Err(Failure::new(unreadable.join("\n"))) }
}

fn validate_file(path: &Path, manifests: &[Supplied], printer: &mut dyn Printer) -> Result<bool, Failure> {
    let mut input = input::open(path)?;
    let start = input::read_start(&mut input).map_err(|error| input::unreadable(path, error))?;
    let is_stream = if input::is_stdin(path) {
        start.len() > MAX_DOCUMENT_BYTES || serde_json::from_slice::<IgnoredAny>(&start).is_err()
    } else {
        path.extension().is_some_and(|it| it.eq_ignore_ascii_case("jsonl") || it.eq_ignore_ascii_case("ndjson"))
    };
    if is_stream {
        return validate_stream(path, Lines::new(Cursor::new(start).chain(input)), manifests, printer);
    }
    let validation = hephkit_hos::validate(&start);
    let file = input::label(path);
    printer.document(&file, &validation)?;
    if validation.kind == Some(Kind::Event) && !manifests.is_empty() {
        warn(format_args!("{file} was not checked against the manifests, which apply only to streams"));
    } else if validation.kind.is_none() && starts_with_two_objects(&start) {
        warn(format_args!("{file} holds several documents; to check it as a stream, name it .jsonl"));
    }
    Ok(validation.valid)
}

fn starts_with_two_objects(json: &[u8]) -> bool {
    let objects = serde_json::Deserializer::from_slice(json).into_iter::<BTreeMap<String, IgnoredAny>>();
    objects.map_while(Result::ok).nth(1).is_some()
}

fn validate_stream(
    path: &Path,
    mut lines: Lines<impl BufRead>,
    manifests: &[Supplied],
    printer: &mut dyn Printer,
) -> Result<bool, Failure> {
    let file = input::label(path);
    let mut issues = Vec::new();
    let mut check =
        if manifests.is_empty() { StreamCheck::new() } else { StreamCheck::with_manifests(manifests, &mut issues) };
    printer.start_stream(&file)?;
    let end = loop {
        issues.drain(..).try_for_each(|issue| printer.issue(&file, &issue))?;
        match lines.next_line() {
            Ok(Some(line)) => drop(check.line(&line, &mut issues)),
            Ok(None) => break Ok(check.is_valid()),
            Err(error) => break Err(input::unreadable(path, error)),
        }
    };
    printer.end_stream(&file, matches!(end, Ok(true)), check.events())?;
    end
}

trait Printer {
    fn document(&mut self, file: &str, validation: &Validation) -> io::Result<()>;
    fn start_stream(&mut self, file: &str) -> io::Result<()>;
    fn issue(&mut self, file: &str, issue: &Issue) -> io::Result<()>;
    fn end_stream(&mut self, file: &str, valid: bool, events: u64) -> io::Result<()>;
    fn finish(&mut self, valid: bool) -> io::Result<()>;
}

struct TextReport {
    out: Output,
    errors: u64,
    warnings: u64,
    repeats: u64,
}

impl TextReport {
    /// Redelivery is normal, and a long stream's repeats would bury its errors.
    const REPEATS_SHOWN: u64 = 10;

    fn new(out: Output) -> Self {
        Self { out, errors: 0, warnings: 0, repeats: 0 }
    }
}

impl Printer for TextReport {
    fn document(&mut self, file: &str, validation: &Validation) -> io::Result<()> {
        let verdict = if validation.valid { "valid" } else { "invalid" };
        let kind = validation.kind.map_or("document", |kind| kind.as_str());
        write!(self.out, "{} {}: {verdict} {kind}", mark(validation.valid), printable(file))?;
        match &validation.name {
            Some(name) => writeln!(self.out, " ({})", printable(name)),
            None => writeln!(self.out),
        }?;
        report::faults(&mut self.out, &validation.errors, &validation.warnings)
    }

    fn start_stream(&mut self, _: &str) -> io::Result<()> {
        (self.errors, self.warnings, self.repeats) = (0, 0, 0);
        self.out.flush()
    }

    fn issue(&mut self, file: &str, issue: &Issue) -> io::Result<()> {
        match issue.severity {
            Severity::Error => self.errors += 1,
            Severity::Warning => self.warnings += 1,
            Severity::Info => self.repeats += 1,
        }
        if issue.severity == Severity::Info && self.repeats > Self::REPEATS_SHOWN {
            return Ok(());
        }
        report::issue(&mut self.out, file, issue)
    }

    fn end_stream(&mut self, file: &str, valid: bool, events: u64) -> io::Result<()> {
        let verdict = if valid { "valid" } else { "invalid" };
        write!(
            self.out,
            "{} {}: {verdict} stream of {}",
            mark(valid),
            printable(file),
            report::count(events, "event")
        )?;
        for (number, noun) in [(self.errors, "error"), (self.warnings, "warning"), (self.repeats, "repeat")] {
            if number > 0 {
                write!(self.out, ", {}", report::count(number, noun))?;
            }
        }
        writeln!(self.out)
    }

    fn finish(&mut self, _: bool) -> io::Result<()> {
        self.out.flush()
    }
}

struct JsonReport {
    out: Output,
    is_first_item: bool,
}

impl JsonReport {
    fn start(mut out: Output) -> io::Result<Self> {
        write!(out, "{{\n  \"results\": [")?;
        Ok(Self { out, is_first_item: true })
    }

    fn start_item(&mut self, indent: &str) -> io::Result<()> {
        let comma = if std::mem::take(&mut self.is_first_item) { "" } else { "," };
        write!(self.out, "{comma}\n{indent}")
    }

    fn item(&mut self, indent: &str, item: &impl Serialize) -> io::Result<()> {
        self.start_item(indent)?;
        self.out.write_all(serde_json::to_string_pretty(item)?.replace('\n', &format!("\n{indent}")).as_bytes())
    }

    fn end_list(&mut self, indent: &str) -> io::Result<()> {
        if std::mem::take(&mut self.is_first_item) { write!(self.out, "]") } else { write!(self.out, "\n{indent}]") }
    }
}

impl Printer for JsonReport {
    fn document(&mut self, file: &str, validation: &Validation) -> io::Result<()> {
        #[derive(Serialize)]
        struct Document<'a> {
            file: &'a str,
            #[serde(flatten)]
            validation: &'a Validation,
        }
        self.item("    ", &Document { file, validation })
    }

    fn start_stream(&mut self, file: &str) -> io::Result<()> {
        self.start_item("    ")?;
        self.is_first_item = true;
        let file = serde_json::to_string(file)?;
        write!(self.out, "{{\n      \"file\": {file},\n      \"kind\": \"stream\",\n      \"issues\": [")
    }

    fn issue(&mut self, _: &str, issue: &Issue) -> io::Result<()> {
        self.item("        ", issue)
    }

    fn end_stream(&mut self, _: &str, valid: bool, events: u64) -> io::Result<()> {
        self.end_list("      ")?;
        write!(self.out, ",\n      \"events\": {events},\n      \"valid\": {valid}\n    }}")
    }

    fn finish(&mut self, valid: bool) -> io::Result<()> {
        self.end_list("  ")?;
        writeln!(self.out, ",\n  \"valid\": {valid}\n}}")?;
        self.out.flush()
    }
}
