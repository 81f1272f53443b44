"""HOS Events 0.1: validating and building events, and signing manifests."""

from ._native import Event, Issue, Origin, PrivateKey, Report, key_set, validate, validate_stream, verify_manifest

__all__ = [
    "Event",
    "Issue",
    "Origin",
    "PrivateKey",
    "Report",
    "key_set",
    "validate",
    "validate_stream",
    "verify_manifest",
]
