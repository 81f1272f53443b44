//! Problems, and the layer that makes every error one.

mod body;
mod codes;
mod extractor;
mod handlers;
mod layer;
mod members;
mod own_catalogue;
mod parameters;
mod peer;
mod server;
mod storing;

const TRACE_ID: &str = "4bf92f3577b34da6a3ce929d0e0e4736";
const TRACEPARENT: &str = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";
