"""Output files that are replaced whole or not at all."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from crawler.errors import CrawlerError, UsageError

SQLITE_HEADER = b"SQLite format 3\0"
# Names for a file that someone else holds open, and who would not see its replacement.
DESCRIPTORS = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/")


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file to write, which takes the place of `path` only if the block ends well."""
    try:
        refuse_a_database(path)
        with _drafting(path.resolve()) if _is_replaceable(path) else path.open("wb") as file:
            yield file
    except OSError as error:
        raise CrawlerError(f"{path} cannot be written: {error.strerror or error}.") from error


def refuse_a_database(path: Path) -> None:
    if path.is_file() and os.access(path, os.R_OK):
        with path.open("rb") as file:
            if file.read(len(SQLITE_HEADER)) == SQLITE_HEADER:
                raise UsageError(f"{path} is a database, so it was not overwritten.")


def _is_replaceable(path: Path) -> bool:
    if not path.exists():
        return True
    is_plain = path.is_file() and not str(path).startswith(DESCRIPTORS)
    return is_plain and os.access(path.resolve().parent, os.W_OK)


@contextmanager
def _drafting(target: Path) -> Iterator[IO[bytes]]:
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            yield file
        if target.exists():
            shutil.copymode(target, draft)
        try:
            draft.replace(target)
        except OSError as error:
            # A file that is mounted into a container can only be written over.
            if error.errno != errno.EBUSY:
                raise
            shutil.copyfile(draft, target)
    finally:
        draft.unlink(missing_ok=True)
