"""The wheel's command, mostly on a real pseudo-terminal."""

import os
import select
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

import soupstat

termios = pytest.importorskip("termios", reason="Windows has no pseudo-terminals")

ENTER_SCREEN = "\x1b[?1049h"
LEAVE_SCREEN = "\x1b[?1049l"


class Terminal:
    def __init__(self, keyboard: int, screen: int, process: subprocess.Popen[bytes]) -> None:
        self.keyboard, self.screen, self.process = keyboard, screen, process
        self.unread = b""

    def press(self, keys: str) -> None:
        os.write(self.keyboard, keys.encode())

    def until(self, text: str) -> str:
        """Waits for `text` to appear, and returns what was drawn before it."""
        deadline = time.monotonic() + 60
        while text.encode() not in self.unread:
            assert time.monotonic() < deadline, f"no {text!r} in {self.unread!r}"
            if select.select([self.keyboard], [], [], 0.1)[0]:
                self.unread += os.read(self.keyboard, 1 << 16)
        before, _, self.unread = self.unread.partition(text.encode())
        return before.decode()

    def is_raw(self) -> bool:
        return not termios.tcgetattr(self.screen)[3] & termios.ECHO


@contextmanager
def show(words: str) -> Iterator[Terminal]:
    import fcntl

    keyboard, screen = os.openpty()
    fcntl.ioctl(screen, termios.TIOCSWINSZ, bytes([24, 0, 100, 0, 0, 0, 0, 0]))
    with subprocess.Popen(
        [sys.executable, "-m", "soupstat", "show", *words.split()],
        stdin=screen,
        stdout=screen,
        env=os.environ | {"TERM": "xterm"},
        start_new_session=True,
    ) as process:
        try:
            yield Terminal(keyboard, screen, process)
        finally:
            with suppress(ProcessLookupError):
                process.kill()
            os.close(keyboard)
            os.close(screen)


def test_keys_step_pause_and_quit() -> None:
    with show("r_pentomino --size 9 --delay 600") as terminal:
        assert terminal.until("generation 0  population 5").count("*") == 5
        assert terminal.is_raw()
        terminal.press("n")
        assert terminal.until("generation 1  population 6  | PAUSED").count("*") == 6
        terminal.press(" ")
        terminal.until("generation 1  population 6  | space pause")
        terminal.press("q")
        terminal.until(LEAVE_SCREEN)
        assert terminal.until("generation 1  population 6").count("*") == 6
        assert terminal.process.wait() == 0
        assert not terminal.is_raw()


def test_a_large_world_is_drawn_in_braille_until_its_last_generation() -> None:
    with show("--size 80 --generations 4 --delay 0") as terminal:
        drawn = terminal.until(LEAVE_SCREEN)
        assert "generation 3" in drawn and "generation 4" not in drawn
        assert any("\u2800" < character <= "\u28ff" for character in drawn)
        terminal.until("generation 3")
        assert terminal.process.wait() == 0


def test_an_avalanche_ends() -> None:
    soupstat.run(size=30, runs=1, avalanches=1, out="folder", no_plot=True)
    with show("--from folder --avalanche 0 --delay 0") as terminal:
        terminal.until(LEAVE_SCREEN)


def test_advice_on_a_flag_is_about_its_own_command() -> None:
    line = [sys.executable, "-m", "soupstat", "plot", "folder", "--titel", "x"]
    assert b"--title?" in subprocess.run(line, capture_output=True).stderr


@pytest.mark.parametrize(("cause", "status"), [("Ctrl-C", 130), ("SIGTERM", 143), ("SIGHUP", 129)])
def test_an_interruption_gives_the_terminal_back(cause: str, status: int) -> None:
    with show("glider --delay 600") as terminal:
        terminal.until("generation 0")
        if cause == "Ctrl-C":
            terminal.press("\x03")
        else:
            terminal.process.send_signal(signal.Signals[cause])
        terminal.until(LEAVE_SCREEN)
        assert terminal.process.wait() == status
        assert not terminal.is_raw()


@pytest.mark.parametrize(
    ("delay", "keys", "shown"),
    [(600, "", "generation 0"), (0, "", "generation 0"), (600, " ", "PAUSED")],
    ids=["waiting", "drawing", "paused"],
)
def test_the_viewer_ends_when_its_terminal_closes(delay: int, keys: str, shown: str) -> None:
    with show(f"glider --delay {delay}") as terminal:
        terminal.until(ENTER_SCREEN)
        terminal.press(keys)
        terminal.until(shown)
        # This closes the terminal, and leaves `show` a descriptor to close. No SIGHUP is sent,
        # since only a controlling terminal does that.
        with Path(os.devnull).open() as nothing:
            os.dup2(nothing.fileno(), terminal.keyboard)
        assert terminal.process.wait(timeout=60) == 129
