"""The `soupstat` command, which is also `python -m soupstat`."""

import signal
import sys

from . import _lib


def main() -> int:
    # Python handles SIGINT and ignores SIGXFSZ. Restore the defaults, so that the command behaves
    # as the Rust binary does.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    return _lib.command([sys.executable, "-m", "soupstat"], ["soupstat", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
