import asyncio
import json
import socket
import typing
from unittest import TestCase

import uvicorn
from fastapi import FastAPI, HTTPException, Response
from fastapi.middleware.gzip import GZipMiddleware
from opentelemetry import trace
from pydantic import AfterValidator, BaseModel
from shop_errors import PROBLEM_MEDIA_TYPE, ErrorCode, Problem, ProblemError
from shop_errors.fastapi import install, responses

app = FastAPI()
install(app, pass_through=lambda request: request.url.path == "/verbatim")
app.add_middleware(GZipMiddleware)


class KitError(ValueError):
    problem = {"code": "HEPH-MONEY-422", "status": 422, "detail": "Not money."}


def quote(value: str) -> str:
    raise KitError() if value == "money" else ValueError(value)


class Order(BaseModel):
    quantity: int
    notes: dict[str, int | list[bool]] = {}
    coupon: typing.Annotated[str, AfterValidator(quote)] = ""


@app.get("/ok")
def ok() -> Response:
    return Response("ok")


@app.post("/orders", status_code=201)
def order(order: Order) -> None:
    pass


@app.get("/funds", responses=responses(ErrorCode.INSUFFICIENT_FUNDS))
def funds() -> None:
    raise ProblemError.insufficient_funds(balance=30, retry_after_header=60, instance="/accounts/7")


@app.get("/crash")
async def crash() -> None:
    raise RuntimeError("hunter2")


@app.get("/kit")
async def kit() -> None:
    raise KitError()


@app.get("/private")
def private() -> None:
    raise HTTPException(401, "hunter2", {"WWW-Authenticate": "Bearer"})


@app.get("/bare")
def bare() -> Response:
    return Response("hunter2", 429, {"Retry-After": "5"})


@app.get("/teapot", status_code=418)
def teapot() -> str:
    return "hunter2"


@app.get("/verbatim")
def verbatim() -> Response:
    return Response("down", 503)


@app.get("/gateway")
def gateway() -> Response:
    return Response("no upstream", 502)


def call(method: str, path: str, body: object = None) -> Problem:
    """Asks the app in this process, for what only this adapter does."""
    sent = []
    headers = [(b"content-type", b"application/json")]
    scope = {"type": "http", "method": method, "path": path, "query_string": b"", "headers": headers}

    async def receive() -> dict[str, object]:
        return {"type": "http.request", "body": json.dumps(body).encode()}

    async def send(message: typing.Any) -> None:
        sent.append(message)

    asyncio.run(app(scope, receive, send))
    return Problem.parse(sent[1]["body"])


errors: typing.Any = call("POST", "/orders", {"quantity": 1, "notes": {"a/b é": [7]}, "coupon": "hunter2"}).extensions["errors"]
assert [error["pointer"] for error in errors] == ["#/notes/a~1b%20%C3%A9", "#/notes/a~1b%20%C3%A9/0", "#/coupon"], errors
assert errors[2]["detail"] == "is not valid", errors

money = "HEPH-MONEY-422" if PROBLEM_MEDIA_TYPE.endswith("problem+json") else ErrorCode.for_status(422)
for carried in (call("GET", "/kit"), call("POST", "/orders", {"quantity": 1, "coupon": "money"})):
    assert (carried.code, carried.detail) == (money, "Not money."), carried

with trace.use_span(trace.NonRecordingSpan(trace.SpanContext(0xABC, 1, is_remote=False))):
    assert call("GET", "/funds").trace_id == f"{0xABC:032x}"

with TestCase().assertLogs("shop_errors") as logged:
    call("GET", "/gateway")
assert "no upstream" in logged.output[0]

described = app.openapi()
assert "HTTPValidationError" not in json.dumps(described) and json.dumps(described) == json.dumps(app.openapi())
for path, method, status, member in [("/orders", "post", "422", "code"), ("/funds", "get", "402", "balance")]:
    answers = described["paths"][path][method]["responses"]
    assert f'"{member}"' in json.dumps(answers[status]["content"][PROBLEM_MEDIA_TYPE]) and "default" in answers

listener = socket.create_server(("127.0.0.1", 0))
print(listener.getsockname()[1], flush=True)
uvicorn.Server(uvicorn.Config(app, access_log=False)).run([listener])
