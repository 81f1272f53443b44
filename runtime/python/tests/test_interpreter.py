"""The exception, and that no call ends or holds up the interpreter."""

import collections
import pickle
import sys
import threading
import time

import pytest

import hephkit_rs
from hephkit_rs import HephError, Money, hos, webhooks
from support import raises
from test_canonical import nested
from test_hos import EVENT

READERS_OF_VALUES = [
    hephkit_rs.canonicalize_value,
    hephkit_rs.content_hash_value,
    Money.from_dict,
    hos.Event.parse,
    hos.validate,
    lambda value: hos.validate_stream([value]),
    lambda value: HephError("HEPH-NF-404", member=value),
]


def test_the_exception_carries_its_problem_across_processes():
    with raises("HEPH-WH-401") as caught:
        webhooks.Verifier(webhooks.generate_secret()).verify(b"", {})
    error = pickle.loads(pickle.dumps(caught.value))
    assert type(error) is HephError
    assert (error.status, error.problem["title"]) == (401, caught.value.problem["title"])
    assert error.headers == {"content-type": "application/problem+json", "www-authenticate": "StandardWebhooks"}
    assert (str(error), error.__notes__) == (f"HEPH-WH-401: {error.detail}", caught.value.__notes__)


def test_only_a_registered_code_can_be_raised():
    with raises("HEPH-VAL-422"):
        HephError("HEPH-NONE-400")


@pytest.mark.parametrize("read", READERS_OF_VALUES)
def test_a_cycle_or_deep_nesting_is_refused(read):
    cycle = {}
    cycle["a"] = cycle["b"] = [cycle]
    for value in [cycle, {"a": nested(100_000)}]:
        with pytest.raises(HephError, match="128") as caught:
            read(value)
        assert caught.value.status == 422


def test_a_small_value_with_endless_text_is_refused():
    value = "a" * 2**20
    for _ in range(100):
        value = [value, value]
    with raises("HEPH-VAL-422", match="256 MiB"):
        hephkit_rs.canonicalize_value(value)


@pytest.mark.parametrize("read", READERS_OF_VALUES)
def test_a_panic_is_a_problem(read):
    class Meddler(collections.UserDict):
        def items(self):
            # PyO3 panics when a dict grows while it is read.
            outer["more"] = 1
            return []

    outer = {"meddler": Meddler()}
    with pytest.raises(HephError) as caught:
        read(outer)
    assert caught.value.code == "HEPH-GEN-500"
    assert "panicked" in caught.value.__notes__[0]


@pytest.mark.parametrize("read", READERS_OF_VALUES)
def test_what_the_callers_own_code_raises_is_passed_on(read):
    class Broken(collections.UserDict):
        def items(self):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        read({"a": Broken()})


LONG_TEXT = b"[" + b"1.5," * 250_000 + b"0]"
SECRET = webhooks.generate_secret()
HEADERS = webhooks.Signer(SECRET).sign("m", LONG_TEXT, now=0)
LONG_CALLS = {
    "canonicalize": lambda: hephkit_rs.canonicalize(LONG_TEXT),
    "fingerprint": lambda: hephkit_rs.fingerprint("POST", "/", LONG_TEXT, content_type=None),
    "sign": lambda: webhooks.Signer(SECRET).sign("m", LONG_TEXT),
    "verify": lambda: webhooks.Verifier(SECRET).verify(LONG_TEXT, HEADERS, now=0),
    "allocate": lambda: Money(7, "USD").allocate(range(50_000)),
    "validate": lambda: hos.validate(LONG_TEXT),
    "validate_stream": lambda: hos.validate_stream([EVENT] * 200),
}


def test_another_thread_runs_while_a_large_value_is_read():
    value = [1.5] * 3_000_000
    go = threading.Event()
    other = threading.Thread(target=lambda: go.wait() and value.__setitem__(-1, "changed"))
    other.start()
    go.set()
    text = hephkit_rs.canonicalize_value(value)
    other.join()
    assert text[-10:] == b'"changed"]'


@pytest.mark.parametrize("call", LONG_CALLS.values(), ids=LONG_CALLS)
def test_another_thread_runs_during_a_long_call(call):
    go = threading.Event()
    has_run = threading.Event()
    other = threading.Thread(target=lambda: go.wait() and has_run.set())
    other.start()
    interval = sys.getswitchinterval()
    # The other thread now gets the GIL only if the call lets go of it.
    sys.setswitchinterval(100)
    try:
        go.set()
        deadline = time.monotonic() + 20
        while not has_run.is_set() and time.monotonic() < deadline:
            call()
        assert has_run.is_set()
    finally:
        sys.setswitchinterval(interval)
        other.join()
