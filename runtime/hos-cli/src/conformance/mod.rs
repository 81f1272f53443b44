//! `hos conformance list` and `run`, and our own side of the protocol `hos-conformance/1`.

mod compare;
mod junit;
mod process;
pub mod reference;
mod scenario;

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

use crate::listing::Listing;
use crate::outcome::{Failure, Outcome, Verdict};
use crate::output::{Output, mark, printable};
use crate::{files, store};
use compare::Report;

const PROTOCOL: &str = "hos-conformance/1";

#[derive(Clone, Copy, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
enum Level {
    /// Dispositions only
    Normative,
    /// Dispositions, readiness and situations
    Reference,
}

#[derive(clap::Args)]
pub struct ListArgs {
    /// A scenario's folder, or a folder of those [default: the built-in scenarios]
    #[arg(long, value_name = "DIR")]
    scenario_dir: Option<PathBuf>,
}

pub fn list(args: ListArgs) -> Outcome {
    let mut listing = Listing::new(["scenario", "deliveries", "producers", "title"], false);
    for scenario in scenario::load(args.scenario_dir.as_deref())? {
        let [deliveries, producers] = [scenario.events.len(), scenario.manifests.len()].map(|count| count.to_string());
        listing.push(&(), || [[scenario.description.scenario, deliveries, producers, scenario.description.title]])?;
    }
    listing.finish()?;
    Ok(Verdict::Passed)
}

#[derive(clap::Args)]
pub struct RunArgs {
    /// The scenarios to run
    #[arg(value_name = "NAME", required_unless_present = "all", conflicts_with = "all")]
    names: Vec<String>,
    /// Run every scenario
    #[arg(long)]
    all: bool,
    /// The shell command that starts the implementation, once for each scenario
    #[arg(long = "impl", value_name = "COMMAND")]
    command: String,
    /// What to compare
    #[arg(long, default_value = "reference")]
    level: Level,
    /// How long one scenario may take
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    timeout: Duration,
    #[command(flatten)]
    scenarios: ListArgs,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    /// Also write a JUnit report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("must be a positive number")
}

pub fn run(args: RunArgs) -> Outcome {
    let known = scenario::load(args.scenarios.scenario_dir.as_deref())?;
    let named = |name: &String| {
        known.iter().find(|scenario| scenario.description.scenario == *name).ok_or_else(|| {
            let names: Vec<_> = known.iter().map(|scenario| scenario.description.scenario.as_str()).collect();
            Failure::new(format_args!("there is no scenario {name}; there are {}", names.join(", ")))
        })
    };
    let chosen: Vec<_> =
        if args.all { known.iter().collect() } else { args.names.iter().map(named).collect::<Result<_, _>>()? };

    let runtime = store::runtime()?;
    let mut out = Output::stdout();
    let mut reports = Vec::new();
    for scenario in chosen {
        let run = runtime.block_on(process::run(&args.command, scenario.input(args.level), args.timeout))?;
        let report = Report::new(scenario, args.level, run);
        if !args.json {
            print(&report, &mut out)?;
        }
        reports.push(report);
    }

    let passed = reports.iter().all(|report| report.passed);
    if let Some(path) = &args.junit {
        files::replace(path, &junit::render(&reports))?;
    }
    if args.json {
        #[derive(Serialize)]
        struct Summary {
            protocol: &'static str,
            level: Level,
            passed: bool,
            scenarios: Vec<Report>,
        }
        out.json(&Summary { protocol: PROTOCOL, level: args.level, passed, scenarios: reports })?;
    }
    Ok(passed.into())
}

fn print(report: &Report, out: &mut Output) -> io::Result<()> {
    writeln!(out, "{} {}  {}", mark(report.passed), printable(&report.scenario), report.scores)?;
    let differences =
        report.differences.iter().map(|difference| format!("delivery {}, {difference}", difference.delivery));
    let stderr = report.stderr.iter().flat_map(|text| text.lines()).map(|line| format!("| {line}"));
    for line in report.problem.iter().cloned().chain(differences).chain(stderr).chain(report.hint.map(String::from)) {
        writeln!(out, "    {}", printable(&line))?;
    }
    out.flush()
}
