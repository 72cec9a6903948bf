"""The process inside the sandbox: it confines itself, and only then takes code."""

import importlib
import linecache
import signal
import traceback
from pathlib import Path
from typing import Any

import numpy as np

from mipagent.sandbox.api import ModelView, Submodel, Trial
from mipagent.sandbox.child import attach
from mipagent.sandbox.confine import confine, limit_resources
from mipagent.workers.message import Message

FILE = "operator.py"


class OutOfTime(BaseException):
    """Not an `Exception`, so that an operator's own handlers let it through."""


class Guest:
    def __init__(self, model: ModelView) -> None:
        self._model = model
        self._loaded: dict[str, tuple[dict[str, Any], dict[Any, Any]]] = {}

    def answer(self, call: Message) -> Message:
        linecache.cache[FILE] = (len(call["code"]), None, call["code"].splitlines(keepends=True), FILE)
        try:
            # The alarm only tells where the time went. Code that ignores it is killed from outside.
            signal.signal(signal.SIGALRM, _out_of_time)
            signal.setitimer(signal.ITIMER_REAL, call["limit"])
            try:
                return Message("result", {"value": self._run(call)})
            finally:
                signal.setitimer(signal.ITIMER_REAL, 0)
        except BaseException as error:
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == FILE]
            lines = [f"line {frame.lineno}, in {frame.name}: {frame.line}" for frame in frames[-4:]]
            late = isinstance(error, OutOfTime)
            cause = f"still running after {call['limit']:.2g} s" if late else f"{type(error).__name__}: {error}"
            return Message("timeout" if late else "error", {"note": "\n".join([*lines, cause])})

    def _run(self, call: Message) -> np.ndarray | None:
        code, kind = call["code"], call["kind"]
        if code not in self._loaded:
            scope: dict[str, Any] = {"__name__": "operator_code", "np": np, "Submodel": Submodel}
            exec(compile(code, FILE, "exec", dont_inherit=True), scope)
            self._loaded[code] = scope, {}
        scope, memory = self._loaded[code]
        x, relaxation = (None if call[name] is None else call[name].copy() for name in ("x", "relaxation"))
        trial = Trial(x, relaxation, call["size"], np.random.default_rng(call["seed"]), memory, call["seconds"])
        value = scope[kind](self._model, trial)
        if kind == "reduction" and value is not None:
            submodel, lift = value
            y = trial.solve(submodel, solver=call["solver"])
            if y is None:
                raise ValueError("the solver found no solution of the reduced model in time")
            value = lift(y)
        return None if value is None else self._as_array(value, kind)

    def _as_array(self, value: Any, kind: str) -> np.ndarray:
        """A mask of the columns for a neighborhood, and a point for all else."""
        if kind != "neighborhood":
            return np.asarray(value, np.float64)
        chosen = np.asarray(list(value) if isinstance(value, set) else value)
        mask = np.zeros(self._model.num_columns, bool)
        mask[chosen if chosen.size else []] = True
        return mask


def _out_of_time(*_: object) -> None:
    raise OutOfTime


def main() -> None:
    channel, messages = attach()
    setup = next(messages)
    guest = Guest(ModelView(Path(setup["shelf"])))
    importlib.import_module("mipagent.solvers.highs")
    limit_resources(setup["memory"])
    if setup["confined"]:
        confine(Path.cwd())
    channel.send(Message("ready"), wait=True)
    for call in messages:
        channel.send(guest.answer(call), wait=True)


if __name__ == "__main__":
    main()
