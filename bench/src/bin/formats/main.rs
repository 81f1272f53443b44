//! Canonical JSON, fingerprints, webhooks and money, beside the crates that do the same jobs.

mod canonical;
mod documents;
mod money;
mod webhook;

fn main() {
    canonical::memory();
    canonical::speed();
    canonical::growth();
    canonical::values();
    canonical::fingerprints();
    webhook::verify();
    money::decimals();
    money::allocation();
    money::wire();
}
