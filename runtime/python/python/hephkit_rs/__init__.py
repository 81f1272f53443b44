"""heph-spec and HOS Events for Python, on hephkit's Rust core.

Money, canonical JSON and the exception are here. See also the modules `webhooks`, `idempotency` and `hos`.
"""

from ._error import HephError
from ._native import (
    Money,
    canonical_request,
    canonicalize,
    canonicalize_value,
    content_hash,
    content_hash_value,
    fingerprint,
)
from ._types import Rounding, WireMoney

__all__ = [
    "HephError",
    "Money",
    "Rounding",
    "WireMoney",
    "canonical_request",
    "canonicalize",
    "canonicalize_value",
    "content_hash",
    "content_hash_value",
    "fingerprint",
]
