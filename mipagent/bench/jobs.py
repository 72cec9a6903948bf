"""The terms of the job runner: a job is one arm on one model with one seed."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from mipagent.bench.trajectory import Trajectory
from mipverify.model import Model


@dataclass(frozen=True)
class ModelFile:
    path: Path
    name: str
    sha256: str

    @property
    def key(self) -> str:
        """Tells apart different models of the same name."""
        return f"{self.name}-{self.sha256[:8]}"


@dataclass(frozen=True)
class Limits:
    budget: float
    threads: int


@dataclass(frozen=True)
class Arm:
    """A contender. `run` gets the job, the model's arrays, and a folder that it may create and fill.

    `settings` identifies its configuration, so that a resumed run cannot mix two of them.
    """

    name: str
    run: Callable[["Job", Model, Path], Trajectory]
    settings: str = ""


@dataclass(frozen=True)
class Job:
    model: ModelFile
    arm: Arm
    seed: int
    limits: Limits
