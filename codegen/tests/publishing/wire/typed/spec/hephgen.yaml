# heph-spec's own shape, with every type of member and every key of an entry.
prefix: TYPED
type_base: https://typed.example/errors/
version: 2.0.0
include: [heph]
packages: { typescript: "@typed/errors", python: typed-catalogue, go: example.com/acme }
