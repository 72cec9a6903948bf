"""Readers and checks that depend on no solver."""

from mipverify.errors import InputError
from mipverify.file_check import verify
from mipverify.model import Indicator, Model, Sos
from mipverify.read import read_model
from mipverify.solution import Assignment, Solution, assign, format_solution, read_solution
from mipverify.solution_check import check
from mipverify.verdict import Verdict, Violation

__all__ = [
    "Assignment",
    "Indicator",
    "InputError",
    "Model",
    "Solution",
    "Sos",
    "Verdict",
    "Violation",
    "assign",
    "check",
    "format_solution",
    "read_model",
    "read_solution",
    "verify",
]
