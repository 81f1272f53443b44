# yaml-language-server: $schema=../generated/schemas/errors.schema.json
# `detail_hint` is sent to callers as it is. `guidance` is Markdown for implementers, and is never sent.

- code: HEPH-GEN-500
  status: 500
  title: Internal error
  area: GEN
  detail_hint: The server could not complete the request. Quote the trace id if you report this.
  guidance: |
    Something failed that the caller can do nothing about: a bug, a panic, or an error that no other code describes.

    Search the logs for the response's `trace_id`; the cause is recorded there and never sent. If callers meet the
    same failure often and could act on it, give it a code of its own. An idempotency record is released after this
    response, so a retry runs the operation again.

- code: HEPH-VAL-422
  status: 422
  title: Validation failed
  area: VAL
  detail_hint: The request is not valid. Correct it and send it again.
  guidance: |
    The request arrived whole, but its content breaks the endpoint's rules: a member is missing, unknown, repeated
    or of the wrong type. JSON that has no canonical form gets this code too, such as an integer above 2^53-1 or
    nesting deeper than 128 (heph-spec 4.3).

    List each fault in the `errors` extension, with a JSON Pointer and a reason. Never repeat the submitted value,
    which may be personal data. Send large integers as strings.
  members:
    - name: errors
      description: What is wrong with the request, where that is known member by member.
      list:
        shared_as: request_fault
        description: One thing that is wrong with the request.
        members:
          - name: pointer
            type: string
            required: true
            description: Where it is, as a JSON Pointer in a URI fragment, such as `#/lines/0/price`.
          - name: detail
            type: string
            required: true
            description: What is wrong there. It never quotes the value.

- code: HEPH-NF-404
  status: 404
  title: Resource not found
  area: NF
  detail_hint: Nothing exists at this address.
  guidance: |
    No route matches the path, or the route matches and the record that it names does not exist.

    Use this code too for a record of another tenant, since a 403 would confirm that it exists. If a route that
    should exist gives it, check the prefix under which its router is nested and any trailing slash.

- code: HEPH-AUTH-401
  status: 401
  title: Authentication required
  area: AUTH
  detail_hint: Send valid credentials with the request.
  guidance: |
    The request has no credentials, or they are malformed, expired or revoked.

    Send a `WWW-Authenticate` header that names the scheme, and do not say which check failed. Authenticate outside
    the idempotency layer, or this answer is stored and replayed to a caller who has since signed in. For a known
    caller who lacks a right, use `HEPH-AUTH-403`.

- code: HEPH-AUTH-403
  status: 403
  title: Permission denied
  area: AUTH
  detail_hint: You do not have permission to do this.
  guidance: |
    The caller is authenticated, but their role or scopes do not allow the action. Signing in again will not help.

    Name the missing permission in `detail` if that gives nothing away. Where the existence of the resource is
    itself a secret, answer `HEPH-NF-404`.

- code: HEPH-RATE-429
  status: 429
  title: Rate limit exceeded
  area: RATE
  detail_hint: Too many requests. Wait, then try again.
  retryable: true
  guidance: |
    The caller has used up a quota.

    Send `Retry-After`. Clients should wait that long, then back off with jitter. Limit the rate outside the
    idempotency layer: a 429 from inside it is stored, and replayed for the whole retention.

- code: HEPH-IDEMP-400
  status: 400
  title: Idempotency key missing or malformed
  area: IDEMP
  detail_hint: Send one Idempotency-Key header of 1 to 255 printable ASCII characters, with no spaces.
  guidance: |
    The endpoint requires a key, and the header is absent, empty, repeated, too long, or holds a character outside
    0x21 to 0x7E (heph-spec 2.1).

    Make a random UUID for each operation, and send the same one on each retry of it. Keys are logged, so they must
    hold no personal data. If the client does send one, look for a proxy or a CORS policy that drops the header.

- code: HEPH-IDEMP-409
  status: 409
  title: Original request still in flight
  area: IDEMP
  detail_hint: The first request with this key has not finished. Wait, then retry with the same key.
  retryable: true
  guidance: |
    An earlier request with this key and payload still holds its lease (heph-spec 2.5). Usually the client timed out
    and retried while the server was still working.

    Wait, then retry with the same key to get the stored result. A new key would run the operation twice. If the
    first worker crashed, a retry takes over once the lease ends, after 60 seconds by default. A worker that is alive
    renews its lease.

- code: HEPH-IDEMP-422
  status: 422
  title: Idempotency key reused with a different payload
  area: IDEMP
  detail_hint: This Idempotency-Key was first used with a different request. Use a new key for a new request.
  guidance: |
    The key is known, but the method, the request target or the body differs from its first use (heph-spec 2.6).
    This is a bug in the client, and no retry will mend it.

    Build the request once and resend those bytes. Common causes are a timestamp made afresh for each attempt,
    reordered query parameters, and a new multipart boundary. The spacing and member order of a JSON body do not
    matter.

