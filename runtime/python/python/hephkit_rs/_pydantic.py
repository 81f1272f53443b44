"""`Money` as a pydantic field. Only pydantic causes this module to be imported."""

from typing import Any

from pydantic_core import CoreSchema, core_schema

from ._native import Money


def money_schema() -> CoreSchema:
    """A field takes a `Money` or the wire form, and is written to JSON in the wire form."""
    return core_schema.no_info_plain_validator_function(
        _validate,
        ref="hephkit_rs.Money",
        serialization=core_schema.plain_serializer_function_ser_schema(Money.to_dict, when_used="json"),
        metadata={"pydantic_js_functions": [_json_schema]},
    )


def _validate(value: Any) -> Money:
    return value if isinstance(value, Money) else Money.from_dict(value)


def _json_schema(_schema: object, _handler: object) -> dict[str, Any]:
    # The schema becomes a part of another, and only a root may name its dialect.
    return {keyword: value for keyword, value in Money.json_schema().items() if keyword != "$schema"}
