"""Names for annotations."""

from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any, Literal, TypeAlias, TypedDict

Rounding: TypeAlias = Literal["half_up", "half_even", "down"]
"""What to do with a value between two minor units. A tie goes away from zero with `half_up`."""


class WireMoney(TypedDict):
    """An amount as it is sent: a count of minor units in decimal, and an ISO 4217 code."""

    amount: str
    currency: str


Scope: TypeAlias = MutableMapping[str, Any]
Message: TypeAlias = MutableMapping[str, Any]
Receive: TypeAlias = Callable[[], Awaitable[Message]]
Send: TypeAlias = Callable[[Message], Awaitable[None]]
ASGIApp: TypeAlias = Callable[[Scope, Receive, Send], Awaitable[None]]