- code: HEPH-MONEY-422
  status: 422
  title: Invalid money amount
  area: MONEY
  detail_hint: The amount or its currency is not valid.
  guidance: |
    On the wire, money is exactly `{"amount": "1999", "currency": "USD"}`: a string of minor units that fits in 64
    bits, and a code that ISO 4217 List One gives a minor unit (heph-spec 3.1 to 3.3).

    Look for a JSON number, a decimal point or a leading zero in `amount`, and for a lowercase, withdrawn or
    non-currency code such as `XAU`. The code also covers overflow, an allocation without a positive ratio, and a
    decimal that is too precise for its currency when no rounding mode is given.
  members:
    - name: errors
      description: What is wrong with the request, where that is known member by member.
      list: request_fault

- code: HEPH-MONEY-409
  status: 409
  title: Currency mismatch
  area: MONEY
  detail_hint: The amounts are in different currencies.
  guidance: |
    One operation added, subtracted or ordered amounts of two currencies. That fails even when both are zero
    (heph-spec 3.5, 3.8).

    Convert at an explicit rate first, or keep one total for each currency. A currency that is not valid at all is
    `HEPH-MONEY-422`.

- code: HEPH-WH-401
  status: 401
  title: Webhook signature invalid or expired
  area: WH
  detail_hint: The webhook could not be verified.
  guidance: |
    A header is missing, no signature matches, the timestamp is more than 300 seconds from the receiver's clock, or
    the receiver's secret is unusable. The response never says which (heph-spec 5.6).

    Verify the raw bytes of the body, before anything parses or re-encodes them. Then check both clocks, and that
    the secret is padded standard base64 with no trailing newline. While rotating a secret, accept the old one and
    the new.

- code: HEPH-DB-503
  status: 503
  title: Database connection unavailable
  area: DB
  detail_hint: The service is unavailable for the moment. Try again shortly.
  retryable: true
  guidance: |
    The service could not get a database connection: the server is down or failing over, or the pool is exhausted.

    Look for long transactions, and for connections held across slow calls, before enlarging the pool. Keep host
    names and SQL out of `detail`. A query that ran and failed is `HEPH-GEN-500`. Clients should back off, and retry
    with the same `Idempotency-Key`.

# The area HTTP gives every other error status that IANA lists a code, so that no response has its status changed.

- code: HEPH-HTTP-400
  status: 400
  title: Bad request
  area: HTTP
  detail_hint: The request could not be understood.
  guidance: |
    The request is broken before its content can be judged, as when its body ends early. A 4xx status that IANA does
    not list also falls back to this code. Content that can be read but breaks a rule is `HEPH-VAL-422`.

    This code is hephkit's addition to heph-spec, for a 400 response that has no more specific one.

- code: HEPH-HTTP-402
  status: 402
  title: Payment required
  area: HTTP
  detail_hint: Payment is required before this request can be served.
  guidance: |
    HTTP leaves the meaning of 402 open. Register a code of your own that says what is owed, so that clients can act
    on it.

    This code is hephkit's addition to heph-spec, for a 402 response that has no more specific one.

- code: HEPH-HTTP-405
  status: 405
  title: Method not allowed
  area: HTTP
  detail_hint: This address does not support the request's method.
  guidance: |
    The path has a route, but not for this method. The `Allow` header lists those that it has. A redirect that
    turned a POST into a GET is a common cause.

    This code is hephkit's addition to heph-spec, for a 405 response that has no more specific one.

- code: HEPH-HTTP-406
  status: 406
  title: Not acceptable
  area: HTTP
  detail_hint: The response is not available in a form that the request accepts.
  guidance: |
    No representation matches the request's `Accept` headers. Name the available media types in `detail`.

    This code is hephkit's addition to heph-spec, for a 406 response that has no more specific one.

- code: HEPH-HTTP-407
  status: 407
  title: Proxy authentication required
  area: HTTP
  detail_hint: Send valid credentials for the proxy.
  guidance: |
    A proxy wants credentials of its own. Send `Proxy-Authenticate`. The service's own authentication uses
    `HEPH-AUTH-401`.

    This code is hephkit's addition to heph-spec, for a 407 response that has no more specific one.

- code: HEPH-HTTP-408
  status: 408
  title: Request timeout
  area: HTTP
  detail_hint: The request took too long. Try again.
  retryable: true
  guidance: |
    The request did not arrive, or a timeout layer gave up, within the time allowed. The operation may still have
    run, so clients should retry with the same `Idempotency-Key`.

    This code is hephkit's addition to heph-spec, for a 408 response that has no more specific one.

