//! What the generator makes for people and services outside Rust: the site, OpenAPI, clients, audits.

mod adapters;
mod audit;
mod awkward_names;
mod clients;
mod explain;
mod go;
mod java;
mod openapi;
mod python;
mod recordings;
mod rust;
mod serve;
mod site;
mod site_in_chromium;
mod snippets;
mod support;
mod typescript;
mod vectors;
