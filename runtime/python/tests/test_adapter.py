"""The binding in a FastAPI service that has the adapter of a new catalogue."""

import importlib
import os
import subprocess

import pytest
from fastapi import FastAPI, Request, Response
from fastapi.testclient import TestClient
from pydantic import BaseModel
from starlette.middleware.cors import CORSMiddleware

from hephkit_rs import Money, webhooks
from hephkit_rs.idempotency import Idempotency, IdempotencyMiddleware, single_tenant

REPLACEMENT = """
- code: SHOP-KEY-422
  area: KEY
  status: 422
  title: Key used before
  detail_hint: Use a new key for a new request.
  guidance: Sent in place of the kit's code.
  replaces: HEPH-IDEMP-422
"""
TRACE = "4bf92f3577b34da6a3ce929d0e0e4736"


class Order(BaseModel):
    price: Money


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    project = tmp_path_factory.mktemp("shop")

    def hephgen(*arguments):
        subprocess.run([os.environ["HEPHKIT_TEST_HEPHGEN"], *arguments], cwd=project, check=True)

    hephgen("init", "--prefix", "SHOP", "--type-base", "https://shop.example/errors/")
    with open(project / "spec/errors.yaml", "a") as registry:
        registry.write(REPLACEMENT)
    hephgen("generate", "--only", "python")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(project / "generated/python")
        adapter = importlib.import_module("shop_catalogue.fastapi")

    app = FastAPI()
    adapter.install(app)
    is_required = lambda scope: scope["path"] == "/bare"
    app.add_middleware(IdempotencyMiddleware, Idempotency("memory:"), tenant=single_tenant, required=is_required)
    app.add_middleware(CORSMiddleware, allow_origins=["*"])

    @app.post("/orders")
    def order(order: Order) -> Money:
        return order.price + Money(1, "USD")

    @app.post("/webhooks")
    async def webhook(request: Request):
        webhooks.Verifier(webhooks.generate_secret()).verify(await request.body(), request.headers)

    @app.post("/bare")
    def bare():
        return Response("hunter2", 404)

    with TestClient(app, headers={"origin": "https://shop.example"}) as client:
        yield client


def problem_in(response):
    assert response.headers["content-type"] == "application/problem+json"
    assert response.headers["access-control-allow-origin"] == "*"
    assert response.json()["status"] == response.status_code
    return response.json()


def test_the_adapter_sends_the_bindings_errors(client):
    def order(amount, currency):
        return client.post("/orders", json={"price": {"amount": amount, "currency": currency}})

    assert order("1", "USD").json() == {"amount": "2", "currency": "USD"}
    assert problem_in(order("1", "EUR"))["code"] == "HEPH-MONEY-409"
    invalid = problem_in(order(19.99, "USD"))
    assert (invalid["code"], invalid["errors"][0]["pointer"]) == ("HEPH-MONEY-422", "#/price")

    unsigned = client.post("/webhooks")
    assert (problem_in(unsigned)["code"], unsigned.headers["www-authenticate"]) == ("HEPH-WH-401", "StandardWebhooks")
    assert "Money" in client.get("/openapi.json").json()["components"]["schemas"]


@pytest.mark.parametrize(("path", "code"), [("/bare", "SHOP-NF-404"), ("/webhooks", "HEPH-WH-401")])
def test_an_error_is_replayed_as_its_first_caller_got_it(client, path, code):
    first = client.post(path, headers={"idempotency-key": path, "traceparent": f"00-{TRACE}-00f067aa0ba902b7-01"})
    again = client.post(path, headers={"idempotency-key": path})
    assert (problem_in(first)["code"], problem_in(first)["trace_id"]) == (code, TRACE)
    assert (again.content, again.headers["idempotent-replayed"]) == (first.content, "true")


def test_the_middlewares_refusals_have_the_catalogues_codes(client):
    assert problem_in(client.post("/bare"))["code"] == "HEPH-IDEMP-400"
    client.post("/bare", headers={"idempotency-key": "k"})
    assert problem_in(client.post("/bare?other", headers={"idempotency-key": "k"}))["code"] == "SHOP-KEY-422"
