# Another team's catalogue, for the tests of derive(Problem) and the examples in the manual.
# After an edit: cargo xtask -C macros/tests/acme generate
generator: 0.1.0
name: acme
prefix: ACME
type_base: https://acme.example/errors/
version: 1.0.0
crate: acme
kit: true
targets: [rust]
