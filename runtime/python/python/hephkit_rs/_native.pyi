from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any, Literal, Protocol, Self, TypeAlias, final
from zoneinfo import ZoneInfo

from _typeshed import SupportsRead

from ._types import Rounding, WireMoney

__all__ = [
    "Attempt",
    "Delivery",
    "Engine",
    "Event",
    "Execution",
    "Issue",
    "KeyedRequest",
    "Money",
    "Origin",
    "Policy",
    "PrivateKey",
    "Report",
    "Response",
    "Signer",
    "Verifier",
    "canonical_request",
    "canonicalize",
    "canonicalize_value",
    "content_hash",
    "content_hash_value",
    "fingerprint",
    "generate_secret",
    "key_set",
    "parse_key",
    "problem_response",
    "stop_calling_python",
    "validate",
    "validate_stream",
    "verify_manifest",
]

_Text: TypeAlias = bytes | bytearray | memoryview | str
_Document: TypeAlias = _Text | Mapping[str, object]
_HeaderPairs: TypeAlias = Iterable[tuple[str | bytes, str | bytes]]

class _HasItems(Protocol):
    def items(self) -> _HeaderPairs: ...

def problem_response(
    code: str, detail: str | None, instance: str | None, trace_id: str | None, members: dict[str, object]
) -> tuple[bytes, list[tuple[str, str]]]: ...

# Money

@final
class Money:
    """A whole number of a currency's minor units: `Money(1999, "USD")` is 19.99 dollars."""

    def __new__(cls, minor_units: int, currency: str) -> Self: ...
    @staticmethod
    def parse(text: str, currency: str, rounding: Rounding | None = None) -> Money:
        """Reads text such as "19.99". Digits that the currency cannot hold are refused, unless `rounding` is given."""

    @staticmethod
    def from_decimal(amount: Decimal, currency: str, rounding: Rounding | None = None) -> Money:
        """As `parse`, for a `Decimal` that takes at most 4,096 characters to write without an exponent."""

    @staticmethod
    def from_json(json: _Text, /) -> Money:
        """Reads the wire form, `{"amount": "1999", "currency": "USD"}`, from JSON text."""

    @staticmethod
    def from_dict(value: Mapping[str, object], /) -> Money:
        """Reads the wire form from JSON that is already parsed."""

    @staticmethod
    def sum(amounts: Iterable[Money], currency: str) -> Money:
        """The total of `amounts`, which must all be in `currency`."""

    @staticmethod
    def json_schema() -> dict[str, Any]: ...
    @property
    def minor_units(self) -> int: ...
    @property
    def currency(self) -> str: ...
    @property
    def exponent(self) -> int:
        """How many decimal places the currency has."""

    def to_decimal(self) -> Decimal: ...
    def to_dict(self) -> WireMoney: ...
    def allocate(self, ratios: Iterable[int]) -> list[Money]:
        """Splits the amount in proportion to `ratios`. The parts always add up to the amount."""

    def mul_ratio(self, numerator: int, denominator: int, rounding: Rounding) -> Money:
        """The amount times `numerator / denominator`, computed exactly and rounded once."""

    def __add__(self, other: Money, /) -> Money: ...
    def __radd__(self, other: Money, /) -> Money: ...
    def __sub__(self, other: Money, /) -> Money: ...
    def __rsub__(self, other: Money, /) -> Money: ...
    def __mul__(self, factor: int, /) -> Money: ...
    def __rmul__(self, factor: int, /) -> Money: ...
    def __neg__(self) -> Money: ...
    def __abs__(self) -> Money: ...
    def __bool__(self) -> bool: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __lt__(self, other: Money, /) -> bool: ...
    def __le__(self, other: Money, /) -> bool: ...
    def __gt__(self, other: Money, /) -> bool: ...
    def __ge__(self, other: Money, /) -> bool: ...
    def __hash__(self) -> int: ...
    @classmethod
    def __get_pydantic_core_schema__(cls, _source: Any, _handler: Any, /) -> Any: ...

# Canonical JSON

def canonicalize(json: _Text, /) -> bytes:
    """The canonical form (RFC 8785) of JSON text."""

def canonicalize_value(value: object, /) -> bytes:
    """The canonical form (RFC 8785) of a Python value."""

def content_hash(json: _Text, /) -> str:
    """`sha256:` and the hash of the canonical form of JSON text."""

def content_hash_value(value: object, /) -> str:
    """`sha256:` and the hash of the canonical form of a Python value."""

def fingerprint(method: str, target: str, body: _Text, *, content_type: str | None) -> str:
    """The hash that identifies a request. `target` is its path and query as they were sent."""

def canonical_request(method: str, target: str, body: _Text, *, content_type: str | None) -> bytes:
    """The text that `fingerprint` hashes."""

# Webhooks

def generate_secret() -> str:
    """A new `whsec_` secret of 32 random bytes."""

@final
class Signer:
    """Signs outgoing messages. During a rotation, give it both secrets."""

    def __new__(cls, secret: str, /, *more_secrets: str) -> Self: ...
    def sign(self, id: str, body: _Text, *, now: int | None = None) -> dict[str, str]:
        """The three headers to send with `body`. `now` is in seconds since the Unix epoch."""

@final
class Verifier:
    """Verifies incoming messages. During a rotation, give it both secrets."""

    def __new__(cls, secret: str, /, *more_secrets: str) -> Self: ...
    def verify(self, body: _Text, headers: _HasItems | _HeaderPairs, *, now: int | None = None) -> Delivery:
        """Raises HEPH-WH-401 unless `headers` sign `body`, which must be as it was received."""

@final
class Delivery:
    """A message that has been verified."""

    @property
    def id(self) -> str: ...
    @property
    def timestamp(self) -> int: ...

