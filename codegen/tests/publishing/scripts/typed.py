"""Uses the package of the typed catalogue. Each line with a `type: ignore` must fail to type-check."""

from unittest import TestCase

from typed_catalogue import Attribute, ErrorCode, InsufficientFundsMembers, Money, Problem, ProblemError

refused = TestCase().assertRaises

balance = Money(amount="5", currency="EUR")
members = InsufficientFundsMembers(
    account="a", shortfall=3, is_final=True, day="2028-02-29", reason="lost_card", balance=balance, lines=[]
)
built = Problem.build(ErrorCode.INSUFFICIENT_FUNDS, members=members)
assert built.detail == "a is 3 short on 2028-02-29 (lost_card, final: true) {100%}"

with refused(ValueError):
    Problem.build(ErrorCode.INSUFFICIENT_FUNDS, members={**members, "reason": "stolen"})  # type: ignore
with refused(ValueError):
    Problem.build(ErrorCode.INSUFFICIENT_FUNDS, members={**members, "lines": [{"sku": "a"}]})  # type: ignore
with refused(ValueError):
    Problem.build(ErrorCode.INSUFFICIENT_FUNDS, members={**members, "day": "2027-02-29"})
with refused(ValueError):
    Problem.build(ErrorCode.INSUFFICIENT_FUNDS, members={**members, "balance": {**balance, "amount": "0.5"}})

newer = Problem.parse({**built.to_dict(), "reason": "stolen", "at": "noon"})
assert newer.members(ErrorCode.INSUFFICIENT_FUNDS) == {**members, "reason": "stolen"}
assert ErrorCode("TYPED-PAY-400").entry.headers == ("Retry-After",) and ErrorCode.NF_404.entry.replaces == ("HEPH-NF-404",)
assert Attribute.RPC_STATUS.entry.values == (0, 16) and Attribute.HTTP_METHOD.entry.replaced_by == "http.request.method"

with refused(TypeError):
    ProblemError.insufficient_funds(**members)  # type: ignore[call-arg]
with refused(ValueError):
    ProblemError(ErrorCode.INSUFFICIENT_FUNDS, members=members)
assert ProblemError.insufficient_funds(**members, retry_after_header=5).headers == {"retry-after": "5"}
