"""The release's number, and a name for the very code and weights that read pages."""

from functools import cache
from hashlib import blake2b
from importlib.resources import files
from importlib.resources.abc import Traversable

VERSION = "0.2.0"


@cache
def build() -> str:
    """The release with a digest of this package, which differs after any upgrade or refitting."""
    return f"{VERSION}+{_digest(files('extraction')).hex()}"


def _digest(entry: Traversable) -> bytes:
    if entry.is_file():
        return blake2b(entry.read_bytes(), digest_size=6).digest()
    digest = blake2b(digest_size=6)
    for inner in sorted(entry.iterdir(), key=lambda one: one.name):
        if inner.name != "__pycache__" and not inner.name.startswith("."):
            digest.update(inner.name.encode() + _digest(inner))
    return digest.digest()
