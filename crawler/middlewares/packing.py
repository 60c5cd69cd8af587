"""Unpacking a body within a size limit. Scrapy's own takes a stream that breaks off for whole."""

import zlib
from collections.abc import Callable
from typing import NamedTuple

import brotli

GZIP_MAGIC = b"\x1f\x8b"
GZIP_WINDOW = 16 + zlib.MAX_WBITS


class BrokenPacking(Exception):
    """The data is not what its codec writes."""


class Unpacked(NamedTuple):
    # It stops soon after the limit, so a caller need only compare its length.
    data: bytes
    is_whole: bool


def unpack(codec: str, packed: bytes, limit: int) -> Unpacked:
    try:
        return CODECS[codec](packed, limit)
    except (zlib.error, brotli.error):
        raise BrokenPacking from None


def _gunzip(packed: bytes, limit: int) -> Unpacked:
    """A file may have several members. What else follows the last is ignored, as browsers do."""
    data = b""
    while True:
        stream = zlib.decompressobj(GZIP_WINDOW)
        data += stream.decompress(packed, limit + 1 - len(data))
        packed = stream.unused_data
        if not stream.eof or len(data) > limit or not packed.startswith(GZIP_MAGIC):
            return Unpacked(data, stream.eof)


def _inflate(packed: bytes, limit: int) -> Unpacked:
    # Some servers leave out zlib's header, which is a multiple of 31.
    has_header = packed[0] & 0x0F == zlib.DEFLATED and int.from_bytes(packed[:2]) % 31 == 0
    stream = zlib.decompressobj(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)
    return Unpacked(stream.decompress(packed, limit + 1), stream.eof)


def _unbrotli(packed: bytes, limit: int) -> Unpacked:
    stream = brotli.Decompressor()
    return Unpacked(stream.process(packed, output_buffer_limit=limit + 1), stream.is_finished())


CODECS: dict[str, Callable[[bytes, int], Unpacked]] = {
    "gzip": _gunzip,
    "x-gzip": _gunzip,
    "deflate": _inflate,
    "br": _unbrotli,
}
