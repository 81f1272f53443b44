import re
import subprocess
import sys

import pytest

from support import REPOSITORY


@pytest.mark.parametrize("page", sorted(REPOSITORY.glob("docs/python/*.md")), ids=lambda page: page.name)
def test_the_python_of_each_page_runs(page, tmp_path):
    blocks = re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)
    assert blocks
    subprocess.run([sys.executable, "-c", "\n".join(blocks)], cwd=tmp_path, check=True)
