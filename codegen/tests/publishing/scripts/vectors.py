"""Runs the vectors through the generated package, whose name the test puts in place of acme_catalogue."""

import json
from pathlib import Path
from typing import Any

from acme_catalogue import PROBLEM_MEDIA_TYPE, ErrorCode, Problem


def cases(name: str) -> list[Any]:
    path = Path(f"../vectors/{name}.json")
    return json.loads(path.read_bytes())["cases"] if path.exists() else []


for case in cases("errors"):
    given, expected = case["input"], case["expect"]
    code = ErrorCode(given.pop("code"))
    members = given.pop("members", {})
    built = Problem.build(code, extensions=members, **given)
    response = {"status": built.status, "media_type": PROBLEM_MEDIA_TYPE, "body": json.loads(built.to_json())}
    assert response == expected, (response, expected)
    parsed = Problem.parse(json.dumps(expected["body"]))
    assert parsed.code is code and parsed.members(code) == members, parsed
    assert json.loads(parsed.to_json()) == expected["body"], parsed
assert {case["input"]["code"] for case in cases("errors")} == {code.value for code in ErrorCode}

for case in cases("parsing"):
    parsed = Problem.parse(case["input"]["body"])
    assert isinstance(parsed.code, ErrorCode)
    found = {"code": parsed.code.value, "members": parsed.members(parsed.code)}
    # As text, since 42.0 == 42.
    assert json.dumps(found, sort_keys=True) == json.dumps(case["expect"], sort_keys=True), parsed
