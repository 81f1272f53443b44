//! The pages that show Rust.
#![cfg(doctest)]

#[doc = include_str!("../../README.md")]
mod readme {}

#[doc = include_str!("../../docs/service/canonical-json.md")]
mod canonical_json {}

#[doc = include_str!("../../docs/service/money.md")]
mod money {}

#[doc = include_str!("../../docs/service/provenance.md")]
mod provenance {}

#[doc = include_str!("../../docs/service/webhooks.md")]
mod webhooks {}

#[doc = include_str!("../../docs/service/idempotency.md")]
mod idempotency {}

#[doc = include_str!("../../docs/service/idempotency-stores.md")]
mod idempotency_stores {}

#[doc = include_str!("../../docs/hos/events-in-rust.md")]
mod events {}

#[doc = include_str!("../../docs/service/closed-objects.md")]
mod closed_objects {}

#[doc = include_str!("../../docs/service/problems.md")]
mod problems {}

#[doc = include_str!("../../docs/service/telemetry.md")]
mod telemetry {}

#[doc = include_str!("../../docs/hos/consumer.md")]
mod hos_consumer {}

#[doc = include_str!("../../docs/hos/intake.md")]
mod hos_intake {}

#[doc = include_str!("../../docs/hos/journal.md")]
mod hos_journal {}

#[doc = include_str!("../../docs/hos/manifests.md")]
mod hos_manifests {}

#[doc = include_str!("../../docs/catalogue/generated-rust.md")]
mod generated_rust {}

#[doc = include_str!("../../docs/service/extractors.md")]
mod extractors {}

/// `.ci/checks/optional-features` runs these.
#[cfg(feature = "optional")]
mod optional {
    #[doc = include_str!("../../docs/service/other-crates.md")]
    mod other_crates {}

    #[doc = include_str!("../../docs/service/service-openapi.md")]
    mod service_openapi {}
}
