"""CBC's solution files: a status line, then `index name value reduced-cost`."""

import re

from mipverify.errors import Refusal, quote
from mipverify.solutions.listing import Listing, text_lines

# Two stars flag a value outside its bounds.
_ENTRY = re.compile(rb"(?:\*\*)?\s*+(\d{1,10})\s++(.+)")


def parse_cbc(text: bytes) -> Listing:
    lines = text_lines(text)
    status, status_offset = next(lines)
    listing, previous = Listing(sparse=True), -1
    for line, offset in lines:
        entry = _ENTRY.match(line)
        if entry is None:
            raise Refusal(f"expected an index, a name and two numbers, found {quote(line)}", offset)
        if int(entry[1]) <= previous:
            # With `printingOptions all` the rows come first, and the count restarts at the columns.
            listing = Listing(sparse=True)
        previous = int(entry[1])
        listing.add_line(entry[2].rsplit(None, 1)[0], offset)
    listing.state_objective(status.split()[-1], status_offset)
    return listing
