"""Holds each body of vectors/errors.json against the response of its status in openapi/components.yaml."""

import json
from pathlib import Path

import yaml
from jsonschema import Draft202012Validator

document = yaml.safe_load(Path("openapi/components.yaml").read_bytes())


def is_valid(body, status):
    content = document["components"]["responses"][f"Problem{status}"]["content"]["application/problem+json"]
    return Draft202012Validator({**content["schema"], "components": document["components"]}).is_valid(body)


cases = json.loads(Path("vectors/errors.json").read_bytes())["cases"]
assert cases
for case in cases:
    body, status = case["expect"]["body"], case["expect"]["status"]
    assert is_valid(body, status), body
    for name in body:
        assert not is_valid({**body, name: {}}, status), (name, body)
    for name in ["type", "title", "code", "trace_id"]:
        assert not is_valid({**body, name: "other"}, status), (name, body)
for code, example in document["components"]["examples"].items():
    assert is_valid(example["value"], example["value"]["status"]), code
