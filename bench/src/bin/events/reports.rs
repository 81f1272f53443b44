//! The commands that read a whole store or stream. Each is held to its own time on a tenth of the events.

use hephkit_bench::{Row, best_of, grouped, run, time_and_peak_of};

use crate::hotels::{LARGE, SMALL, SOURCES, STREAM};
use crate::workplace::Workplace;

pub fn rows() {
    let workplace = Workplace::with_streams(&[SMALL, LARGE]);
    for size in [SMALL, LARGE] {
        run(workplace.consume("ingest", size).arg(format!("--store=sqlite:{size}.db")));
    }
    for verb in ["export", "state", "conflicts", "situations"] {
        let command = |size| workplace.hos(&format!("{verb} --store=sqlite:{size}.db"));
        tenfold(&format!("{verb}` from SQLite"), SMALL, command);
    }
    tenfold("replay`", SMALL, |size| workplace.consume("replay", size));

    let source = format!(r#""source":"{}""#, SOURCES[0]);
    let own = Vec::from_iter(STREAM.iter().filter(|line| String::from_utf8_lossy(line).contains(&source)).cloned());
    for size in [SMALL / 2, LARGE / 2] {
        workplace.write(&format!("{size}.jsonl"), own[..size].concat());
    }
    tenfold("conformance producer`", SMALL / 2, |size| {
        workplace.hos(&format!("conformance producer --manifest 0.json --stream {size}.jsonl"))
    });
}

fn tenfold(job: &str, usual: usize, command: impl Fn(usize) -> std::process::Command) {
    let [small, large, peak] = best_of(2, || {
        let [[small, _], [large, peak]] = [usual, usual * 10].map(|size| time_and_peak_of(&command(size)));
        [small.per(usual as u64), large.per(usual as u64 * 10), peak]
    });
    Row::new(format!("`hos {job}, each of {} events", grouped(usual * 10)), large)
        .peak(peak)
        .linear_from(format!("each of {}", grouped(usual)), small)
        .print();
}
