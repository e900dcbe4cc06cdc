"""A progress bar, in a terminal or in a notebook, for work that takes a while."""

import sys
import time
from typing import Any

from . import _lib

# In seconds: the wait before the bar appears, and the gaps between its updates.
_DELAY = 1.0
_REDRAW = 0.2
_REDRAW_IN_LOG = 5.0
_WIDTH = 20


def _notebook() -> Any:
    """IPython's display module, if a kernel is running."""
    ipython = sys.modules.get("IPython")
    shell = ipython.get_ipython() if ipython else None
    return sys.modules.get("IPython.display") if hasattr(shell, "kernel") else None


class ProgressBar:
    """A progress bar that appears after a delay, and is erased at the end of its `with` block.

    `progress` turns the bar on or off. With None it shows only in a terminal or a notebook, and
    never in a multiprocessing worker.
    """

    def __init__(self, progress: bool | None) -> None:
        if progress not in (None, True, False):
            raise ValueError(f"progress: expected True, False or None, not {progress!r:.40}")
        self._notebook = _notebook()
        self._is_terminal = sys.stderr is not None and sys.stderr.isatty()
        processes = sys.modules.get("multiprocessing")
        is_worker = processes is not None and processes.parent_process() is not None
        is_watched = (self._notebook is not None or self._is_terminal) and not is_worker
        self._is_wanted = is_watched if progress is None else progress
        self._start = time.monotonic()
        self._due = self._start + _DELAY
        self._handle: Any = None
        self._columns = 0

    def count(self, done: float, runs: int) -> None:
        """Shows that `done` of `runs` runs are complete, with an estimate of the time left."""
        now = time.monotonic()
        if self._is_wanted and now >= self._due:
            self.show(*_lib.describe_progress(done, runs, now - self._start))

    def show(self, share: float, text: str) -> None:
        """Shows a share from 0 to 1 and a line of text, if an update is due."""
        now = time.monotonic()
        if not self._is_wanted or now < self._due:
            return
        self._due = now + _REDRAW
        if self._notebook is not None:
            html = f'<progress value="{share:.3f}"></progress> {text}'
            bundle = {"text/html": html, "text/plain": text}
            if self._handle is None:
                self._handle = self._notebook.display(bundle, raw=True, display_id=True)
            else:
                self._handle.update(bundle, raw=True)
        elif self._is_terminal:
            line = f"{'█' * round(share * _WIDTH):░<{_WIDTH}} {text}"
            print(f"\r{line:{self._columns}}", end="", file=sys.stderr, flush=True)
            self._columns = len(line)
        else:
            print(text, file=sys.stderr, flush=True)
            self._due = now + _REDRAW_IN_LOG

    def __enter__(self) -> "ProgressBar":
        return self

    def __exit__(self, *_: object) -> None:
        if self._handle is not None:
            self._handle.update({"text/html": "", "text/plain": ""}, raw=True)
        elif self._columns:
            print(f"\r{'':{self._columns}}\r", end="", file=sys.stderr, flush=True)
