"""The time to import the package in a new interpreter, against a module that holds only a StrEnum of its codes."""

import compileall
import json
import subprocess
import sys
from pathlib import Path

from acme import ErrorCode

members = "".join(f'    {code.name} = "{code}"\n' for code in ErrorCode)
Path("generated/python/bare.py").write_text(f"from enum import StrEnum\n\nclass ErrorCode(StrEnum):\n{members}")
# As an installer does.
compileall.compile_dir("generated/python", quiet=1)


def once(setup: str, statement: str) -> float:
    program = f"{setup}\nimport time\nstart = time.perf_counter()\n{statement}\nprint(time.perf_counter() - start)"
    return float(subprocess.check_output([sys.executable, "-c", program]))


def row(job: str, setup: str, statement: str, target: float | None = None) -> None:
    samples = [(once(setup, statement), once(setup, "import bare")) for _ in range(15)]
    ours, theirs = map(min, zip(*samples))
    print(json.dumps({"job": job, "ours": ours, "against": "a bare StrEnum", "theirs": theirs, "target": target}))


FIRST_ERROR = "from acme import ProblemError\nProblemError.heph_nf_404().problem.to_json()"
row("Python: import the package of 2,000 codes", "", "from acme import ErrorCode", 1 / 1.5)
row("Python: that, and all it takes to raise an error", "", FIRST_ERROR)
row("Python: the same, once the standard modules are loaded", "import dataclasses, json, typing, urllib.parse", FIRST_ERROR)