# HOS

def validate(document: _Document | Event, /) -> Report:
    """Validates an event, a situation or a manifest."""

def validate_stream(
    stream: _Text | SupportsRead[bytes] | SupportsRead[str] | Iterable[_Document | Event],
    /,
    *,
    manifests: Iterable[_Document] | None = None,
) -> Report:
    """Validates JSON Lines: an open file, its content, or an iterable of events, mappings or lines."""

@final
class Report:
    """The verdict on a document or a stream. It is true if that is valid."""

    @property
    def valid(self) -> bool: ...
    @property
    def kind(self) -> Literal["event", "situation", "manifest", "stream"] | None: ...
    @property
    def events(self) -> int: ...
    @property
    def issues(self) -> list[Issue]: ...
    @property
    def errors(self) -> list[Issue]: ...
    @property
    def warnings(self) -> list[Issue]: ...
    def __bool__(self) -> bool: ...

@final
class Issue:
    """One thing that validation found."""

    @property
    def severity(self) -> Literal["error", "warning", "info"]: ...
    @property
    def line(self) -> int | None: ...
    @property
    def path(self) -> str: ...
    @property
    def message(self) -> str: ...
    @property
    def rule(self) -> str | None: ...

@final
class Event:
    """A valid event. It comes from `Event.parse` or `Origin.event`."""

    @staticmethod
    def parse(document: _Document, /) -> Event:
        """Validates JSON text or a mapping. Raises HEPH-VAL-422, which lists every fault."""

    @property
    def id(self) -> str: ...
    @property
    def source(self) -> str: ...
    @property
    def type(self) -> str: ...
    @property
    def warnings(self) -> list[Issue]: ...
    def to_json(self) -> bytes: ...
    def to_dict(self) -> dict[str, Any]: ...
    def __eq__(self, other: object, /) -> bool: ...

@final
class Origin:
    """A producer at one property: what all its events there have in common."""

    def __new__(cls, *, source: str, tenant: str, property: str, timezone: str | ZoneInfo) -> Self: ...
    def event(
        self,
        type: str,
        data: Mapping[str, object],
        *,
        id: str,
        time: datetime | str,
        snapshot: bool = False,
        sensitivity: str | None = None,
        actor: str | None = None,
        business_date: date | str | None = None,
        time_basis: Literal["occurred", "modified", "recorded"] | None = None,
        recorded_at: datetime | str | None = None,
        subjects: str | None = None,
        caused_by: Event | tuple[str, str] | None = None,
        attributes: Mapping[str, str | float | bool | None] | None = None,
    ) -> Event:
        """An event about a fact of `time`. Derive `id` from the fact, so that publishing it again gives the same id."""

@final
class PrivateKey:
    """A producer's signing key."""

    @staticmethod
    def generate(algorithm: Literal["Ed25519", "ES256"] = "Ed25519", *, kid: str | None = None) -> PrivateKey: ...
    @staticmethod
    def from_jwk(jwk: _Document, /) -> PrivateKey: ...
    def to_jwk(self) -> str:
        """The private JSON Web Key, to be kept secret."""

    @property
    def kid(self) -> str: ...
    def sign(self, manifest: _Document, *, lifetime: timedelta | None = None, now: datetime | None = None) -> str:
        """The text of manifest.jws for a valid manifest. The signature lasts 90 days, unless `lifetime` is given."""

def key_set(*keys: PrivateKey) -> str:
    """The text of jwks.json, with the public part of each key."""

def verify_manifest(
    manifest: _Document, signature: _Text, keys: _Document, *, producer: str, now: datetime | None = None
) -> int:
    """Raises HEPH-VAL-422 unless `manifest` is valid, is that of `producer`, and is signed by one of its `keys`.

    Gives the time at which the signature expires, in seconds since the Unix epoch.
    """

# Idempotency. All but `parse_key` is for the middleware alone.

def parse_key(header: _Text | None, *, required: bool = True) -> str | None:
    """The key in an `Idempotency-Key` header. A bad one is HEPH-IDEMP-400, or `None` if it is not `required`."""

def stop_calling_python() -> None: ...
@final
class Engine:
    def __new__(
        cls,
        url: str,
        lease: timedelta | None,
        renew_for: timedelta | None,
        retention: timedelta | None,
        store_timeout: timedelta | None,
        response_limit: int | None,
    ) -> Self: ...
    def open(self) -> Future[None] | None: ...
    def drain(self) -> Future[None] | None: ...

@final
class Policy:
    def __new__(cls, engine: Engine, body_limit: int | None, replayed_headers: list[str]) -> Self: ...
    def identify(
        self,
        method: str,
        headers: _HeaderPairs,
        is_key_required: bool,
        tenant: Callable[[], str],
        held_further_out: Attempt | None,
    ) -> KeyedRequest | Response | None: ...

@final
class KeyedRequest:
    @property
    def body_limit(self) -> int: ...
    def admit(self, target: bytes, body: bytes) -> Future[Execution | Response] | Execution | Response: ...

@final
class Attempt: ...

@final
class Execution:
    @property
    def attempt(self) -> Attempt: ...
    @property
    def key(self) -> str: ...
    def storable_bytes(self, status: int) -> int | None: ...
    def finish(self, status: int, headers: _HeaderPairs, body: bytes | None) -> Future[None] | None: ...
    def release(self) -> Future[None] | None: ...

@final
class Response:
    @property
    def is_refusal(self) -> bool: ...
    @property
    def status(self) -> int: ...
    @property
    def headers(self) -> list[tuple[bytes, bytes]]: ...
    @property
    def body(self) -> bytes: ...
