import contextlib
import json
import os
from pathlib import Path

import pytest

from hephkit_rs import HephError

REPOSITORY = Path(__file__).parents[3]


def reference(path):
    """The published test data. Only tests with `reference` in their names use it."""
    return Path(os.environ["HEPHKIT_REFERENCE"], path)


def read_json(path):
    return json.loads(path.read_bytes())


def json_files(folder):
    files = sorted(folder.rglob("*.json"))
    assert files, folder
    return files


@contextlib.contextmanager
def raises(code, match=None):
    with pytest.raises(HephError, match=match) as caught:
        yield caught
    assert caught.value.code == code
