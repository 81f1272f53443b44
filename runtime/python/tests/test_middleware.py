"""The middleware between a scripted ASGI server and Starlette's responses."""

import asyncio
import json
import subprocess
import sys
import time
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

import pytest
from starlette.background import BackgroundTask
from starlette.requests import Request
from starlette.responses import FileResponse, Response, StreamingResponse

from hephkit_rs.idempotency import Idempotency, IdempotencyMiddleware, single_tenant
from support import raises

pytestmark = pytest.mark.anyio


class Service:
    def __init__(self, handler=None, store="memory:", settings={}, tenant=single_tenant, **options):
        self.runs = 0
        self.handler = handler
        self.idempotency = Idempotency(store, **settings)
        self.app = IdempotencyMiddleware(self.inner, self.idempotency, tenant=tenant, **options)

    async def inner(self, scope, receive, send):
        self.runs += 1
        request = Request(scope, receive)
        body = await request.body()
        response = await self.handler(request) if self.handler else Response(b"%d:%s" % (self.runs, body), 201)
        await response(scope, receive, send)


@dataclass
class Answer:
    status: int
    headers: dict
    body: bytes

    @property
    def code(self):
        return json.loads(self.body)["code"]

    @property
    def is_replay(self):
        return self.headers.get(b"idempotent-replayed") == b"true"


async def call(service, chunks=(b"a",), keys=(b"k",), headers=(), hangs_up=False, **scope):
    scope = {"type": "http", "method": "POST", "path": "/", "raw_path": b"/", "query_string": b""} | scope
    scope["headers"] = [*((b"idempotency-key", key) for key in keys), *headers]
    unread = [{"type": "http.request", "body": chunk, "more_body": True} for chunk in chunks]
    unread[-1]["more_body"] = hangs_up == "early"
    sent = []

    async def receive():
        if unread:
            return unread.pop(0)
        return {"type": "http.disconnect"} if hangs_up else await asyncio.Future()

    async def send(message):
        if hangs_up:
            raise BrokenPipeError
        sent.append(message)

    await service.app(scope, receive, send)
    if sent:
        assert not sent[-1].get("more_body")
        return Answer(sent[0]["status"], dict(sent[0]["headers"]), b"".join(it["body"] for it in sent[1:]))


class Gate:
    """A handler that waits to be let through."""

    def __init__(self):
        self.reached = asyncio.Event()
        self.opened = asyncio.Event()

    async def __call__(self, request):
        self.reached.set()
        await self.opened.wait()
        return Response(b"done")


async def chunks_of(*chunks):
    for chunk in chunks:
        await asyncio.sleep(0)
        if isinstance(chunk, Exception):
            raise chunk
        yield chunk


async def test_a_retry_is_a_replay_and_another_request_a_mismatch(any_store):
    service = Service(store=any_store)
    first = await call(service, [b"\xff", b"\x00"])
    again = await call(service, [b"\xff\x00"])
    assert (first.status, first.body, first.is_replay) == (201, b"1:\xff\x00", False)
    assert (again.status, again.body, again.is_replay) == (201, first.body, True)
    for other in [{"chunks": [b"b"]}, {"method": "PUT"}, {"raw_path": b"/%2F"}, {"query_string": b"a"}]:
        assert (await call(service, **{"chunks": [b"\xff\x00"]} | other)).code == "HEPH-IDEMP-422"
    assert service.runs == 1


async def test_of_concurrent_requests_one_runs(any_store):
    gate = Gate()
    service = Service(gate, any_store, {"store_timeout": timedelta(seconds=60)})
    answers = asyncio.as_completed([call(service) for _ in range(20)])
    for _ in range(19):
        refusal = await next(answers)
        assert (refusal.code, refusal.headers[b"retry-after"]) == ("HEPH-IDEMP-409", b"1")
    gate.opened.set()
    assert ((await next(answers)).body, service.runs) == (b"done", 1)


