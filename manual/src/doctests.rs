//! The pages that show Rust.
#![cfg(doctest)]

#[doc = include_str!("../../README.md")]
mod readme {}

#[doc = include_str!("../../docs/canonical-json.md")]
mod canonical_json {}

#[doc = include_str!("../../docs/money.md")]
mod money {}

#[doc = include_str!("../../docs/provenance.md")]
mod provenance {}

#[doc = include_str!("../../docs/webhooks.md")]
mod webhooks {}

#[doc = include_str!("../../docs/idempotency.md")]
mod idempotency {}

#[doc = include_str!("../../docs/idempotency-stores.md")]
mod idempotency_stores {}

#[doc = include_str!("../../docs/events.md")]
mod events {}

#[doc = include_str!("../../docs/closed-objects.md")]
mod closed_objects {}

#[doc = include_str!("../../docs/problems.md")]
mod problems {}

#[doc = include_str!("../../docs/telemetry.md")]
mod telemetry {}

#[doc = include_str!("../../docs/hos-consumer.md")]
mod hos_consumer {}

#[doc = include_str!("../../docs/hos-manifests.md")]
mod hos_manifests {}

#[doc = include_str!("../../docs/generated-rust.md")]
mod generated_rust {}

#[doc = include_str!("../../docs/extractors.md")]
mod extractors {}

/// `.ci/checks/optional-features` runs these.
#[cfg(feature = "optional")]
mod optional {
    #[doc = include_str!("../../docs/other-crates.md")]
    mod other_crates {}

    #[doc = include_str!("../../docs/service-openapi.md")]
    mod service_openapi {}
}
