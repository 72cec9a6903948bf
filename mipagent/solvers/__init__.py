"""One adapter per solver, each a module with `solve(request, listener) -> Answer`."""

import importlib

from mipagent.solvers.interface import Answer, Listener, Request


def solve(solver: str, request: Request, listener: Listener) -> Answer:
    """Run the named solver, importing it on first use."""
    answer: Answer = importlib.import_module(f"mipagent.solvers.{solver}").solve(request, listener)
    return answer
