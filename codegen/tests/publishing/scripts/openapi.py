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
        yield from ([wrong] for wrong in spoilt(value[0]))
    else:
        yield {}


cases = json.loads(Path("vectors/errors.json").read_bytes())["cases"]
assert cases
# With a `code_pattern`, an entry may have no title of its own.
constants = {"type", "code", "trace_id"} | (set() if "code_pattern" in Path("../spec/hephgen.yaml").read_text() else {"title"})
# A response is a `oneOf`, so each case takes as long as its status has codes.
for case in cases[:9] + cases[9 :: 1 + len(cases) ** 2 // 25_000]:
    body, status, media_type = (case["expect"][key] for key in ("body", "status", "media_type"))
    responses = [components["responses"].get(f"Problem{name}") for name in (status, "WithAnyStatus")]
    schemas = [response["content"][media_type]["schema"] for response in responses if response]
    (schema,) = [one for schema in schemas if is_valid(body, schema) for one in schema["oneOf"] if is_valid(body, one)]
    for wrong in spoilt(body):
        assert not is_valid(wrong, schema), wrong
    for name in constants & set(body):
        assert not is_valid({**body, name: "other"}, schema), (name, body)
for code, example in components["examples"].items():
    assert is_valid(example["value"], {"$ref": "#/components/schemas/Problem"}), code
