//! `hos conformance producer`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use hephkit_hos::stream::{ProducerCheck, ProducerReport, StreamReport};

use crate::outcome::Outcome;
use crate::output::{Output, mark, printable};
use crate::{input, report};

#[derive(clap::Args)]
pub struct Args {
    /// The producer's manifest
    #[arg(long, value_name = "FILE")]
    manifest: PathBuf,
    /// A recording of what it published, as JSON Lines
    #[arg(long, value_name = "FILE")]
    stream: PathBuf,
    /// What it published from the same source data a second time, as after a restart
    #[arg(long, value_name = "FILE")]
    redelivery: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Outcome {
    let manifest = input::read_json(&args.manifest)?;
    let recording = input::lines(&args.stream)?;
    let redelivery =
        args.redelivery.as_deref().map(|path| input::lines(path).map(|lines| (path, lines))).transpose()?;

    let check = ProducerCheck::new(&manifest, recording).map_err(|error| input::unreadable(&args.stream, error))?;
    let report = match redelivery {
        Some((path, lines)) => check.finish_with_redelivery(lines).map_err(|error| input::unreadable(path, error))?,
        None => check.finish(),
    };

    let mut out = Output::stdout();
    if args.json { out.json(&report) } else { print(&mut out, &args, &report) }?;
    Ok(report.valid.into())
}

fn print(out: &mut Output, args: &Args, report: &ProducerReport) -> io::Result<()> {
    let producer = report.producer.as_deref().unwrap_or("no producer");
    writeln!(out, "{} manifest: {}", mark(report.manifest.valid), printable(producer))?;
    report::faults(out, &report.manifest.errors, &report.manifest.warnings)?;

    print_issues(out, &args.stream, &report.recording)?;
    writeln!(out, "{} recording: {}", mark(report.recording.valid), report::count(report.recording.events, "event"))?;

    if let (Some(path), Some(redelivery)) = (&args.redelivery, &report.redelivery) {
        print_issues(out, path, &redelivery.stream)?;
        let events = report::count(redelivery.stream.events, "event");
        writeln!(out, "{} redelivery: {events}, {} as recorded", mark(redelivery.stream.valid), redelivery.repeated)?;
    }
    out.flush()
}

fn print_issues(out: &mut Output, path: &Path, stream: &StreamReport) -> io::Result<()> {
    let file = input::label(path);
    stream.issues.iter().try_for_each(|issue| report::issue(out, &file, issue))
}
