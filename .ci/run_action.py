"""Runs the steps of a composite GitHub Action as a runner would: run_action.py FOLDER [INPUT=VALUE...]"""

import os
import re
import subprocess
import sys
from pathlib import Path

import yaml

folder = Path(sys.argv[1])
action = yaml.safe_load((folder / "action.yml").read_text())
# A default that comes from the event is empty, as it is for a push.
inputs: dict[str, str] = {name: re.sub(r"\$\{\{.*\}\}", "", it["default"]) for name, it in action["inputs"].items()}
inputs.update(argument.split("=", 1) for argument in sys.argv[2:])

exported = Path(os.environ["RUNNER_TEMP"], "exported")
exported.write_text("")
for step in action["runs"]["steps"]:
    environment = {**os.environ, "GITHUB_ACTION_PATH": str(folder), "GITHUB_ENV": str(exported)}
    environment.update(line.split("=", 1) for line in exported.read_text().splitlines())
    for name, value in step["env"].items():
        environment[name] = re.sub(r"\$\{\{ inputs\.(\w+) \}\}", lambda found: inputs[found[1]], value)
    if status := subprocess.call(["bash", "-eo", "pipefail", "-c", step["run"]], env=environment):
        sys.exit(status)
