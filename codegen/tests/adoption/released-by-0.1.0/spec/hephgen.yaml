prefix: ACME
type_base: https://acme.example/errors
version: 1.0.0
include: [heph]
targets: [docs]
