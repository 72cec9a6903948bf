"""How bad input is reported."""


class InputError(Exception):
    """A file cannot be used. The message is one line: the file, the line where known, and the cause."""


class Refusal(Exception):
    """Raised by a parser, which knows the cause and the byte offset but not the file."""

    def __init__(self, cause: str, offset: int | None = None) -> None:
        super().__init__(cause)
        self.offset = offset


def decode(raw: bytes) -> str:
    """Bytes that are not UTF-8 become escapes, so that such names stay distinct and printable."""
    return raw.decode("utf-8", "backslashreplace")


def quote(raw: bytes) -> str:
    """A piece of a file, short and safe enough for a one-line message."""
    return repr(decode(raw[:60]) + ("..." if len(raw) > 60 else ""))
