import collections
import enum
import json
import random
import struct
import types
from datetime import date
from decimal import Decimal

import pytest
import rfc8785

from hephkit_rs import Money, canonicalize, canonicalize_value, content_hash, content_hash_value
from support import raises


def random_value(rng, depth):
    text = lambda: "".join(rng.choices('ab"\\\n\x00\x7fé\ufb33😀', k=rng.randrange(4)))
    makers = [
        text,
        lambda: rng.choice([None, True, False, -0.0, 1e21, 1e20]),
        lambda: rng.randrange(1 - 2**53, 2**53) >> rng.randrange(53),
        lambda: struct.unpack("d", struct.pack("Q", rng.randrange(0x7FF << 52)))[0],
    ]
    if depth:
        makers += 2 * [lambda: [random_value(rng, depth - 1) for _ in range(rng.randrange(5))]]
        makers += 2 * [lambda: {text(): random_value(rng, depth - 1) for _ in range(rng.randrange(5))}]
    return rng.choice(makers)()


def test_values_and_their_text_agree_with_the_rfc8785_package():
    rng = random.Random(8785)
    for _ in range(1000):
        value = random_value(rng, 3)
        assert canonicalize_value(value) == canonicalize(json.dumps(value)) == rfc8785.dumps(value)
        assert content_hash_value(value) == content_hash(json.dumps(value))


def test_text_is_any_buffer_or_a_str():
    for text in [b'{ "a": 1.0 }', bytearray(b'{"a":1}'), memoryview(b'x{"a":1}')[1:], '{"a":1}']:
        assert canonicalize(text) == b'{"a":1}'
    for other in [{"a": 1}, [49], 1, None]:
        with pytest.raises(TypeError, match="expected bytes or str"):
            canonicalize(other)
    with raises("HEPH-VAL-422", match="surrogate"):
        canonicalize('"\ud800"')


def test_subclasses_mappings_and_money_are_json():
    value = collections.OrderedDict(
        number=enum.IntEnum("Number", "ONE").ONE,
        word=enum.StrEnum("Word", "ONE").ONE,
        pair=(1, 2),
        proxy=types.MappingProxyType({"price": Money(1, "USD")}),
    )
    assert canonicalize_value(value) == (
        b'{"number":1,"pair":[1,2],"proxy":{"price":{"amount":"1","currency":"USD"}},"word":"one"}'
    )


@pytest.mark.parametrize(
    "value",
    [2**53, -(2**53), 2**64, 10**400, float("nan"), float("inf"), "\ud800", {"\ud800": 1}, {1: 1}, {1}, b"1"]
    + [Decimal(1), date.min],
    ids=lambda value: type(value).__name__,
)
def test_what_has_no_canonical_form_is_refused_with_its_place_in_a_note(value):
    with raises("HEPH-VAL-422") as caught:
        canonicalize_value({"a@example.com": [0, value]})
    assert caught.value.__notes__[0].endswith(" at /a@example.com/1")
    assert "a@example.com" not in f"{caught.value} {caught.value.body}"


def nested(depth):
    value = 0
    for _ in range(depth):
        value = [value]
    return value


def test_values_nest_128_deep():
    assert canonicalize_value(nested(128)) == b"[" * 128 + b"0" + b"]" * 128
    with raises("HEPH-VAL-422", match="128"):
        canonicalize_value(nested(129))
