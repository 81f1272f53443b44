# No code on the wire: the `type` is what a client goes by.
prefix: URNS
type_base: "urn:problem-type:example:"
version: 1.0.0
code_pattern: "[a-zA-Z]+"
body: { type: /type, title: /title, status: /status, detail: /detail }