@pytest.mark.parametrize("keys", [[], [b"a b"], [b"a", b"a"], [b"a", b"\x7f"], [b"\xe9"], [b"a" * 256]])
async def test_a_bad_key_is_refused_or_ignored(keys):
    service = Service(required=lambda scope: scope["path"] == "/")
    trace = (b"traceparent", b"00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01")
    problem = json.loads((await call(service, keys=keys, headers=[trace])).body)
    assert (problem["code"], problem["trace_id"]) == ("HEPH-IDEMP-400", "4bf92f3577b34da6a3ce929d0e0e4736")
    for passing in [{"path": "/notes"}, {"path": "/notes"}, {"method": "GET"}]:
        await call(service, keys=keys, **passing)
    assert service.runs == 3


async def test_tenants_are_apart_and_a_missing_one_runs_nothing():
    service = Service(tenant=lambda scope: scope["user"])
    assert [(await call(service, user=user)).is_replay for user in "aba"] == [False, False, True]
    with pytest.raises(KeyError):
        await call(service)
    with pytest.raises(TypeError):
        await call(service, user=None)
    assert service.runs == 2
    assert (await call(service, method="GET")).status == 201


async def test_a_replay_has_the_headers_of_the_result_and_no_cookie():
    async def handler(request):
        headers = {"location": request.state.idempotency_key, "set-cookie": "a=b", "x-request-id": "1", "x-cost": "2"}
        return Response(b"no", 402, headers)

    service = Service(handler, replayed_headers=["X-Cost", "set-cookie"])
    assert b"set-cookie" in (await call(service)).headers
    expected = {b"location": b"k", b"x-cost": b"2", b"idempotent-replayed": b"true", b"content-length": b"2"}
    assert await call(service) == Answer(402, expected, b"no")


async def test_a_failure_releases_the_key(any_store):
    async def handler(request):
        return [lambda: 1 / 0, lambda: Response(b"down", 503), Response][service.runs - 1]()

    service = Service(handler, any_store)
    with pytest.raises(ZeroDivisionError):
        await call(service)
    assert (await call(service)).body == b"down"
    assert ((await call(service)).status, service.runs) == (200, 3)


@pytest.mark.parametrize("spec_version", ["2.3", "2.4"])
async def test_a_client_that_hangs_up_stops_neither_a_stream_nor_its_background_task(spec_version):
    done = []

    async def handler(request):
        return StreamingResponse(chunks_of(b"a", b"b", b"c"), background=BackgroundTask(done.append, True))

    service = Service(handler)
    await call(service, hangs_up=True, asgi={"spec_version": spec_version})
    assert ((await call(service)).body, service.runs, done) == (b"abc", 1, [True])


async def test_a_client_that_hangs_up_inside_its_body_leaves_nothing():
    service = Service()
    await call(service, hangs_up="early")
    assert (await call(service, [b"ab"])).body == b"1:ab"


async def test_a_cancelled_request_runs_to_its_end_and_shutdown_waits_for_it(any_store):
    gate = Gate()
    service = Service(gate, any_store)
    request = asyncio.create_task(call(service))
    await gate.reached.wait()
    request.cancel()
    assert (await call(service)).code == "HEPH-IDEMP-409"

    async def app(scope, receive, send):
        assert [(await receive())["type"] for _ in "12"] == ["lifespan.startup", "lifespan.shutdown"]
        assert (await call(service)).is_replay

    messages = asyncio.Queue()
    for step in ["startup", "shutdown"]:
        messages.put_nowait({"type": f"lifespan.{step}"})
    asyncio.get_running_loop().call_later(0.1, gate.opened.set)
    middleware = IdempotencyMiddleware(app, service.idempotency, tenant=single_tenant)
    await middleware({"type": "lifespan"}, messages.get, None)
    assert request.cancelled() and service.runs == 1


async def test_a_request_that_is_cancelled_during_its_claim_still_runs_once(database):
    service = Service(store=database, settings={"store_timeout": timedelta(seconds=60)})
    request = asyncio.create_task(call(service))
    await asyncio.sleep(0)
    request.cancel()
    await asyncio.wait_for(service.idempotency.drain(), 30)
    assert ((await call(service)).is_replay, service.runs) == (True, 1)


