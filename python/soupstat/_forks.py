"""Keeps a forked process from holding the lock of a folder that one of its parent's jobs uses.

A job releases its lock when it ends. But if its process is killed, the system releases the lock
only once every process has closed the lock's file, and a fork inherits all open files.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

# The lock files of the jobs that are under way.
_locks: list[Path] = []


@contextmanager
def holding(folder: str | None) -> Iterator[None]:
    """Records that a job locks `folder` during the `with` block."""
    if folder is None:
        yield
        return
    lock = Path(folder, ".soupstat", "lock").absolute()
    _locks.append(lock)
    try:
        yield
    finally:
        _locks.remove(lock)


def _close_locks() -> None:
    """Closes the lock files in a new fork, which has none of the threads that use them."""
    for lock in _locks:
        with suppress(OSError):
            file = lock.stat()
            for number in [int(entry.name) for entry in Path("/dev/fd").iterdir()]:
                with suppress(OSError):
                    if os.path.samestat(os.fstat(number), file):
                        os.close(number)


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_close_locks)
