"""Signing and verifying Standard Webhooks (heph-spec 5)."""

from ._native import Delivery, Signer, Verifier, generate_secret

__all__ = ["Delivery", "Signer", "Verifier", "generate_secret"]
