"""FastAPI under uvicorn with two workers, alone and beside a Rust replica."""

import asyncio
import contextlib
import os
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest

pytestmark = pytest.mark.anyio


@pytest.fixture
async def client():
    # Each request has a connection of its own, so that it may reach either worker.
    limits = httpx2.Limits(max_keepalive_connections=0)
    async with httpx2.AsyncClient(trust_env=False, timeout=60, limits=limits, verify=False) as client:
        yield client


class Service:
    def __init__(self, origin, journal):
        self.origin = origin
        self.journal = journal

    def noted(self, step):
        """The key and the worker of each line for that step."""
        lines = map(str.split, self.journal.read_text().splitlines())
        return [(key, int(worker)) for noted, key, worker in lines if noted == step]

    async def worker_of(self, key):
        async with asyncio.timeout(60):
            while key not in dict(self.noted("started")):
                await asyncio.sleep(0.01)
        return dict(self.noted("started"))[key]


@pytest.fixture
async def service(database, tmp_path, client):
    journal = tmp_path / "journal"
    journal.touch()
    with socket.create_server(("127.0.0.1", 0), backlog=512) as listener:
        command = [sys.executable, "-m", "uvicorn", "payments_service:app", "--workers=2", "--log-level=warning"]
        server = subprocess.Popen(
            [*command, f"--fd={listener.fileno()}", "--timeout-worker-healthcheck=60"],
            cwd=Path(__file__).parent,
            env=os.environ | {"STORE": database, "JOURNAL": str(journal)},
            pass_fds=[listener.fileno()],
        )
        origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
    with server:
        try:
            workers = set()
            async with asyncio.timeout(60):
                while len(workers) < 2:
                    answers = await asyncio.gather(*(client.get(f"{origin}/worker") for _ in range(8)))
                    workers.update(answer.json() for answer in answers)
            yield Service(origin, journal)
        finally:
            server.terminate()


async def charge(client, origin, key, delay=0, body='{"price":{"amount":"1999","currency":"USD"}}'):
    headers = {"idempotency-key": key, "authorization": "Bearer demo-a", "content-type": "application/json"}
    return await client.post(f"{origin}/v1/charges?note=a%20b", headers=headers | {"delay": str(delay)}, content=body)


async def charge_with_retries(client, origin, key, delay):
    async with asyncio.timeout(60):
        while True:
            with contextlib.suppress(httpx2.TransportError):
                response = await charge(client, origin, key, delay)
                if response.status_code != 409:
                    return response.raise_for_status().json()["id"]
            await asyncio.sleep(0.2)


async def test_each_key_makes_one_charge_under_retries_a_hang_up_and_a_kill(service, client):
    async def retry_all(keys):
        calls = [charge_with_retries(client, service.origin, key, 0.1) for key in keys for _ in range(5)]
        assert len(set(await asyncio.gather(*calls))) == len(keys)

    racing = [f"racing-{number}" for number in range(12)]
    await retry_all(racing)

    hanging_up = asyncio.create_task(charge(client, service.origin, "hung-up", delay=1))
    await service.worker_of("hung-up")
    hanging_up.cancel()
    await retry_all(["hung-up"])
    assert sorted(key for key, _ in service.noted("started")) == sorted([*racing, "hung-up"])

    doomed = asyncio.create_task(charge(client, service.origin, "killed", delay=600))
    worker = await service.worker_of("killed")
    retries = asyncio.create_task(retry_all(["killed"]))
    await asyncio.sleep(0.5)
    os.kill(worker, signal.SIGKILL)
    with pytest.raises(httpx2.TransportError):
        await doomed
    await retries
    await retry_all(racing)
    assert sorted(key for key, _ in service.noted("charged")) == sorted([*racing, "hung-up", "killed"])


@pytest.fixture
def rust_origin(database):
    command = [os.environ["HEPHKIT_TEST_PAYMENTS"], "--listen", "127.0.0.1:0", "--store", database]
    with subprocess.Popen(command, env={}, stdout=subprocess.PIPE, text=True) as replica:
        try:
            yield next(found[1] for line in replica.stdout if (found := re.search('listening on ([^"]*)', line)))
        finally:
            replica.kill()


async def test_a_python_and_a_rust_replica_replay_each_others_responses(service, rust_origin, client):
    respelled = '{ "price": {"currency": "USD", "amount": "1999"} }'
    for key, first, second in [("python", service.origin, rust_origin), ("rust", rust_origin, service.origin)]:
        made = await charge(client, first, key)
        replay = await charge(client, second, key, body=respelled)
        assert (made.status_code, replay.status_code, replay.content) == (201, 201, made.content)
        assert replay.headers["idempotent-replayed"] == "true"
        assert all(replay.headers[name] == made.headers[name] for name in ["location", "content-type"])
        assert (await charge(client, second, key, body="{}")).json()["code"] == "HEPH-IDEMP-422"
    assert [key for key, _ in service.noted("charged")] == ["python"]
