generator: 0.1.0
prefix: ACME
type_base: https://acme.example/errors/
version: 1.0.0
