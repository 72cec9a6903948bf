"""The arms that `mipagent bench` knows by name."""

import functools
import hashlib
from pathlib import Path

from mipagent.bench.agent import run_agent
from mipagent.bench.jobs import Arm, Job
from mipagent.bench.peers import PEERS, run_peer
from mipagent.bench.trajectory import Trajectory
from mipverify import InputError
from mipverify.model import Model

AGENT = "agent"


def named_arm(name: str, skills: Path | None = None) -> Arm:
    if name == AGENT:
        return agent_arm(name, skills)
    if name in PEERS:
        return Arm(name, _run_peer_job)
    raise InputError(f"unknown arm {name!r}: choose from {', '.join([*PEERS, AGENT])}")


def agent_arm(name: str, skills: Path | None) -> Arm:
    """The agent with the skill store `skills`, or with its default one."""
    return Arm(name, functools.partial(run_agent, skills=skills), _digest(skills) if skills else "")


def _run_peer_job(job: Job, model: Model, _folder: Path) -> Trajectory:
    return run_peer(job.arm.name, job.model.path, model, job.limits.budget, job.limits.threads, job.seed)


def _digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        if path.is_file() and path.suffix != ".pyc":
            digest.update(bytes(path.relative_to(folder)) + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()
