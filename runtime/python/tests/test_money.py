import copy
import operator
import pickle
import subprocess
import sys
from decimal import Decimal, localcontext
from fractions import Fraction

import pydantic
import pytest

from hephkit_rs import Money
from support import raises

PRICE = Money(1999, "USD")
ORDERINGS = [operator.lt, operator.le, operator.gt, operator.ge]


def test_it_is_an_immutable_value():
    for name in ["minor_units", "currency", "anything"]:
        with pytest.raises(AttributeError):
            setattr(PRICE, name, 1)
    assert {PRICE, Money.parse("19.99", "USD"), Money(1999, "EUR")} == {PRICE, Money(1999, "EUR")}
    assert hash(PRICE) != hash(Money(1999, "EUR"))
    assert copy.deepcopy(PRICE) == eval(repr(PRICE)) == PRICE
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        assert pickle.loads(pickle.dumps(PRICE, protocol)) == PRICE
    assert f"{PRICE}" == "USD 19.99"


@pytest.mark.parametrize("other", [1999, 19.99, Decimal("19.99"), "USD 19.99", None, PRICE.to_dict()])
def test_what_is_not_money_is_unequal_and_has_no_order(other):
    assert PRICE != other and not PRICE == other and not other == PRICE
    for operation in [*ORDERINGS, operator.add, operator.sub]:
        for pair in [(PRICE, other), (other, PRICE)]:
            with pytest.raises(TypeError):
                operation(*pair)


def test_two_currencies_are_unequal_and_have_no_order():
    assert Money(0, "USD") != Money(0, "EUR")
    for ordering in ORDERINGS:
        with raises("HEPH-MONEY-409"):
            ordering(Money(0, "USD"), Money(0, "EUR"))
    assert [ordering(PRICE, PRICE) for ordering in ORDERINGS] == [False, True, False, True]


@pytest.mark.parametrize("number", [1.0, True, Fraction(1)])
def test_a_float_or_a_bool_is_never_an_amount(number):
    for call in [
        lambda: Money(number, "USD"),
        lambda: Money.parse(number, "USD"),
        lambda: Money.from_decimal(number, "USD"),
        lambda: PRICE * number,
        lambda: number * PRICE,
        lambda: PRICE.allocate([number]),
        lambda: PRICE.mul_ratio(number, 1, "down"),
        lambda: PRICE.mul_ratio(1, number, "down"),
        lambda: float(PRICE),
    ]:
        with pytest.raises(TypeError):
            call()
    with raises("HEPH-MONEY-422"):
        Money.from_dict({"amount": number, "currency": "USD"})


def test_a_value_out_of_range_is_a_problem_and_no_other_exception():
    for call in [
        lambda: Money(2**63, "USD"),
        lambda: Money(1, "\ud800"),
        lambda: Money.parse("\ud800", "USD"),
        lambda: Money.parse("1", "USD", "up"),
        lambda: Money.from_dict({"amount": float("nan"), "currency": "USD"}),
        lambda: PRICE * 2**64,
        lambda: PRICE * 2**62,
        lambda: abs(Money(-(2**63), "USD")),
        lambda: PRICE.allocate([1, -1]),
        lambda: PRICE.allocate([2**64]),
        lambda: PRICE.mul_ratio(1, 0, "down"),
    ]:
        with raises("HEPH-MONEY-422"):
            call()


def test_arithmetic():
    assert 3 * PRICE == PRICE * 3 == PRICE + PRICE + PRICE
    assert abs(-PRICE) == abs(PRICE) == PRICE
    assert PRICE and not PRICE - PRICE
    assert PRICE.mul_ratio(29, 1000, "half_up") == Money(58, "USD")
    assert Money.sum((Money(units, "EUR") for units in [2**63 - 1, 1, -2]), "EUR").minor_units == 2**63 - 2
    assert Money.sum(PRICE.allocate(range(10_000)), "USD") == PRICE
    with raises("HEPH-MONEY-409"):
        Money.sum([PRICE], "EUR")


def test_decimals_are_exact_whatever_the_context():
    with localcontext(prec=2):
        assert Money.from_decimal(Decimal("1234.56"), "USD").to_decimal() == Decimal("1234.56")
    assert Money.from_decimal(Decimal("1.2E+3"), "JPY") == Money(1200, "JPY")
    assert Money.from_decimal(Decimal("0E+999999999"), "USD") == Money(0, "USD")
    assert Money.from_decimal(Decimal("-0.125"), "USD", "half_even") == Money(-12, "USD")
    for refused in ["0.125", "NaN", "sNaN", "-Infinity", "1E-999999999999", "1E+999999999999", "0E-999999999999"]:
        with raises("HEPH-MONEY-422"):
            Money.from_decimal(Decimal(refused), "USD")


@pytest.mark.parametrize("start", ["1.", "-1.", "0.", "-0.01", "12345."])
def test_a_decimal_may_take_4096_characters(start):
    longest = start.ljust(4096, "0")
    assert Money.from_decimal(Decimal(longest), "USD") == Money.parse(longest + "0", "USD")
    with raises("HEPH-MONEY-422", match="4096 characters"):
        Money.from_decimal(Decimal(longest + "0"), "USD", "half_up")


class Order(pydantic.BaseModel):
    price: Money
    tip: Money | str | None = None


def test_it_is_a_pydantic_field():
    text = '{"price":{"amount":"1999","currency":"USD"},"tip":"none"}'
    order = Order.model_validate_json(text)
    assert order == Order(price=PRICE, tip="none") == Order.model_validate(order.model_dump())
    assert order.model_dump_json() == text

    for refused in [19.99, 1999, True, None, ["1999", "USD"], {"amount": 1999, "currency": "USD"}, object()]:
        with pytest.raises(pydantic.ValidationError) as caught:
            Order(price=refused)
        (error,) = caught.value.errors()
        assert (error["loc"], error["ctx"]["error"].code) == (("price",), "HEPH-MONEY-422")


@pytest.mark.parametrize("mode", ["validation", "serialization"])
def test_pydantic_describes_it_once(mode):
    schema = Order.model_json_schema(mode=mode)
    assert schema["properties"]["price"] == {"$ref": "#/$defs/Money"}
    assert schema["$defs"]["Money"]["required"] == ["amount", "currency"]


def test_pydantic_is_not_imported():
    program = "import sys, hephkit_rs.idempotency; assert not [name for name in sys.modules if 'pydantic' in name]"
    subprocess.run([sys.executable, "-c", program], check=True)
