"""The races. Arguments name the parts to run; without any, all of them do."""

import asyncio
import json
import os
import random
import re
import sys
from collections.abc import Awaitable, Callable, MutableMapping
from decimal import Decimal
from itertools import count
from pathlib import Path
from typing import Any

import jsonschema_rs
import moneyed
import rfc8785
import standardwebhooks
from timing import best_times, race, report

from hephkit_rs import Money, canonicalize, canonicalize_value, hos
from hephkit_rs.idempotency import Idempotency, IdempotencyMiddleware, single_tenant
from hephkit_rs.webhooks import Signer, Verifier, generate_secret

REPOSITORY = Path(__file__).parents[4]
HEADERS = {
    "host": "shop.example",
    "user-agent": "python-httpx/0.29",
    "accept": "*/*",
    "accept-encoding": "gzip, deflate",
    "content-type": "application/json",
    "x-forwarded-for": "203.0.113.7",
}


def order(lines: int) -> dict[str, object]:
    rng = random.Random(lines)
    items = [
        {
            "sku": f"SKU-{rng.getrandbits(32):08X}",
            "quantity": rng.randrange(1, 10),
            "price": {"currency": "EUR", "amount": str(rng.randrange(99_999))},
            "name": f"Item {index} of the order",
            "weight": rng.randrange(5000) / 1000,
            "gift": index % 7 == 0,
            "note": None,
        }
        for index in range(lines)
    ]
    return {"lines": items, "id": "ord_2KWPBgLlAfx", "created_at": "2026-03-01T12:00:00Z"}


def canonical() -> None:
    rng = random.Random(1)
    pages = sorted(REPOSITORY.glob("docs/*/*.md"))
    canonical_of("an order", order(1))
    canonical_of("an order", order(6000))
    canonical_of("coordinates", [[rng.uniform(-180, 180), rng.uniform(-90, 90)] for _ in range(25_000)])
    canonical_of("the manual's paragraphs", "".join(page.read_text("utf-8") for page in pages).split("\n\n"))
    canonical_of("a JSON Schema", json.loads((REPOSITORY / "generated/schemas/events/event.schema.json").read_bytes()))


def canonical_of(name: str, value: Any) -> None:
    text = json.dumps(value).encode()
    assert canonicalize(text) == canonicalize_value(value) == rfc8785.dumps(value)
    job = f"canonical JSON of {name}, {len(text):,} B"
    race(f"{job}, from bytes", lambda: canonicalize(text), {"rfc8785": lambda: rfc8785.dumps(json.loads(text))}, 30)
    race(f"{job}, from values", lambda: canonicalize_value(value), {"rfc8785": lambda: rfc8785.dumps(value)}, 10)


def webhooks() -> None:
    secret = generate_secret()
    ours = Verifier(secret)
    theirs = standardwebhooks.Webhook(secret)
    for lines in [1, 6, 400]:
        body = json.dumps(order(lines)).encode()
        headers = HEADERS | Signer(secret).sign("msg_2KWPBgLlAfx", body)
        # By default the peer also parses the body, which we do not.
        peer = {"standardwebhooks": lambda: theirs.verify(body, headers, json_parse=False)}
        race(f"verify a webhook of {len(body):,} B", lambda: ours.verify(body, headers), peer, 4)


DECIMAL = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
EXPONENTS = {"USD": 2, "JPY": 0, "KWD": 3}


def parse_with_decimal(text: str, currency: str) -> tuple[int, str]:
    if not DECIMAL.fullmatch(text):
        raise ValueError
    scaled = Decimal(text).scaleb(EXPONENTS[currency])
    units = int(scaled)
    if units != scaled or not -(2**63) <= units < 2**63:
        raise ValueError
    return units, currency


