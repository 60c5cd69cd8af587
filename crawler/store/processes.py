"""Tells whether a process of this machine still lives, without mistaking a reused pid for it."""

import os
import socket
from functools import cache
from pathlib import Path

# In /proc/<pid>/stat, counting from the field after the command's name.
STATE_FIELD, START_TIME_FIELD = 0, 19
EXITED = ("Z", "X")


@cache
def machine() -> str:
    """A name shared by just those processes that see each other's pids."""
    try:
        boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        return f"{boot} {Path('/proc/self/ns/pid').readlink()}"
    except OSError:
        return socket.gethostname()


def birth(pid: int) -> str | None:
    """When the process began, "" if the system does not say, or None if it has ended."""
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return None
    except PermissionError:
        pass
    try:
        fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].decode().split()
    except OSError:
        return ""
    return None if fields[STATE_FIELD] in EXITED else fields[START_TIME_FIELD]
