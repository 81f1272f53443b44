"""A FastAPI service with the route of runtime/example. Each run of its handler leaves a line in the file JOURNAL."""

import asyncio
import os
import uuid
from datetime import timedelta
from typing import Annotated

from fastapi import FastAPI, Header, Request, Response
from pydantic import BaseModel

from hephkit_rs import Money
from hephkit_rs.idempotency import Idempotency, IdempotencyMiddleware

app = FastAPI()
idempotency = Idempotency(os.environ["STORE"], lease=timedelta(seconds=3), store_timeout=timedelta(seconds=30))
app.add_middleware(IdempotencyMiddleware, idempotency, tenant=lambda scope: "tenant-a")


class NewCharge(BaseModel):
    price: Money


class Charge(NewCharge):
    id: str


def note(step: str, key: str) -> None:
    with open(os.environ["JOURNAL"], "a") as journal:
        journal.write(f"{step} {key} {os.getpid()}\n")


@app.post("/v1/charges", status_code=201)
async def charge(new: NewCharge, request: Request, response: Response, delay: Annotated[float, Header()] = 0) -> Charge:
    note("started", request.state.idempotency_key)
    await asyncio.sleep(delay)
    note("charged", request.state.idempotency_key)
    made = Charge(id=uuid.uuid4().hex, price=new.price)
    response.headers["location"] = f"/v1/charges/{made.id}"
    return made


@app.get("/worker")
async def worker() -> int:
    return os.getpid()
