"""Finds the sections of an MPS file."""

from collections.abc import Iterator

import numpy as np

from mipverify.errors import Refusal, decode
from mipverify.mps.lines import Lines, split_lines
from mipverify.source import last_offset
from mipverify.tokens import Text, word

_QUADRATIC = {b"QUADOBJ", b"QMATRIX", b"QSECTION", b"QCMATRIX", b"CSECTION"}
_UNSUPPORTED = {b"GENCONS", b"PWLOBJ", b"PWLNAM", b"PWLCON", b"SCENARIOS", b"NLCONS", b"REFROW"}
_PREAMBLE = {b"NAME", b"OBJSENSE", b"OBJSENS", b"OBJNAME"}
_BODY = {b"ROWS", b"LAZYCONS", b"USERCUTS", b"COLUMNS", b"RHS", b"RANGES", b"BOUNDS", b"INDICATORS"}
_KEYWORDS = _QUADRATIC | _UNSUPPORTED | _PREAMBLE | _BODY | {b"SOS", b"SETS", b"ENDATA"}
_INITIALS = np.zeros(1 << 16, np.bool_)
_INITIALS[[word(keyword[:2]) & 0xDFDF for keyword in _KEYWORDS]] = True
_HEADS = np.array([word(keyword) for keyword in _KEYWORDS])


def split_sections(text: Text, fixed: bool) -> Iterator[tuple[bytes, Lines]]:
    """Yield a section's keyword with some of its lines. What follows a keyword on its line comes first."""
    section = b""
    for lines in split_lines(text, fixed):
        begin = 0
        for line in _keyword_lines(lines):
            words = lines.words(line)
            if not _is_header(words, section):
                continue
            if begin < line and section != b"ENDATA":
                yield section, lines[begin:line]
            _check_order(words[0].upper(), section, lines.offset(line))
            section, begin = words[0].upper(), line + 1
            if section in _PREAMBLE and len(words) > 1:
                header = lines[line:begin]
                yield section, Lines(text, lines.start, lines.length, header.first + 1, header.count - 1)
        if begin < len(lines) and section != b"ENDATA":
            yield section, lines[begin:]
    if section != b"ENDATA":
        raise Refusal("the file is cut off: ENDATA is missing", last_offset(text.raw))


def _keyword_lines(lines: Lines) -> list[int]:
    """The lines that might be headers: they start with a keyword, and are short or carry a name."""
    first = lines.field(0)
    which = np.flatnonzero(_INITIALS[(first.head & np.uint64(0xDFDF)).view(np.intp)])
    heads = first[which].upper()
    usual_set_name = (heads == word(b"RHS")) | (heads == word(b"RANGES"))
    # `np.isin` would import NumPy's masked arrays, which takes longer than reading a small model.
    return which[(heads[:, None] == _HEADS).any(axis=1) & ~(usual_set_name & (lines.count[which] > 2))].tolist()


def _is_header(words: list[bytes], section: bytes) -> bool:
    """Rows, columns and sets may be named like sections, so the rest of the line decides."""
    keyword = words[0].upper()
    if keyword not in _KEYWORDS:
        return False
    if len(words) == 1 or (len(words) == 2 and words[1][0] in b"$*"):
        return True
    if not section or section in _PREAMBLE:
        return keyword in _PREAMBLE
    if keyword.startswith(b"OBJSENS"):
        return len(words) == 2 and words[1].isalpha()
    return keyword in _QUADRATIC and len(words) in (2, 4)


def _check_order(keyword: bytes, previous: bytes, offset: int) -> None:
    if keyword in _QUADRATIC:
        raise Refusal(f"quadratic terms are not supported (section {decode(keyword)})", offset)
    if keyword in _UNSUPPORTED:
        raise Refusal(f"section {decode(keyword)} is not supported", offset)
    if previous == b"ENDATA" and keyword != previous:
        raise Refusal(f"section {decode(keyword)} comes after ENDATA", offset)
