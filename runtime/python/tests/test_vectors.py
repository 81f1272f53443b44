"""The conformance vectors, through the public API. docs/reference/vectors.md describes each suite."""

import json
from base64 import b64decode

import hephkit_rs
from hephkit_rs import HephError, Money
from hephkit_rs.idempotency import parse_key
from hephkit_rs.webhooks import Signer, Verifier
from support import REPOSITORY, json_files, read_json, reference


def problem(code, detail=None, trace_id=None, instance=None, members={}):
    error = HephError(code, detail, trace_id=trace_id, instance=instance, **members)
    return {"status": error.status, "media_type": error.headers["content-type"], "body": json.loads(error.body)}


def key(key, required):
    return {"ok": True} if parse_key(key, required=required) else {"ignored": True}


def fingerprint(method, path, media_type=None, body=""):
    return {
        "jcs": hephkit_rs.canonical_request(method, path, body, content_type=media_type).decode(),
        "fingerprint": hephkit_rs.fingerprint(method, path, body, content_type=media_type),
    }


def parse(amount, currency, rounding):
    return {"minor": str(Money.parse(amount, currency, None if rounding == "reject" else rounding).minor_units)}


def operand(given, name):
    return Money.from_dict(given[name]) if name in given else Money.from_json(given[f"{name}_text"])


def arith(op, **given):
    a = operand(given, "a")
    if op == "neg":
        return {"result": (-a).to_dict()}
    b = operand(given, "b")
    return {"result": {"add": a.__add__, "sub": a.__sub__}[op](b).to_dict()}


def compare(**given):
    a = operand(given, "a")
    b = operand(given, "b")
    answers = {"lt": a < b, "eq": a == b, "gt": a > b}
    (ordering,) = (name for name, holds in answers.items() if holds)
    return {"ordering": ordering}


def allocate(ratios, **given):
    return {"parts": [part.to_dict() for part in operand(given, "money").allocate(ratios)]}


def sign(secret, msg_id, timestamp, payload_b64):
    return {"signature": Signer(secret).sign(msg_id, b64decode(payload_b64), now=timestamp)["webhook-signature"]}


def verify(secret, headers, payload_b64, now):
    Verifier(secret).verify(b64decode(payload_b64), headers, now=now)
    return {"ok": True}


SUITES = {
    "errors.problem": problem,
    "hashing.content": lambda json: {"hash": hephkit_rs.content_hash(json)},
    "hashing.jcs": lambda json: {"canonical": hephkit_rs.canonicalize(json).decode()},
    "idempotency.fingerprint": fingerprint,
    "idempotency.key": key,
    "money.allocate": allocate,
    "money.arith": arith,
    "money.compare": compare,
    "money.currency": lambda code: {"exponent": Money(0, code).exponent},
    "money.format": lambda minor, currency: {"amount": str(Money(int(minor), currency).to_decimal())},
    "money.parse": parse,
    "signatures.sign": sign,
    "signatures.verify": verify,
}


def run(files):
    """Gives the number of cases."""
    count = 0
    for path in files:
        vectors = read_json(path)
        for case in vectors["cases"]:
            try:
                outcome = SUITES[vectors["suite"]](**case["input"])
            except HephError as error:
                outcome = {"error": error.code}
            assert outcome == case["expect"], f"{path}: {case['name']}"
            count += 1
    return count


def test_our_vectors_pass():
    assert run(json_files(REPOSITORY / "conformance/vectors")) > 300


def test_the_generated_vectors_pass():
    assert run(REPOSITORY / "generated/vectors" / name for name in ["currencies.json", "errors.json"]) > 200


def test_reference_vectors_pass():
    assert run(json_files(reference("heph"))) == 261


def test_reference_data_of_rfc_8785_passes_from_text_and_from_values():
    for path in json_files(reference("rfc8785/input")):
        canonical = reference(f"rfc8785/output/{path.name}").read_bytes()
        assert hephkit_rs.canonicalize(path.read_bytes()) == canonical, path
        assert hephkit_rs.canonicalize_value(read_json(path)) == canonical, path
