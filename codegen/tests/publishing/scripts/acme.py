"""Uses the package of the acme catalogue. Each line with a `type: ignore` must fail to type-check."""

import pickle
from typing import assert_type
from unittest import TestCase

from acme_catalogue import Attribute, Currency, ErrorCode, Problem, ProblemError

refused = TestCase().assertRaises

built = Problem.build(ErrorCode.PAY_402, members={"balance": 30, "from": True}, extensions={"note": 1})
parsed = Problem.parse(built.to_json().encode())
assert parsed == built and parsed.code is ErrorCode.PAY_402 and parsed.extensions["note"] == 1
members = parsed.members(ErrorCode.PAY_402)
assert members is not None and members == {"balance": 30, "from": True}
assert_type(members["balance"], int)

with refused(ValueError):
    Problem.build(ErrorCode.PAY_402, members={"balance": "30"})  # type: ignore
with refused(ValueError):
    Problem.build("ACME-NEW-400")  # type: ignore
with refused(ValueError):
    Problem.build(ErrorCode.PAY_402)
with refused(ValueError):
    Problem.build(ErrorCode.PAY_402, members={"balance": True})
with refused(ValueError):
    Problem.build(ErrorCode.CARD_402, extensions={"status": 200})
with refused(ValueError):
    Problem.build(ErrorCode.CARD_402, trace_id="a" * 32 + "\n")
assert "trace_id" not in Problem.build(ErrorCode.CARD_402, trace_id="0" * 32).to_dict()

newer = Problem.parse('{"code":"ACME-NEW-400","status":"400","more":[1]}')
assert newer.to_dict() == {"type": "about:blank", "code": "ACME-NEW-400", "more": [1]}
assert newer.members(ErrorCode.CARD_402) is None
assert Problem.parse({"code": "ACME-PAY-402", "balance": "30"}).members(ErrorCode.PAY_402) is None
assert Problem.parse({"code": "ACME-PAY-402", "balance": 30, "from": None}).members(ErrorCode.PAY_402) == {"balance": 30}
assert Problem.parse({"code": [], "status": True}) == Problem()
for body in (b"<html>", b"[]", b"null", b"", b"\xff", b'{"a": NaN}', b"[" * 100_000):
    with refused(ValueError):
        Problem.parse(body)

assert f"{ErrorCode.AUTH_401} {ErrorCode.HEPH_AUTH_401}" == "ACME-AUTH-401 HEPH-AUTH-401"
assert Problem.build(ErrorCode.HEPH_IDEMP_409).type == "https://hephkit.dev/errors/HEPH-IDEMP-409"
assert ErrorCode.PAY_410.entry.replaced_by is ErrorCode.PAY_402
assert (Currency.KWD.entry.exponent, Currency.ALL.entry.numeric) == (3, "008") and "XAU" not in list(Currency)
assert Attribute.ACME_CARDHOLDER.entry.pii and not Attribute.ACME_ACCOUNT_ID.entry.pii

raised = pickle.loads(pickle.dumps(ProblemError.pay_402("Short.", balance=30, from_=True, instance="/a")))
assert (raised.status, str(raised), raised.problem.extensions) == (402, "ACME-PAY-402: Short.", {"balance": 30, "from": True})
with refused(TypeError):
    ProblemError.pay_402()  # type: ignore[call-arg]
with refused(ValueError):
    ProblemError.pay_402(balance="30")  # type: ignore[arg-type]
with refused(ValueError):
    ProblemError.pay_402(balance=2**53)
with refused(ValueError):
    ProblemError.card_402(instance="not a URI")
with refused(ValueError):
    ProblemError.card_402(headers={"Link": "a\r\nSet-Cookie: b"})
assert [ErrorCode.for_status(status) for status in (401, 418, 599)] == ["HEPH-AUTH-401", "HEPH-HTTP-400", "HEPH-GEN-500"]
