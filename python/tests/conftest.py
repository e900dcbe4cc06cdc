import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import matplotlib
import matplotlib.pyplot as plt
import pytest

matplotlib.use("agg")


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
