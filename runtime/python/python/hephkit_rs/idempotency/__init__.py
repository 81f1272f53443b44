"""ASGI middleware that makes requests safe to retry with an `Idempotency-Key` (heph-spec 2)."""

from .._native import parse_key
from ._engine import Idempotency
from ._middleware import IdempotencyMiddleware, single_tenant

__all__ = ["Idempotency", "IdempotencyMiddleware", "parse_key", "single_tenant"]
