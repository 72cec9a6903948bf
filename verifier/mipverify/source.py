"""Turns a path into the bytes of its text, and a parser's refusal into an InputError."""

import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from mipverify.errors import InputError, Refusal

FilePath = str | os.PathLike[str]

MAX_BYTES = 2000 << 20
# An archive may unpack to UNPACK_ALLOWANCE plus UNPACK_RATIO times the part of it that has been read.
UNPACK_ALLOWANCE = 256 << 20
UNPACK_RATIO = 200

_BLOCK = 1 << 20
_MODULE_BY_MAGIC = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ\x00": "lzma"}


@contextmanager
def reading(path: FilePath) -> Iterator[bytes]:
    """Yield the unpacked text, with plain line ends and eight spare ones at its end.

    The spare bytes let a parser load eight bytes at any position in the text.
    """
    text = b""
    try:
        text = _load(path)
        yield text
    except Refusal as refusal:
        place = os.fspath(path)
        if refusal.offset is not None:
            place += ", line {}".format(text.count(b"\n", 0, refusal.offset) + 1)
        raise InputError(f"{place}: {refusal}") from None


def _load(path: FilePath) -> bytes:
    text = b"".join([*_blocks(path), b"\n" * 8]).removeprefix(b"\xef\xbb\xbf")
    if b"\r" in text:
        text = text[:-8].replace(b"\r\n", b"\n").replace(b"\r", b"\n") + text[-8:]
    if text.isspace():
        raise Refusal("the file is empty")
    return text


def _blocks(path: FilePath) -> Iterator[bytes]:
    damage: tuple[type[Exception], ...] = (OSError, zlib.error)
    try:
        with open(path, "rb") as file:
            stream = file
            for magic, name in _MODULE_BY_MAGIC.items():
                if file.peek(8).startswith(magic):
                    module = import_module(name)
                    damage += (getattr(module, "LZMAError", OSError),)
                    stream = module.open(file)
                    break
            size = 0
            while block := stream.read(_BLOCK):
                size += len(block)
                packed = file.tell() if file.seekable() else size
                if size > (limit := min(MAX_BYTES, UNPACK_ALLOWANCE + UNPACK_RATIO * packed)):
                    raise Refusal(f"the text is longer than the size limit of {limit >> 20} MiB")
                if b"\0" in block:
                    raise Refusal("the file holds NUL bytes: it is binary or UTF-16; save it as UTF-8 text")
                yield block
    except EOFError:
        raise Refusal("the archive is cut off") from None
    except damage as error:
        raise Refusal(getattr(error, "strerror", None) or f"the archive is corrupt ({error})") from None


def last_offset(text: bytes) -> int:
    """Where the text ends, for a refusal about something that is missing."""
    return len(text.rstrip())
