import os
import subprocess
import uuid
from urllib.parse import urlsplit

import pytest


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def memory():
    return "memory:"


@pytest.fixture
def sqlite(tmp_path):
    return f"sqlite:{tmp_path / 'store.db'}"


@pytest.fixture
def postgres():
    server = os.environ["HEPHKIT_TEST_POSTGRES"]
    name = f"test_python_{uuid.uuid4().hex}"
    subprocess.run(["psql", "--quiet", server, "--command", f"CREATE DATABASE {name}"], check=True)
    yield urlsplit(server)._replace(path=name).geturl()
    subprocess.run(["psql", "--quiet", server, "--command", f"DROP DATABASE {name} WITH (FORCE)"], check=True)


@pytest.fixture(params=["memory", "sqlite", "postgres"])
def any_store(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["sqlite", "postgres"])
def database(request):
    return request.getfixturevalue(request.param)
