"""Runs vectors/errors.json through the generated package, whose name the test puts in place of acme_catalogue."""

import json
from pathlib import Path

from acme_catalogue import PROBLEM_MEDIA_TYPE, ErrorCode, Problem

cases = json.loads(Path("../vectors/errors.json").read_bytes())["cases"]
for case in cases:
    given, expected = case["input"], case["expect"]
    code = ErrorCode(given["code"])
    built = Problem.build(code, detail=given.get("detail"), trace_id=given.get("trace_id"), extensions=given.get("members"))
    response = {"status": built.status, "media_type": PROBLEM_MEDIA_TYPE, "body": json.loads(built.to_json())}
    assert response == expected, (response, expected)
    parsed = Problem.parse(json.dumps(expected["body"]))
    assert parsed == built and parsed.members(code) == given.get("members", {}), parsed
assert {case["input"]["code"] for case in cases} == set(ErrorCode)
