"""Compression of what is kept as bytes: plain zlib, which any language can read."""

from typing import Any

import msgspec
from isal import isal_zlib


def compress(content: bytes) -> bytes:
    return isal_zlib.compress(content) if content else b""


def decompress(packed: bytes | None) -> bytes:
    return isal_zlib.decompress(packed) if packed else b""


def pack(value: object) -> bytes:
    """Compressed JSON; nothing at all for an empty value."""
    return compress(msgspec.json.encode(value)) if value else b""


def unpack(packed: bytes | None) -> Any:
    return msgspec.json.decode(decompress(packed)) if packed else None
