"""The one exception."""

import json
from collections.abc import Iterable
from typing import Any, Self

from ._native import problem_response


class HephError(ValueError):
    """A failure with a registered code, and the RFC 9457 problem to send for it.

    Its message holds only what the problem does, so a caller may see it. Any cause that is for your logs alone, such
    as why a webhook was refused, is a note in the traceback.
    """

    __module__ = "hephkit_rs"

    body: bytes
    """The body of the response."""
    headers: dict[str, str]
    """The headers of the response."""
    problem: dict[str, Any]
    """The members of the body."""

    def __init__(
        self,
        code: str,
        detail: str | None = None,
        *,
        instance: str | None = None,
        trace_id: str | None = None,
        **members: object,
    ) -> None:
        """The problem of one of hephkit's own codes, such as `HEPH-NF-404`."""
        self._carry(*problem_response(code, detail, instance, trace_id, members))

    @property
    def code(self) -> str:
        """The registered code, such as `HEPH-MONEY-422`."""
        return str(self.problem["code"])

    @property
    def status(self) -> int:
        """The HTTP status."""
        return int(self.problem["status"])

    @property
    def detail(self) -> str:
        """What went wrong, in words for the caller."""
        return str(self.problem["detail"])

    @classmethod
    def _of_response(cls, body: bytes, headers: Iterable[tuple[str, str]], cause: str = "") -> Self:
        error = cls.__new__(cls)
        error._carry(body, headers)
        if cause:
            error.add_note(cause)
        return error

    def _carry(self, body: bytes, headers: Iterable[tuple[str, str]]) -> None:
        self.body = body
        self.headers = dict(headers)
        self.problem = json.loads(body)
        message = f"{self.code}: {self.detail}"
        match self.problem:
            case {"errors": [*faults]}:
                message += " " + "; ".join(map(_describe, faults))
        self.args = (message,)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._of_response, (self.body, list(self.headers.items())), vars(self)


def _describe(fault: object) -> str:
    match fault:
        case {"pointer": pointer, "detail": detail}:
            return f"{pointer} {detail}"
        case _:
            return json.dumps(fault)
