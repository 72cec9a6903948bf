"""Tells the solution formats apart by their first line."""

import re

from mipverify.solutions.cbc import parse_cbc
from mipverify.solutions.highs import parse_highs
from mipverify.solutions.listing import Listing
from mipverify.solutions.plain import parse_plain

_OPENING = re.compile(
    rb"\s*+(?:(?P<cplex><\?xml|<CPLEX)|(?P<highs>Model\s+status\s)|(?P<cbc>\w.*\sobjective\s+value\s))",
    re.IGNORECASE,
)


def parse_listing(text: bytes) -> Listing:
    opening = _OPENING.match(text)
    if opening is None:
        return parse_plain(text)
    if opening["cplex"]:
        from mipverify.solutions.cplex import parse_cplex

        return parse_cplex(text)
    return parse_highs(text) if opening["highs"] else parse_cbc(text)
