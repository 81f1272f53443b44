# The generated crate's src/. It is built as syntax, so only the snippet is a template.
emitter: rust
snippet: { label: Rust, template: snippet.rs.jinja, comment: // }
extensions: [rs]
references: ["ErrorCode::{{ error.variant }}"]
keywords: [let, use]
