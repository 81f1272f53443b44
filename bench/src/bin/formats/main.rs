//! Canonical JSON, fingerprints, provenance, webhooks and money, beside the crates that do the same jobs.

mod canonical;
mod documents;
mod money;
mod webhook;

use hephkit_bench::{Row, best_of, release_binary, run_parts, time_and_peak_of, workspace_root};

fn main() {
    run_parts(&[
        ("memory", canonical::memory),
        ("canonical", canonical::speed),
        ("growth", canonical::growth),
        ("values", canonical::values),
        ("fingerprints", canonical::fingerprints),
        ("provenance", canonical::provenance),
        ("webhooks", webhook::rows),
        ("decimals", money::decimals),
        ("allocation", money::allocation),
        ("wire", money::wire),
        ("runner", runner),
    ]);
}

fn runner() {
    let mut command = std::process::Command::new(release_binary("hephkit-conformance"));
    command.current_dir(workspace_root()).args(["conformance/vectors", "generated/vectors"]);
    let [time, peak] = best_of(21, || time_and_peak_of(&command));
    Row::new("`hephkit-conformance` on all our vectors", time).peak(peak).print();
}
