# A JSON Schema, an example and a Rust test for each event type. The target `docs` writes the pages in this folder.
emitter: events
