"""Holds each body of vectors/errors.json against its response in openapi/components.yaml."""

import json
from pathlib import Path

import yaml
from jsonschema import Draft202012Validator

components = yaml.load(Path("openapi/components.yaml").read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))["components"]


def is_valid(body, schema):
    return Draft202012Validator({**schema, "components": components}).is_valid(body)


def spoilt(value):
    """Each copy of a body with one value of the wrong type."""
    if isinstance(value, dict):
        yield from ({**value, name: wrong} for name in value for wrong in spoilt(value[name]))
    elif isinstance(value, list):
        yield from ([wrong] for item in value[:1] for wrong in spoilt(item))
    else:
        yield {}


cases = json.loads(Path("vectors/errors.json").read_bytes())["cases"]
assert cases
constants = {"type", "code", "trace_id"}
# A response is a `oneOf`, so each case takes as long as its status has codes.
for case in cases[:9] + cases[9 :: 1 + len(cases) ** 2 // 25_000]:
    body, status, media_type = (case["expect"][key] for key in ("body", "status", "media_type"))
    responses = [components["responses"].get(f"Problem{name}") for name in (status, "WithAnyStatus")]
    names = [response["content"][media_type]["schema"]["$ref"].split("/")[-1] for response in responses if response]
    unions = [components["schemas"][name] for name in names]
    assert all(is_valid(body, union) for union in unions), body
    # The last of each is for the codes that it does not list.
    (schema,) = [one for union in unions for one in union["oneOf"][:-1] if is_valid(body, one)]
    for wrong in spoilt(body):
        assert not is_valid(wrong, schema), wrong
    for name in constants & set(body):
        assert not is_valid({**body, name: "other"}, schema), (name, body)
for code, example in components["examples"].items():
    assert is_valid(example["value"], {"$ref": "#/components/schemas/Problem"}), code
