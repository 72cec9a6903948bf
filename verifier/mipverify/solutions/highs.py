"""HiGHS's solution files, dense or sparse."""

import re
from itertools import islice

from mipverify.errors import Refusal
from mipverify.solutions.listing import Listing, text_lines
from mipverify.source import last_offset

_COUNT = re.compile(rb"#\s*Columns\s+(-?)(\d{1,10})\b", re.IGNORECASE)
_OBJECTIVE = re.compile(rb"Objective\s+(\S+)$", re.IGNORECASE)
_DUAL = re.compile(rb"#\s*Dual", re.IGNORECASE)


def parse_highs(text: bytes) -> Listing:
    listing = Listing(sparse=False)
    lines = text_lines(text)
    for line, offset in lines:
        if objective := _OBJECTIVE.match(line):
            listing.state_objective(objective[1], offset)
        elif _DUAL.match(line):
            break
        elif count := _COUNT.match(line):
            # A negative count announces the sparse style, whose lines end in the column's index.
            listing.sparse = bool(count[1]) or int(count[2]) == 0
            for entry, place in islice(lines, int(count[2])):
                listing.add_line(entry.rsplit(None, 1)[0] if listing.sparse else entry, place)
            if len(listing.names) < int(count[2]):
                raise Refusal("the file is cut off: some columns are missing", last_offset(text))
            return listing
    raise Refusal("the file holds no primal solution")
