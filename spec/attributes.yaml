# yaml-language-server: $schema=../generated/schemas/attributes.schema.json
# Names for what OpenTelemetry's semantic conventions do not cover (heph-spec 6.1).

- name: tenant.id
  type: string
  description: The tenant of the authenticated principal, never one that the client merely names.
  pii: false

- name: user.id
  type: string
  description: The authenticated user on whose behalf the work is done.
  pii: true

- name: idempotency.key
  type: string
  description: The request's `Idempotency-Key`. Keys are opaque, so it is not redacted.
  pii: false

- name: idempotency.replayed
  type: boolean
  description: Whether the response was a stored one. This is hephkit's addition to heph-spec.
  pii: false

- name: job.name
  type: string
  description: The kind of background job that is running, not the id of one run.
  pii: false

- name: webhook.provider
  type: string
  description: The service that sent the webhook.
  pii: false

- name: money.currency
  type: string
  description: The ISO 4217 code of the amount being handled.
  pii: false

- name: heph.error.code
  type: string
  description: The registered code of the error that the span returned or recorded.
  pii: false
