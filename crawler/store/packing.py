"""Compression of what is kept as bytes: plain zlib, which any language can read."""

import zlib
from typing import Any

import msgspec

# Nearly the size of the default level, in under half the time.
LEVEL = 3


def compress(content: bytes) -> bytes:
    return zlib.compress(content, LEVEL) if content else b""


def decompress(packed: bytes | None) -> bytes:
    return zlib.decompress(packed) if packed else b""


def pack(value: object) -> bytes:
    """Compressed JSON; nothing at all for an empty value."""
    return compress(msgspec.json.encode(value)) if value else b""


def unpack(packed: bytes | None) -> Any:
    return msgspec.json.decode(decompress(packed)) if packed else None