def allocate_with_integers(units: int, currency: str, ratios: list[int]) -> list[tuple[int, str]]:
    """py-moneyed cannot allocate, and integers are faster at it than `Decimal`."""
    total = sum(ratios)
    if total == 0 or not all(type(ratio) is int and ratio >= 0 for ratio in ratios):
        raise ValueError
    magnitude = abs(units)
    parts = [magnitude * ratio // total for ratio in ratios]
    shortfalls = [-(magnitude * ratio % total) for ratio in ratios]
    for index in sorted(range(len(ratios)), key=shortfalls.__getitem__)[: magnitude - sum(parts)]:
        parts[index] += 1
    return [(-part if units < 0 else part, currency) for part in parts]


def money() -> None:
    for text in ["19.99", "-92233720368547758.08"]:
        assert Money.parse(text, "USD").minor_units == parse_with_decimal(text, "USD")[0]
        peers = {"py-moneyed": lambda: moneyed.Money(text, "USD"), "Decimal": lambda: parse_with_decimal(text, "USD")}
        race(f"parse the amount {text}", lambda: Money.parse(text, "USD"), peers, 3)
    price = Money(1_234_567, "USD")
    for ratios in [[3, 1, 2], random.Random(1).choices(range(1, 1000), k=1000)]:
        parts = [(part.minor_units, part.currency) for part in price.allocate(ratios)]
        assert parts == allocate_with_integers(1_234_567, "USD", ratios)
        peer = {"plain Python": lambda: allocate_with_integers(1_234_567, "USD", ratios)}
        race(f"allocate {len(ratios):,} ways", lambda: price.allocate(ratios), peer, 3)


def event_validator() -> Any:
    """jsonschema-rs with the published schemas, or with ours where those are not at hand."""
    if reference := os.environ.get("HEPHKIT_REFERENCE"):
        schemas = {path.name: json.loads(path.read_bytes()) for path in Path(reference, "hos/schemas").glob("*.json")}
        registry = jsonschema_rs.Registry([(schema["$id"], schema) for schema in schemas.values()])
        return jsonschema_rs.validator_for(schemas["events.schema.json"], registry=registry, validate_formats=True)
    schema = json.loads((REPOSITORY / "generated/schemas/events/event.schema.json").read_bytes())
    return jsonschema_rs.validator_for(schema, validate_formats=True)


def events() -> None:
    is_valid = event_validator().is_valid
    examples = [json.loads(path.read_bytes()) for path in sorted(REPOSITORY.glob("generated/examples/events/*.json"))]
    large = examples[0] | {"data": examples[0]["data"] | {"extensions": {"com.example": order(100)}}}
    for name, values in [("all types", examples), ("with 17 kB of extensions", [large])]:
        texts = [json.dumps(value).encode() for value in values]
        assert all(map(is_valid, values)) and all(map(hos.validate, values))
        peer = {"jsonschema-rs": lambda: [is_valid(json.loads(text)) for text in texts]}
        job = f"validate an event, {name}"
        race(f"{job}, from bytes", lambda: [hos.validate(text) for text in texts], peer, 2, len(values))
        peer = {"jsonschema-rs": lambda: [is_valid(value) for value in values]}
        race(f"{job}, from values", lambda: [hos.validate(value) for value in values], peer, 2, len(values))


Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]


async def echo(scope: Message, receive: Receive, send: Send) -> None:
    body = (await receive())["body"]
    await send({"type": "http.response.start", "status": 201, "headers": [(b"content-type", b"application/json")]})
    await send({"type": "http.response.body", "body": body})


def middleware() -> None:
    requests = 100
    budget = 100e-6
    keys = count()
    headers = [(name.encode(), value.encode()) for name, value in HEADERS.items()]

    async def serve(app: Callable[[Message, Receive, Send], Awaitable[None]], body: bytes, key: int = 0) -> None:
        async def receive() -> Message:
            return {"type": "http.request", "body": body}

        async def send(message: Message) -> None:
            assert message.get("status", 201) == 201

        for _ in range(requests):
            keyed = [*headers, (b"idempotency-key", b"%d" % (key or next(keys)))]
            await app({"type": "http", "method": "POST", "raw_path": b"/orders", "headers": keyed}, receive, send)

    for lines in [1, 100]:
        body = json.dumps(order(lines)).encode()
        app = IdempotencyMiddleware(echo, Idempotency("memory:"), tenant=single_tenant)
        with asyncio.Runner() as runner:
            bare, first, replay = best_times(
                [
                    lambda: runner.run(serve(echo, body)),
                    lambda: runner.run(serve(app, body)),
                    lambda: runner.run(serve(app, body, key=-1)),
                ]
            )
        for name, time in [("a first request", first), ("a replay", replay)]:
            report(f"the middleware adds to {name} of {len(body):,} B", (time - bare) / requests, "budget", budget, 1)


if __name__ == "__main__":
    parts = {part.__name__: part for part in [canonical, webhooks, money, events, middleware]}
    for name in sys.argv[1:] or parts:
        parts[name]()
