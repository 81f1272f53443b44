//! Turns YAML registries into code, docs and conformance tests.