- code: HEPH-HTTP-409
  status: 409
  title: Conflict
  area: HTTP
  detail_hint: The request conflicts with the current state of the resource.
  guidance: |
    The resource is not in a state that allows the change. Say in `detail` what the caller should read again or
    resolve, and register a code for each conflict that clients handle.

    This code is hephkit's addition to heph-spec, for a 409 response that has no more specific one.

- code: HEPH-HTTP-410
  status: 410
  title: Gone
  area: HTTP
  detail_hint: This resource has been removed for good.
  guidance: |
    The resource existed and will not return, so clients should drop their links to it. Use `HEPH-NF-404` if you
    cannot tell, or must not say.

    This code is hephkit's addition to heph-spec, for a 410 response that has no more specific one.

- code: HEPH-HTTP-411
  status: 411
  title: Length required
  area: HTTP
  detail_hint: Send a Content-Length header with the request.
  guidance: |
    The endpoint does not take a body of unknown length. The client should buffer the body and state its size.

    This code is hephkit's addition to heph-spec, for a 411 response that has no more specific one.

- code: HEPH-HTTP-412
  status: 412
  title: Precondition failed
  area: HTTP
  detail_hint: A condition in the request's headers does not hold.
  guidance: |
    `If-Match` or a similar header no longer holds, usually because someone else changed the resource. The client
    should fetch it again, reapply its change and send the new `ETag`.

    This code is hephkit's addition to heph-spec, for a 412 response that has no more specific one.

- code: HEPH-HTTP-413
  status: 413
  title: Content too large
  area: HTTP
  detail_hint: The request body is too large.
  guidance: |
    The body is over a size limit. Extractors, the idempotency layer, the webhook layer and any proxy each have
    their own, and the lowest decides.

    This code is hephkit's addition to heph-spec, for a 413 response that has no more specific one.

- code: HEPH-HTTP-414
  status: 414
  title: URI too long
  area: HTTP
  detail_hint: The request's address is too long.
  guidance: |
    Usually a long list in the query string, or a redirect loop that keeps appending to it. Move the data into a
    request body.

    This code is hephkit's addition to heph-spec, for a 414 response that has no more specific one.

- code: HEPH-HTTP-415
  status: 415
  title: Unsupported media type
  area: HTTP
  detail_hint: The request body's media type is not supported.
  guidance: |
    `Content-Type` or `Content-Encoding` is missing or is not one that the endpoint reads. JSON needs `Content-Type:
    application/json`, which `curl -d` does not send by default.

    This code is hephkit's addition to heph-spec, for a 415 response that has no more specific one.

- code: HEPH-HTTP-416
  status: 416
  title: Range not satisfiable
  area: HTTP
  detail_hint: The requested range is outside the resource.
  guidance: |
    No part of the `Range` lies within the representation. Send `Content-Range` with its current length, so that the
    client can start again.

    This code is hephkit's addition to heph-spec, for a 416 response that has no more specific one.

- code: HEPH-HTTP-417
  status: 417
  title: Expectation failed
  area: HTTP
  detail_hint: The request's Expect header cannot be met.
  guidance: |
    A server on the way does not support the expectation. The client should repeat the request without `Expect`.

    This code is hephkit's addition to heph-spec, for a 417 response that has no more specific one.

- code: HEPH-HTTP-421
  status: 421
  title: Misdirected request
  area: HTTP
  detail_hint: This server does not answer for the requested host.
  retryable: true
  guidance: |
    A connection was reused for a host that this server does not serve. The client may retry on a new connection.
    Check which names the certificate covers.

    This code is hephkit's addition to heph-spec, for a 421 response that has no more specific one.

- code: HEPH-HTTP-423
  status: 423
  title: Locked
  area: HTTP
  detail_hint: The resource is locked.
  guidance: |
    Another party holds a lock on the resource. Say in `detail` when it ends or how to release it.

    This code is hephkit's addition to heph-spec, for a 423 response that has no more specific one.

- code: HEPH-HTTP-424
  status: 424
  title: Failed dependency
  area: HTTP
  detail_hint: An action that this request depends on failed.
  guidance: |
    An earlier step of the same batch failed, so this one was not tried. The client should mend that step first. A
    failing upstream service is `HEPH-HTTP-502`.

    This code is hephkit's addition to heph-spec, for a 424 response that has no more specific one.

- code: HEPH-HTTP-425
  status: 425
  title: Too early
  area: HTTP
  detail_hint: Send the request again once the connection is established.
  retryable: true
  guidance: |
    The request came as TLS early data, which an attacker could replay. The client should retry after the handshake.

    This code is hephkit's addition to heph-spec, for a 425 response that has no more specific one.

- code: HEPH-HTTP-426
  status: 426
  title: Upgrade required
  area: HTTP
  detail_hint: This request needs another protocol.
  guidance: |
    Send an `Upgrade` header that names the protocol. On a WebSocket route, look for a proxy that drops the upgrade
    headers.

    This code is hephkit's addition to heph-spec, for a 426 response that has no more specific one.

