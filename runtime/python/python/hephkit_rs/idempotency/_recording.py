"""What a handler is given as `receive` and `send`."""

import asyncio

from .. import _native
from .._types import Message, Scope
from ._adapter import adapter_of
from ._connection import Connection
from ._engine import completion


class Recording:
    """Holds a response back until it is stored, and until then hides from the handler that the client has gone."""

    def __init__(self, execution: _native.Execution, scope: Scope, request_body: bytes, connection: Connection) -> None:
        self._execution = execution
        self._scope = scope
        self._request_body: bytes | None = request_body
        self._connection = connection
        self._start: Message | None = None
        self._content = bytearray()
        self._storable_bytes = 0
        self._is_holding = True
        self._is_replaced = False
        self._passed_on = asyncio.Event()

    async def receive(self) -> Message:
        if (body := self._request_body) is not None:
            self._request_body = None
            return {"type": "http.request", "body": body, "more_body": False}
        # All that can come now is a disconnect, at which Starlette would stop a streaming response.
        await self._passed_on.wait()
        return await self._connection.receive()

    async def send(self, message: Message) -> None:
        if self._is_replaced:
            return
        if message["type"] == "http.response.start":
            # The headers may be an iterator, and are read more than once.
            message = {**message, "headers": list(message.get("headers", ()))}
            # The adapter is further out. It would turn an error into its problem too late for a replay to match.
            adapter = adapter_of(self._scope)
            if adapter and self._will_store(message) and (problem := adapter.replacement_for(message, self._scope)):
                self._is_replaced = True
                return await problem(self._scope, self.receive, self._record)
        await self._record(message)

    def _will_store(self, start: Message) -> bool:
        return self._execution.storable_bytes(start["status"]) is not None

    async def _record(self, message: Message) -> None:
        if not self._is_holding:
            await self._connection.send(message)
        elif message["type"] == "http.response.start":
            self._start = message
            storable_bytes = self._execution.storable_bytes(message["status"])
            if storable_bytes is None:
                await self._finish(self._start, is_whole=False)
            else:
                self._storable_bytes = storable_bytes
        elif message["type"] == "http.response.body" and self._start is not None:
            self._content += message.get("body", b"")
            is_whole = not message.get("more_body")
            if is_whole or len(self._content) > self._storable_bytes:
                await self._finish(self._start, is_whole=is_whole)
        else:
            await self._connection.send(message)

    async def end(self) -> None:
        """Settles the record if the handler has ended, or failed, without a whole response."""
        if self._is_holding and self._start is not None:
            await self._finish(self._start, is_whole=False)
        else:
            await completion(self._execution.release())

    async def _finish(self, start: Message, *, is_whole: bool) -> None:
        content = bytes(self._content)
        self._content.clear()
        step = self._execution.finish(start["status"], start["headers"], content if is_whole else None)
        self._is_holding = False
        try:
            await completion(step)
            await self._connection.send(start)
            if content or is_whole:
                await self._connection.send({"type": "http.response.body", "body": content, "more_body": not is_whole})
        finally:
            self._passed_on.set()
