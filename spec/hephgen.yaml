# yaml-language-server: $schema=../generated/schemas/hephgen.schema.json
generator: 0.1.0
name: hephkit
prefix: HEPH
type_base: https://hephkit.dev/errors/
version: 0.3.0

registries:
  errors: spec/errors.yaml
  currencies: spec/currencies.yaml
  attributes: spec/attributes.yaml
  events: spec/events.yaml

output: generated
crate: hephkit-generated
kit: core
command: cargo xtask
