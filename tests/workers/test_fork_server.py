import os
import subprocess

from mipagent.ipc.process import spawn


def test_a_broken_solver_is_named_before_the_server_ends(tmp_path):
    (tmp_path / "highspy.py").write_text("raise ImportError('a library is missing')")
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    process, socket = spawn("mipagent.workers.fork_server", env=environment, stderr=subprocess.PIPE, process_group=0)
    with socket:
        assert b"a library is missing" in process.communicate(timeout=60)[1]
