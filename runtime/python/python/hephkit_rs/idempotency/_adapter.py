"""What the middleware needs of the generated Starlette and FastAPI adapter. Neither imports the other."""

from typing import Protocol

from .._types import ASGIApp, Message, Scope


class Adapter(Protocol):
    """Makes a service's errors the problems of its own catalogue. Each answer is a response to send."""

    def response_for(self, error: Exception, scope: Scope) -> ASGIApp | None:
        """The answer to an exception that carries a problem."""

    def replacement_for(self, start: Message, scope: Scope) -> ASGIApp | None:
        """What the adapter would send in place of the response that begins with `start`."""


def adapter_of(scope: Scope) -> Adapter | None:
    return scope.get("heph.adapter")