async def test_a_lease_is_renewed_while_the_event_loop_is_blocked(database):
    async def handler(request):
        time.sleep(3)
        assert (await call(other_worker)).code == "HEPH-IDEMP-409"
        return Response()

    settings = {"lease": timedelta(seconds=2)}
    other_worker = Service(store=database, settings=settings)
    assert (await call(Service(handler, database, settings))).status == 200


async def test_a_response_that_is_too_long_or_breaks_off_is_never_replayed():
    async def handler(request):
        last = b"b" * 200 if request.state.idempotency_key == "long" else ZeroDivisionError()
        return StreamingResponse(chunks_of(b"a", last, b"c"))

    service = Service(handler, settings={"response_limit": 100})
    assert (await call(service, keys=[b"long"])).body == b"a" + b"b" * 200 + b"c"
    with pytest.raises(ZeroDivisionError):
        await call(service, keys=[b"broken"])
    assert [(await call(service, keys=[key])).code for key in [b"long", b"broken"]] == ["HEPH-HTTP-410"] * 2
    assert service.runs == 2


async def test_a_file_is_stored_though_the_server_could_send_it_by_path():
    async def handler(request):
        return FileResponse(__file__)

    service = Service(handler)
    first = await call(service, extensions={"http.response.pathsend": {}})
    assert (await call(service)).body == first.body != b""


async def test_a_body_that_is_too_long_or_not_its_type_leaves_no_record():
    service = Service(body_limit=2)
    assert (await call(service, [b"a"] * 3)).code == "HEPH-HTTP-413"
    assert (await call(service, headers=[(b"content-type", b"application/json")])).code == "HEPH-VAL-422"
    assert (await call(service, [b"a"] * 2)).status == 201


async def test_a_route_can_require_a_key_inside_an_app_where_it_is_optional():
    service = Service()
    service.app = IdempotencyMiddleware(service.app, service.idempotency, tenant=single_tenant, required=False)
    assert [(await call(service)).status, (await call(service, keys=[])).status] == [201, 400]


async def test_a_store_that_cannot_be_opened_stops_start_up_or_is_logged(tmp_path, caplog):
    (tmp_path / "file").touch()
    service = Service(store=f"sqlite:{tmp_path}/file/store.db")
    messages = asyncio.Queue()
    messages.put_nowait({"type": "lifespan.startup"})
    await service.app({"type": "lifespan"}, messages.get, messages.put)
    failed = messages.get_nowait()
    assert failed["type"] == "lifespan.startup.failed" and "file/store.db" in failed["message"]

    assert ((await call(service)).code, service.runs) == ("HEPH-DB-503", 0)
    assert (await call(service, method="GET")).status == 201
    async with asyncio.timeout(30):
        while not any("HEPH-DB-503" in line and "file/store.db" in line for line in caplog.messages):
            await asyncio.sleep(0.01)


def test_bad_settings_are_refused_at_once():
    for make in [
        lambda: Idempotency("mysql://user:hunter2@localhost/db"),
        lambda: Idempotency("memory:", retention=timedelta(hours=1)),
        lambda: Idempotency("memory:", lease=timedelta(seconds=-1)),
        lambda: Idempotency("memory:", response_limit=-1),
        lambda: Service(body_limit=-1),
        lambda: Service(replayed_headers=["a b"]),
    ]:
        with raises("HEPH-VAL-422") as caught:
            make()
        assert "hunter2" not in str(caught.value)


def test_a_forked_worker_has_its_own_threads_and_connections(postgres):
    program = f"""
import asyncio, os, signal
from test_middleware import Service, call

service = Service(store={postgres!r})
asyncio.run(call(service))
if os.fork() == 0:
    signal.alarm(30)
    os._exit(not asyncio.run(call(service)).is_replay)
assert os.wait()[1] == 0 and asyncio.run(call(service)).is_replay
"""
    subprocess.run([sys.executable, "-c", program], cwd=Path(__file__).parent, check=True)
