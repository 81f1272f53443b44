//! Problems, the HTTP layer and telemetry.

mod body;
mod layer;
mod logs;

fn main() {
    hephkit_bench::run_parts(&[
        ("body", body::rows),
        ("layer", || {
            layer::on_a_success("no subscriber");
            layer::on_an_error();
        }),
        ("extractor", layer::extractor),
        // Last but for the logs, since its subscriber stays.
        ("telemetry", || {
            let _telemetry =
                hephkit::telemetry::init("bench", hephkit::Attribute::ALL).expect("the process has no subscriber yet");
            layer::on_a_success("`telemetry::init`");
            layer::floor();
        }),
        ("logs", logs::rows),
    ]);
}
