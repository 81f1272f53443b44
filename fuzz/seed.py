#!/usr/bin/env python3
"""Fills corpus/ from the repository's vectors and examples."""

import base64
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent


def files(pattern: str) -> list[str]:
    return [path.read_text(encoding="utf-8") for path in sorted(ROOT.glob(pattern))]


def inputs(suite: str) -> list[dict[str, Any]]:
    return [case["input"] for case in json.loads(files(f"conformance/vectors/{suite}.json")[0])["cases"]]


def compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def audit() -> Iterator[str]:
    for case in json.loads(files("generated/vectors/errors.json")[0])["cases"]:
        status, media_type, body = (case["expect"][name] for name in ("status", "media_type", "body"))
        text = compact(body)
        yield f"HTTP/1.1 {status} No\nContent-Type: {media_type}\nContent-Length: {len(text)}\n\n{text}"
        headers = [{"name": "Content-Type", "value": media_type}]
        response = {"status": status, "headers": headers, "content": {"size": len(text), "text": text}}
        request = {"method": "GET", "url": "https://example.com/a?b"}
        yield compact({"log": {"entries": [{"request": request, "response": response}]}})


def canonical() -> Iterator[str]:
    yield from (case["json"] for case in inputs("hashing/jcs") if "json" in case)
    yield from files("generated/examples/events/*.json")
    yield from files("generated/schemas/events/unit.*.json")


def closed() -> Iterator[str]:
    card = {"brand": "visa", "kind": "card", "limit": {"amount": "1999", "currency": "USD"}}
    yield compact({"id": 2**64 - 1, "offset": -(2**63), "count": 30.0, "weight": 0.1 + 0.2, "share": 5e-7})
    yield compact({"id": 1, "a/b~c": True, "name": "é🏨", "note": None, "brands": ["visa", "amex"]})
    yield compact({"id": 1, "method": {"parts": [{"kind": "cash"}, card], "kind": "split"}})
    yield compact({"id": 1, "extensions": {"com.example": {"a": [None, False, -1.5, "b", {}]}}})


def events() -> Iterator[str]:
    for event in map(json.loads, files("generated/examples/events/*.json")):
        yield compact(event)
        yield compact({"data": event.pop("data") | {"extensions": {"com.example": {"a": [1.5]}}}, "n": 0.5} | event)
    yield from (compact(json.loads(text)) for text in files("runtime/hos-cli/scenarios/producers/*.json"))
    for text in files("runtime/hos-cli/scenarios/*/expected.json"):
        for situation in json.loads(text)["situations"][:2]:
            yield compact(situation["event"] | {"id": "s1", "hosrecordedat": situation["event"]["time"]})


def jws() -> Iterator[str]:
    yield compact({"alg": "Ed25519", "kid": "ed", "iat": 1_800_000_060, "exp": 1_800_000_061})
    yield compact({"alg": "Ed25519", "kid": "ed", "iat": 0, "exp": 1_799_999_941, "typ": {"a": [1]}})
    yield from (f"{chr(choice)}\0\0\0 " for choice in range(6))


def money() -> Iterator[str]:
    yield from (str(case["amount"]) for case in inputs("money/parse"))
    yield from (compact({"amount": str(units), "currency": "USD"}) for units in (0, 1999, 2**63 - 1, -(2**63)))


def webhook() -> Iterator[str]:
    for case in inputs("signatures/verify"):
        headers = "".join(f"{name}:{value}\n" for name, value in case["headers"].items())
        body = base64.b64decode(case["payload_b64"]).decode(errors="replace")
        yield f"{case['secret']}\n{case['now']}\n{headers}\n{body}"
    yield "whsec_a2V5\n0\nwebhook-id:a\nwebhook-timestamp:-300\nwebhook-signature:v2,$ v1,$\n\n{}"


for target in (audit, canonical, closed, events, jws, money, webhook):
    folder = ROOT / "fuzz" / "corpus" / target.__name__
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(target()):
        (folder / f"seed-{number}").write_bytes(seed.encode(errors="surrogatepass"))