- code: HEPH-HTTP-428
  status: 428
  title: Precondition required
  area: HTTP
  detail_hint: Send a conditional request, such as one with If-Match.
  guidance: |
    The endpoint refuses blind writes, to prevent lost updates. The client should read the resource and send its
    `ETag` in `If-Match`.

    This code is hephkit's addition to heph-spec, for a 428 response that has no more specific one.

- code: HEPH-HTTP-431
  status: 431
  title: Request header fields too large
  area: HTTP
  detail_hint: The request's headers are too large.
  guidance: |
    Usually piled-up cookies or a very large token. Name the header in `detail`, but never its value.

    This code is hephkit's addition to heph-spec, for a 431 response that has no more specific one.

- code: HEPH-HTTP-451
  status: 451
  title: Unavailable for legal reasons
  area: HTTP
  detail_hint: This resource is unavailable for legal reasons.
  guidance: |
    A legal demand blocks access. Explain it in `detail` as far as you may, and identify the blocker in a `Link`
    header with `rel="blocked-by"`.

    This code is hephkit's addition to heph-spec, for a 451 response that has no more specific one.

- code: HEPH-HTTP-501
  status: 501
  title: Not implemented
  area: HTTP
  detail_hint: The server does not support what the request needs.
  guidance: |
    The server lacks the feature for every resource. A method that only this resource lacks is `HEPH-HTTP-405`.

    This code is hephkit's addition to heph-spec, for a 501 response that has no more specific one.

- code: HEPH-HTTP-502
  status: 502
  title: Bad gateway
  area: HTTP
  detail_hint: A service that this one depends on gave an invalid response.
  retryable: true
  guidance: |
    An upstream service refused the connection or answered with something unusable. Log its answer as the cause, and
    do not pass its body on to the caller.

    This code is hephkit's addition to heph-spec, for a 502 response that has no more specific one.

- code: HEPH-HTTP-503
  status: 503
  title: Service unavailable
  area: HTTP
  detail_hint: The service is unavailable for the moment. Try again shortly.
  retryable: true
  guidance: |
    The service is shedding load, starting or shutting down. Send `Retry-After` if you know how long. An unreachable
    database is `HEPH-DB-503`.

    This code is hephkit's addition to heph-spec, for a 503 response that has no more specific one.

- code: HEPH-HTTP-504
  status: 504
  title: Gateway timeout
  area: HTTP
  detail_hint: A service that this one depends on did not answer in time.
  retryable: true
  guidance: |
    An upstream call timed out, and may still have taken effect. Clients should retry with the same
    `Idempotency-Key`. Keep each inner timeout shorter than the one outside it.

    This code is hephkit's addition to heph-spec, for a 504 response that has no more specific one.

- code: HEPH-HTTP-505
  status: 505
  title: HTTP version not supported
  area: HTTP
  detail_hint: The request's HTTP version is not supported.
  guidance: |
    Name the supported versions in `detail`, and check which one any proxy speaks to the service.

    This code is hephkit's addition to heph-spec, for a 505 response that has no more specific one.

- code: HEPH-HTTP-506
  status: 506
  title: Variant also negotiates
  area: HTTP
  detail_hint: The server is misconfigured for this resource.
  guidance: |
    Content negotiation chose a variant that negotiates in turn. Point the variant at a concrete representation.

    This code is hephkit's addition to heph-spec, for a 506 response that has no more specific one.

- code: HEPH-HTTP-507
  status: 507
  title: Insufficient storage
  area: HTTP
  detail_hint: The server has no room to store this.
  guidance: |
    A disk or a storage quota is full. Alert an operator, since retries fail until space is freed.

    This code is hephkit's addition to heph-spec, for a 507 response that has no more specific one.

- code: HEPH-HTTP-508
  status: 508
  title: Loop detected
  area: HTTP
  detail_hint: The server found a loop while processing the request.
  guidance: |
    The operation followed references that lead back to themselves. Log the cycle as the cause, and break it in the
    data.

    This code is hephkit's addition to heph-spec, for a 508 response that has no more specific one.

- code: HEPH-HTTP-510
  status: 510
  title: Not extended
  area: HTTP
  detail_hint: The request lacks an extension that the server requires.
  guidance: |
    IANA lists this status as obsolete. It has a code only so that a response from older software keeps its status;
    do not choose it.

    This code is hephkit's addition to heph-spec, for a 510 response that has no more specific one.

- code: HEPH-HTTP-511
  status: 511
  title: Network authentication required
  area: HTTP
  detail_hint: Sign in to the network first.
  guidance: |
    A captive portal sends this, and an origin server should not. The service's own authentication uses
    `HEPH-AUTH-401`.

    This code is hephkit's addition to heph-spec, for a 511 response that has no more specific one.
