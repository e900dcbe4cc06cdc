import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import matplotlib
import matplotlib.pyplot as plt
import pytest

matplotlib.use("agg")


@pytest.fixture(autouse=True, scope="session")
def in_plain_surroundings() -> None:
    """Undoes what `nohup`, a background job or a cluster would pass on to the tests' children."""
    heeded = ("SLURM_", "SBATCH_", "MALLOC_", "NO_COLOR", "CLICOLOR", "COLUMNS", "LINES")
    for variable in [variable for variable in os.environ if variable.startswith(heeded)]:
        del os.environ[variable]
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_SETMASK, [])
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        for number in [signal.SIGHUP, signal.SIGTERM, signal.SIGUSR1]:
            # A child does not inherit a handler, so this goes on ignoring the signal only here.
            if signal.getsignal(number) == signal.SIG_IGN:
                signal.signal(number, lambda *_: None)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[None]:
    monkeypatch.chdir(tmp_path)
    yield
    plt.close("all")


@pytest.fixture
def command() -> Callable[[str], str]:
    """A function that runs the `soupstat` command and returns what it printed."""

    def run(words: str) -> str:
        line = [sys.executable, "-m", "soupstat", *words.split()]
        return subprocess.check_output(line, encoding="utf-8")

    return run
