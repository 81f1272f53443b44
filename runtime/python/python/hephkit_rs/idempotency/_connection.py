"""The server's side of a request, for a handler that may outlive it."""

from .._types import Message, Receive, Send


class Connection:
    """`receive` and `send`, until the request is cancelled. They then act as if the client had hung up."""

    def __init__(self, receive: Receive, send: Send) -> None:
        self._receive = receive
        self._send = send
        self._is_closed = False

    def close(self) -> None:
        self._is_closed = True

    async def receive(self) -> Message:
        return {"type": "http.disconnect"} if self._is_closed else await self._receive()

    async def send(self, message: Message) -> None:
        try:
            if self._is_closed:
                raise ConnectionResetError("the request was cancelled")
            await self._send(message)
        except OSError:
            # The client has gone. That ends a stream which is too long to store, and nothing else that a handler does.
            if message.get("more_body"):
                raise
