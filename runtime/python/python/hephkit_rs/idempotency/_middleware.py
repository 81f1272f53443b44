"""A request's way through the middleware."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from functools import partial
from traceback import format_exception_only
from typing import TypeAlias
from urllib.parse import quote

from .. import _native
from .._error import HephError
from .._types import ASGIApp, Message, Receive, Scope, Send
from ._adapter import adapter_of
from ._connection import Connection
from ._engine import Idempotency
from ._recording import Recording

_Admission: TypeAlias = _native.Execution | Future[_native.Execution | _native.Response]

_DRAIN_SECONDS = 30
_ATTEMPT = "hephkit_rs.attempt"
#: With these, part of a response would reach the server without passing through as a body.
_UNSTORABLE_EXTENSIONS = ("http.response.pathsend", "http.response.trailers", "http.response.zerocopysend")

_logger = logging.getLogger("hephkit_rs")


def single_tenant(scope: Scope) -> str:
    """Puts all callers in one scope, so that whoever repeats a key and its request gets the stored response."""
    return ""


class IdempotencyMiddleware:
    """Runs a request once for its key, and gives every retry the first response.

    Whatever is answered inside it below 500 is stored, and a replay reaches nothing inside it. So authentication, rate
    limits, timeouts and compression go outside. `GET`, `HEAD`, `OPTIONS` and `TRACE` pass through.

    Args:
        app: The application inside.
        idempotency: The store.
        tenant: Gives the id of the authenticated caller's tenant, or is `single_tenant`. It is called only for a
            request with a key.
        required: Whether a request without a well-formed key is refused, or a function that says so for each request.
        body_limit: The longest request body, in bytes.
        replayed_headers: Response headers to store beside those that describe the result.
    """

    def __init__(
        self,
        app: ASGIApp,
        idempotency: Idempotency,
        *,
        tenant: Callable[[Scope], str],
        required: bool | Callable[[Scope], bool] = True,
        body_limit: int | None = None,
        replayed_headers: Iterable[str] = (),
    ) -> None:
        if isinstance(replayed_headers, str):
            raise TypeError("expected a list of header names, not str")
        self.app = app
        self._idempotency = idempotency
        self._tenant = tenant
        self._required = required
        self._policy = _native.Policy(idempotency._engine, body_limit, list(replayed_headers))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            await self._request(scope, receive, send)
        elif scope["type"] == "lifespan":
            await self._lifespan(scope, receive, send)
        else:
            await self.app(scope, receive, send)

    async def _request(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_required = bool(self._required(scope)) if callable(self._required) else self._required
        tenant = partial(self._tenant, scope)
        request = self._policy.identify(scope["method"], scope["headers"], is_required, tenant, scope.get(_ATTEMPT))
        if request is None:
            return await self.app(scope, receive, send)
        if isinstance(request, _native.Response):
            return await _answer(request, scope, receive, send)

        body = await _read_body(receive, request.body_limit)
        if body is None:
            # Up to here, a client that hangs up leaves nothing behind.
            return
        admission = request.admit(_target(scope), body)
        if isinstance(admission, _native.Response):
            return await _answer(admission, scope, receive, send)

        # The handler has a task of its own, so that it runs to its end when a server or a timeout cancels this one.
        connection = Connection(receive, send)
        task = asyncio.create_task(self._run(admission, scope, body, connection))
        self._idempotency._requests.add(task)
        task.add_done_callback(self._idempotency._requests.discard)
        try:
            await asyncio.shield(task)
        except asyncio.CancelledError:
            connection.close()
            task.add_done_callback(_log_failure)
            raise

    async def _run(self, admission: _Admission, scope: Scope, body: bytes, connection: Connection) -> None:
        execution = await asyncio.wrap_future(admission) if isinstance(admission, Future) else admission
        if isinstance(execution, _native.Response):
            return await _answer(execution, scope, connection.receive, connection.send)

        scope[_ATTEMPT] = execution.attempt
        scope.setdefault("state", {})["idempotency_key"] = execution.key
        if extensions := scope.get("extensions"):
            scope["extensions"] = {name: it for name, it in extensions.items() if name not in _UNSTORABLE_EXTENSIONS}
        recording = Recording(execution, scope, body, connection)
        try:
            await self.app(scope, recording.receive, recording.send)
        finally:
            await recording.end()

    async def _lifespan(self, scope: Scope, receive: Receive, send: Send) -> None:
        unread = [await receive()]
        try:
            await self._idempotency.open()
        except HephError as error:
            return await send({"type": "lifespan.startup.failed", "message": "".join(format_exception_only(error))})

        async def receive_and_drain() -> Message:
            message = unread.pop() if unread else await receive()
            # The server does not know of handlers that it has stopped waiting for, and they need what the app closes.
            if message["type"] == "lifespan.shutdown":
                try:
                    await asyncio.wait_for(self._idempotency.drain(), _DRAIN_SECONDS)
                except TimeoutError:
                    _logger.error("shutting down with idempotent requests under way")
            return message

        await self.app(scope, receive_and_drain, send)


def _target(scope: Scope) -> bytes:
    path: bytes = scope.get("raw_path") or quote(scope["path"], safe="/!$&'()*+,;=:@").encode()
    query: bytes = scope.get("query_string", b"")
    return path + b"?" + query if query else path


async def _read_body(receive: Receive, limit: int) -> bytes | None:
    """The body, or enough of it to be refused. `None` if the client has hung up."""
    chunks: list[bytes] = []
    length = 0
    while True:
        message = await receive()
        if message["type"] != "http.request":
            return None
        chunks.append(message.get("body", b""))
        length += len(chunks[-1])
        if length > limit or not message.get("more_body"):
            return b"".join(chunks)


async def _answer(response: _native.Response, scope: Scope, receive: Receive, send: Send) -> None:
    body = response.body
    headers = response.headers
    if response.is_refusal and (adapter := adapter_of(scope)):
        error = HephError._of_response(body, [(name.decode(), value.decode()) for name, value in headers])
        if own_problem := adapter.response_for(error, scope):
            return await own_problem(scope, receive, send)
    if body:
        headers.append((b"content-length", b"%d" % len(body)))
    await send({"type": "http.response.start", "status": response.status, "headers": headers})
    await send({"type": "http.response.body", "body": body})


def _log_failure(task: asyncio.Task[None]) -> None:
    if not task.cancelled() and (error := task.exception()):
        _logger.error("a handler failed after its request was cancelled", exc_info=error)
