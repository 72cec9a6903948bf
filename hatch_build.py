"""Compiles the search kernels while the package is installed, so that the first run need not."""

import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

LIST_KERNELS = "from mipagent.kernels import native; print(*(native.object_file(m).name for m in native.MODULES))"


class KernelsHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        paths = [str(root), str(root / "verifier"), *sys.path]
        built = root / "mipagent" / "kernels" / "built"
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(paths), "MIPAGENT_CACHE": str(built)}
        # A failure here is not fatal: a run compiles what it finds missing, beside its search.
        subprocess.run([sys.executable, "-m", "mipagent.kernels.build"], env=environment, check=False)
        if version == "editable":
            subprocess.run([sys.executable, "-m", "compileall", "-q", "mipagent", "verifier"], cwd=root, check=False)
            return
        # The folder may also hold the code of earlier sources.
        listing = subprocess.run([sys.executable, "-c", LIST_KERNELS], env=environment, capture_output=True, text=True)
        kernels = [f"mipagent/kernels/built/{name}" for name in listing.stdout.split() if (built / name).exists()]
        build_data["artifacts"] += kernels
        if kernels:
            # The machine code suits one platform, and any version of Python on it.
            build_data.update(pure_python=False, tag=f"py3-none-{re.sub('[-.]', '_', sysconfig.get_platform())}")
