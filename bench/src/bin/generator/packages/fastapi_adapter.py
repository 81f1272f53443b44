"""A FastAPI app with and without the adapter. It is called directly, so that no server's time hides the difference."""

import asyncio
import json
import time
import typing

from acme import ProblemError
from acme.fastapi import install
from fastapi import FastAPI, HTTPException

ROUNDS, CALLS = 60, 100


def make_app(is_adapted: bool) -> FastAPI:
    app = FastAPI()
    if is_adapted:
        install(app)

    @app.get("/ok")
    async def ok() -> dict[str, int]:
        return {"balance": 30}

    @app.get("/thrown")
    async def thrown() -> None:
        if is_adapted:
            raise ProblemError.aaaa_400(balance=30)
        raise HTTPException(400, {"code": "ACME-AAAA-400", "balance": 30})

    @app.get("/invalid")
    async def invalid(amount: int) -> None:
        pass

    return app


async def sample(app: FastAPI, path: str, status: int) -> float:
    async def send(message: typing.Any) -> None:
        assert message.get("status", status) == status

    start = time.perf_counter()
    for _ in range(CALLS):
        scope = {"type": "http", "method": "GET", "path": path, "query_string": b"", "headers": [(b"host", b"shop")]}
        await app(scope, asyncio.Future, send)
    return (time.perf_counter() - start) / CALLS


async def main() -> None:
    apps = [make_app(True), make_app(False)]
    for job, path, status in [
        ("a success", "/ok", 200),
        ("a raised error", "/thrown", 400),
        ("an unknown route", "/nowhere", 404),
        ("a failed validation", "/invalid", 422),
    ]:
        samples = [[await sample(app, path, status) for app in apps] for _ in range(ROUNDS)]
        ours, theirs = map(min, zip(*samples))
        target = 1 / 1.05 if status == 200 else 1
        print(json.dumps({"job": f"FastAPI: {job}", "ours": ours, "against": "no adapter", "theirs": theirs, "target": target}))


asyncio.run(main())
