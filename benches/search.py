"""Prints the table of docs/speed.md for the soup search, against the yardstick.

    python3 benches/search.py [SOUPS]

SOUPS is how many soups the memory is measured for. The default of ten million takes about half an
hour on one core. It needs Linux on x86-64, GNU time and numpy.
"""

import sys
import tempfile
from pathlib import Path

from harness import PROJECT, build, measure, ram_disk
from speed import QUIET, alone, row, yardstick

SOUPS = "--size 16 --boundary plane --census"
SEARCH = f"{SOUPS} --generations 100001 --every 10000"
UNIT = "× `plain_us`"


def times(plain: float, folder: Path) -> None:
    search = alone(f"{SEARCH} --runs 40000", folder).seconds / 40000
    row("a 16x16 soup with its census, to generation 100,000", search / plain, UNIT)

    # All these soups settle, and so stop early. A soup that grew for ever would be stepped to the
    # last generation.
    short, long = (
        alone(f"{SOUPS} --runs 10000 --every log --generations {generations}", folder).seconds
        for generations in (100_000, 100_000_000)
    )
    row("settled soups, to generation 10⁸ against 10⁵", long / short, "× the time")

    without, with_census = (
        alone(f"--runs 10000 {flags}", folder).seconds / 10000 for flags in ("", "--census")
    )
    row("what `--census` adds to a default world", (with_census - without) / plain, UNIT)


def memory(soups: int) -> None:
    # The runs.csv of millions of soups is too large for some RAM disks.
    with tempfile.TemporaryDirectory(dir=PROJECT / "target") as disk:
        cost = measure(f"{SEARCH} --runs {soups} {QUIET} --threads 1 --out out", Path(disk))
    row(f"memory for {soups:,} soups", cost.megabytes, "MB")


def main() -> None:
    soups = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000_000
    build()
    plain, _ = yardstick("native")
    print(f"plain_us {plain * 1e6:.1f}\n")
    print("| work | measured |\n| --- | --- |")
    with ram_disk() as name:
        times(plain, Path(name))
    memory(soups)


if __name__ == "__main__":
    main()
