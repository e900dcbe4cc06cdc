"""The `soupstat` command, which is also `python -m soupstat`."""

import signal
import sys
from pathlib import Path

from . import _lib

# What `python -m soupstat` does, except that nothing is imported from the working directory, where
# the user may have a `soupstat.py` or a `signal.py`. Python's own flag for that, -P, needs 3.11.
_START = (
    "import sys; sys.path = list(filter(None, sys.path)); "
    "from soupstat.__main__ import main; sys.exit(main())"
)


def _program() -> list[str]:
    """The words that start this command again, as the scripts of `submit` do."""
    # `python -m` puts the working directory first. The package itself may lie only there.
    if __name__ == "__main__" and Path(__file__).parents[1] == Path(sys.path[0]):
        return [sys.executable, "-m", "soupstat"]
    return [sys.executable, "-c", _START]


def main() -> int:
    # Python handles SIGINT and ignores SIGXFSZ. Restore the defaults, so that the command behaves
    # as the Rust binary does.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    return _lib.command(_program(), ["soupstat", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
