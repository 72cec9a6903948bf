"""Finds the sections of an LP file."""

import re
from collections.abc import Callable, Iterator

from mipverify.errors import Refusal, quote
from mipverify.lp.lexemes import unexpected
from mipverify.source import last_offset

LISTS = ("general", "binary", "semi")

_COMMENT = re.compile(rb"\\.*")
_OBJECTIVE = re.compile(rb"(?:(?P<max>max)|min)(?:imi[sz]e|imum)?(?=\s)", re.IGNORECASE)
# A keyword that an operator, a colon or `free` follows is a name.
_HEADER = re.compile(
    rb"""\n(?P<indent>[ \t]*+)(?=[begilmpsu])(?:
      (?P<unsupported>general[ \t]+constraints?|gen[ \t]*cons|pwl(?:obj)?|scenario[ \t]+\S+)
    | (?P<objective>(?:max|min)(?:imi[sz]e|imum))
    | (?P<rows>subject[ \t]+to:?|such[ \t]+that|s\.t\.?|st\.?|lazy[ \t]+constraints(?:[ \t]+\d(?=\n))?
        |user[ \t]+cuts)
    | (?P<bounds>bounds?)
    | (?P<general>generals?|gen|integers?)
    | (?P<binary>binary|binaries|bin)
    | (?P<semi>semi-continuous|semis?)
    | (?P<sos>sos)
    | (?P<end>end)
    )(?=\s)(?![ \t]*+(?:[<>=:]|free\s))""",
    re.IGNORECASE | re.VERBOSE,
)
_SEVERAL_OBJECTIVES = re.compile(rb"\s++multi-objectives", re.IGNORECASE)
_SOLID = re.compile(rb"\S")
_SIGN = re.compile(rb"[ \t]*+[-+]")
_INDENTED = re.compile(rb"\n[ \t]++\S")


def blank_comments(text: bytes) -> bytes:
    """Spaces in place of comments keep every offset as it is in the file."""
    return _COMMENT.sub(lambda comment: b" " * len(comment[0]), text)


def split_sections(text: bytes, is_column: Callable[[bytes], bool]) -> Iterator[tuple[str, int, int]]:
    """Yield each section's kind and the span of its body, starting with `max` or `min`.

    `is_column` must know the columns of the sections yielded so far.
    """
    start = _skip_space(text, 0)
    opening = _OBJECTIVE.match(text, start)
    if opening is None:
        raise unexpected(text, start, "Minimize or Maximize")
    if _SEVERAL_OBJECTIVES.match(text, opening.end()):
        raise Refusal("a second objective is not supported", start)
    kind, begin = "max" if opening["max"] else "min", opening.end()
    for header in _HEADER.finditer(text, begin):
        following = str(header.lastgroup)
        if _is_name(text, header, kind, begin, is_column):
            continue
        yield kind, begin, header.start()
        _check_order(header, kind)
        kind, begin = following, header.end()
        if kind == "end":
            if (rest := _skip_space(text, begin)) < len(text):
                raise unexpected(text, rest, "nothing after End")
            return
    raise Refusal("the file is cut off: End is missing", last_offset(text))


def _skip_space(text: bytes, offset: int) -> int:
    solid = _SOLID.search(text, offset)
    return solid.start() if solid else len(text)


def _is_name(text: bytes, header: re.Match[bytes], kind: str, begin: int, is_column: Callable[[bytes], bool]) -> bool:
    """Whether a keyword at the start of a line, in the section `kind` from `begin`, is a column instead."""
    keyword = header[0].strip()
    if _SIGN.match(text, header.end()):
        return not (header.lastgroup == "bounds" or (header.lastgroup == "rows" and kind in ("min", "max")))
    if kind not in LISTS or not is_column(keyword):
        return False
    if header.lastgroup == "end":
        return _skip_space(text, header.end()) < len(text)
    if header["indent"]:
        return True
    if begin < header.start() and not _INDENTED.match(text, begin):
        cause = f"{quote(keyword)} may be a column or a section here: rename the column"
        raise Refusal(cause, header.end())
    return False


def _check_order(header: re.Match[bytes], previous: str) -> None:
    keyword = quote(header[0].strip())
    if header["unsupported"]:
        raise Refusal(f"section {keyword} is not supported", header.end())
    if header["objective"]:
        raise Refusal("a second objective is not supported", header.end())
    if header["rows"] and previous not in ("min", "max", "rows"):
        raise Refusal(f"section {keyword} must follow the objective", header.end())
