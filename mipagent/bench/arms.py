"""The arms that `mipagent bench` knows by name."""

import functools
import hashlib
from collections.abc import Sequence
from pathlib import Path

from mipagent.bench.agent import run_agent
from mipagent.bench.jobs import Arm, Job
from mipagent.bench.peers import PEERS, run_peer
from mipagent.bench.trajectory import Trajectory
from mipagent.run.options import Focus
from mipverify import InputError
from mipverify.model import Model

AGENT, AGENT_DUAL, AGENT_LLM = "agent", "agent-dual", "agent-llm"


def named_arm(name: str, skills: Path | None = None, llm: Sequence[str] = ()) -> Arm:
    if name == AGENT:
        return agent_arm(name, skills)
    if name == AGENT_DUAL:
        return agent_arm(name, skills, focus="dual")
    if name == AGENT_LLM:
        if not llm:
            raise InputError(f"the arm {name} needs --llm")
        return agent_arm(name, skills, llm)
    if name in PEERS:
        return Arm(name, _run_peer_job)
    raise InputError(f"unknown arm {name!r}: choose from {', '.join([*PEERS, AGENT, AGENT_DUAL, AGENT_LLM])}")


def agent_arm(name: str, skills: Path | None, llm: Sequence[str] = (), focus: Focus = "both") -> Arm:
    """The agent with the skill store `skills`, or with its default one."""
    settings = (_digest(skills) if skills else "") + ",".join(llm)
    return Arm(name, functools.partial(run_agent, skills=skills, llm=llm, focus=focus), settings)


def _run_peer_job(job: Job, model: Model, _folder: Path) -> Trajectory:
    return run_peer(job.arm.name, job.model.path, model, job.limits.budget, job.limits.threads, job.seed)


def _digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        if path.is_file() and path.suffix != ".pyc":
            digest.update(bytes(path.relative_to(folder)) + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()
