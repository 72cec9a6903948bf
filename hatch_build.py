"""Compiles the search kernels while the package is installed, so that the first run need not."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class KernelsHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        paths = [str(root), str(root / "verifier"), *sys.path]
        built = root / "mipagent" / "kernels" / "built"
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(paths), "MIPAGENT_CACHE": str(built)}
        # A failure here is not fatal: a run compiles what it finds missing, beside its search.
        subprocess.run([sys.executable, "-m", "mipagent.kernels.build"], env=environment, check=False)
        build_data["artifacts"].append("mipagent/kernels/built/*.o")
        if version == "editable":
            subprocess.run([sys.executable, "-m", "compileall", "-q", "mipagent", "verifier"], cwd=root, check=False)
