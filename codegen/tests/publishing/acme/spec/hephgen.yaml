name: Acme Payments
prefix: ACME
type_base: https://acme.example/errors/
version: 1.2.0
include: [heph]
