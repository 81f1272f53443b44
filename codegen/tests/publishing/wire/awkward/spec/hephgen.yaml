# Text and numbers, in a list, with codes that are paths, URLs, YAML and other parts of the site.
prefix: GO
type_base: https://awkward.example/
version: 1.0.0
code_pattern: ".+"
body: { media_type: application/vnd.api+json, code: /errors/0/code, title: /errors/0/title, trace_id: /meta/trace }
