"""Holds each body of the vectors against its response in earlier.yaml, which an earlier release generated."""

import json
from pathlib import Path

import yaml
from jsonschema import Draft202012Validator

components = yaml.safe_load(Path("earlier.yaml").read_bytes())["components"]


def validator(status):
    response = components["responses"][f"Problem{status}"]
    assert not any(header.get("required") for header in response.get("headers", {}).values())
    return Draft202012Validator({**response["content"]["application/problem+json"]["schema"], "components": components})


cases = {case["name"]: case["expect"] for case in json.loads(Path("generated/vectors/errors.json").read_bytes())["cases"]}
for name, expected in cases.items():
    if name.startswith("ACME"):
        validator(expected["status"]).validate(expected["body"])

with_fee = cases["ACME-NEW-001-as-documented"]["body"]
validator(499).validate({**with_fee, "fee": {"amount": "1", "currency": "ZZZ"}})
# A code that the contract lists is still held to its members.
assert not validator(499).is_valid({**with_fee, "fee": 1})
