"""The store, its settings, and the requests that are under way on it."""

import asyncio
import atexit
from concurrent.futures import Future
from datetime import timedelta

from .. import _native

atexit.register(_native.stop_calling_python)


async def completion(step: Future[None] | None) -> None:
    """A step of the engine gives a future only if it has to wait for the store."""
    if step is not None:
        await asyncio.wrap_future(step)


class Idempotency:
    """Keeps one record for each tenant and key, in `memory:`, `sqlite:PATH` or `postgres://...`.

    Making one opens nothing, so it can be made on import, and before the server forks its workers. A setting that is
    left out has the same default as in Rust.

    Args:
        url: The store. Several workers need SQLite or PostgreSQL.
        lease: How long after a worker's last sign of life a retry may take over.
        renew_for: How long a running handler keeps its lease.
        retention: How long a key is remembered.
        store_timeout: How long to wait for the store before taking it to be down.
        response_limit: The most bytes of body and headers to keep for one request.
    """

    def __init__(
        self,
        url: str,
        *,
        lease: timedelta | None = None,
        renew_for: timedelta | None = None,
        retention: timedelta | None = None,
        store_timeout: timedelta | None = None,
        response_limit: int | None = None,
    ) -> None:
        self._engine = _native.Engine(url, lease, renew_for, retention, store_timeout, response_limit)
        # The event loop holds its tasks only weakly.
        self._requests: set[asyncio.Task[None]] = set()

    async def open(self) -> None:
        """Connects, and creates or upgrades the table. The middleware does this at start-up, or on first use."""
        await completion(self._engine.open())

    async def drain(self) -> None:
        """Waits until every handler has ended and its response is stored. The middleware does this at shutdown."""
        if self._requests:
            await asyncio.wait(self._requests)
        await completion(self._engine.drain())
