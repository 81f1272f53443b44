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


def catalogue() -> Iterator[str]:
    for name, pattern in [
        ("errors", "codegen/tests/publishing/wire/*/spec/errors.yaml"),
        ("errors", "macros/tests/acme/spec/errors.yaml"),
        ("attributes", "codegen/tests/publishing/*/spec/attributes.yaml"),
        ("events", "codegen/tests/event_registry/awkward.yaml"),
        ("events", "codegen/tests/adoption/*/spec/events.yaml"),
    ]:
        yield from (f"{name}\n{text}" for text in files(pattern))
    old, new = (text.splitlines(keepends=True) for text in files("codegen/tests/adoption/format-?.lock"))
    yield "".join(["lock\n<<<<<<< a\n", *old, "=======\n", *new, ">>>>>>> b\n"])
    yield 'source\nraise ProblemError.card_declined("ACME-PAY-402") # ErrorCode::CardDeclined CARD_DECLINED'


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


def import_() -> Iterator[str]:
    yield from (f"csv\n{text}" for text in files("codegen/tests/publishing/servers/imported/codes.csv"))
    yield 'csv\nErrors\ncode;message;status\n21211;"Not a ""phone""\nnumber";400\n404;Gone;404 Not Found\n'
    yield "yaml\nerrors:\n  cards:\n    card_declined: { status: [402, 403], message: [A, B], type: 'urn:a:b' }\n"
    yield "json\n" + compact([{"code": 7, "title": {"en": "Seven"}, "retryable": True, "owner": ["a"]}])
    body = {"properties": {"error": {"properties": {"code": {"enum": ["a", "b"]}, "message": {"type": "string"}}}}}
    content = {"schema": {"allOf": [{"$ref": "#/components/schemas/E"}]}, "example": {"error": {"code": "a"}}}
    responses = {"404": {"description": "No", "content": {"application/json": content}}}
    paths = {"/a": {"get": {"responses": responses}}}
    yield "json\n" + compact({"openapi": "3.1.0", "paths": paths, "components": {"schemas": {"E": body}}})
    members = {"members": [{"id": "a", "value": "a", "stability": "stable"}]}
    attributes = [
        {"id": "a.b", "type": members, "brief": "B.", "deprecated": {"reason": "renamed", "renamed_to": "a.c"}},
        {"id": "a.c", "type": "template[string[]]", "brief": "Sensitive.", "examples": [["x"]]},
    ]
    yield "yaml\n" + compact({"groups": [{"id": "registry.a", "type": "attribute_group", "attributes": attributes}]})


def jws() -> Iterator[str]:
    yield compact({"alg": "Ed25519", "kid": "ed", "iat": 1_800_000_060, "exp": 1_800_000_061})
    yield compact({"alg": "Ed25519", "kid": "ed", "iat": 0, "exp": 1_799_999_941, "typ": {"a": [1]}})
    yield from (f"{chr(choice)}\0\0\0 " for choice in range(6))


def money() -> Iterator[str]:
    yield from (str(case["amount"]) for case in inputs("money/parse"))
    yield from (compact({"amount": str(units), "currency": "USD"}) for units in (0, 1999, 2**63 - 1, -(2**63)))


def query() -> Iterator[str]:
    yield "text=a+b%C3%A9&text=%zz&count=30.0&flag=true&weight=1e-3"
    yield "id=67e55044-10b1-426f-9247-bb680e5fe0c8&link=https://a.example/b%3Fc&price=-19.990&room=A12"
    yield "at=2027-01-05T10:00:00.5%2B01:00&day=2028-02-29"


def webhook() -> Iterator[str]:
    for case in inputs("signatures/verify"):
        headers = "".join(f"{name}:{value}\n" for name, value in case["headers"].items())
        body = base64.b64decode(case["payload_b64"]).decode(errors="replace")
        yield f"{case['secret']}\n{case['now']}\n{headers}\n{body}"
    yield "whsec_a2V5\n0\nwebhook-id:a\nwebhook-timestamp:-300\nwebhook-signature:v2,$ v1,$\n\n{}"


for target in (audit, canonical, catalogue, closed, events, import_, jws, money, query, webhook):
    folder = ROOT / "fuzz" / "corpus" / target.__name__.rstrip("_")
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(target()):
        (folder / f"seed-{number}").write_bytes(seed.encode(errors="surrogatepass"))
