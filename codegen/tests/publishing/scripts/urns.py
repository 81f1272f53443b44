"""This catalogue has a code for a bare 400, and none for 500."""

from unittest import TestCase

from urns_catalogue import ErrorCode

assert ErrorCode.for_status(404) == "badRequest"
with TestCase().assertRaisesRegex(LookupError, "replaces: HEPH-GEN-500"):
    ErrorCode.for_status(503)
