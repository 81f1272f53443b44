//! The generator's tests. They are one binary, because each further one has to be compiled and linked.

mod adoption;
mod event_registry;
mod pipeline;
mod project;
mod publishing;
