"""Files of `name value` lines: MIPLIB, SCIP and Gurobi."""

import re

from mipverify.errors import Refusal
from mipverify.numerals import is_numeral
from mipverify.solutions.listing import Listing, text_lines

_REMARK = re.compile(
    rb"(?:=obj=|objective\s+value:)\s*(?P<objective>.*)"
    rb"|\#\s*objective\s+value\s*=\s*(?P<gurobi>.*)"
    rb"|(?P<none>=infeas=|no\s+solution\s+available)"
    rb"|solution\s+status:|\#",
    re.IGNORECASE,
)
_SCIP_COST = re.compile(rb"\s\(obj:[^()]*\)$")


def parse_plain(text: bytes) -> Listing:
    listing = Listing(sparse=False)
    for line, offset in text_lines(text):
        remark = _REMARK.match(line)
        if remark is None or (listing.sparse and _is_entry_like_a_comment(line)):
            _add(listing, line, offset)
        elif remark["none"]:
            raise Refusal("the file says that there is no solution", offset)
        elif remark.lastgroup:
            listing.state_objective(remark[remark.lastgroup], offset)
            listing.sparse = remark.lastgroup == "objective"
    if not listing.names and listing.objective is None:
        raise Refusal("the file holds no solution")
    # Open values must not be taken for omitted zeros.
    listing.sparse = listing.sparse and not re.search(rb"\sunknown\b", text)
    return listing


def _add(listing: Listing, line: bytes, offset: int) -> None:
    if line.endswith(b")"):
        line = _SCIP_COST.sub(b"", line)
    if not line.endswith(b"unknown"):  # SCIP's mark for an open value of a partial solution
        listing.add_line(line, offset)


def _is_entry_like_a_comment(line: bytes) -> bool:
    """A column may be named `#1`."""
    fields = line.split()
    return line.startswith(b"#") and len(fields) == 2 and is_numeral(fields[1])
