"""Compares whole population series with Golly's, which reads worlds that soupstat saved."""

import csv
import subprocess
import tempfile
from pathlib import Path

GENERATIONS = 1201
# Golly emulates B0 by inverting the grid, so those rules are left to the tests.
WORLDS = [
    *(
        f"--rule {rule} --boundary {boundary} --size {size}"
        for rule in ("B3/S23", "B36/S23", "B3678/S34678", "B2/S", "B1358/S0247")
        for boundary in ("dead", "torus")
        for size in ("100x100", "65x7", "301x130")
    ),
    *(
        f"--rule {rule} --boundary plane --size 20x20"
        for rule in ("B3/S23", "B36/S23", "B368/S245")
    ),
    "--boundary plane --size 300x200",
]
PATTERNS = ["diehard", "r_pentomino", "acorn", "gosper_gun", "block_switch_engine", "infinite"]


def run(command: str, folder: Path) -> str:
    return subprocess.check_output(command.split(), cwd=folder, text=True)


def golly_series(file: str, generations: int, folder: Path) -> list[int]:
    lines = run(f"bgolly -m {generations - 1} -i 1 {file}", folder).replace(",", "").splitlines()
    return [int(line.split()[1]) for line in lines if line.split(":")[0].isdigit()]


def compare(run_flags: str, show_flags: str, generations: int, file: str, folder: Path) -> None:
    run(f"soupstat {run_flags} --runs 1 --generations {generations} --out o --force -q", folder)
    run(f"soupstat show {show_flags} --generations 1 --save {file}", folder)
    with (folder / "o/populations.csv").open() as table:
        ours = [int(row["population"]) for row in csv.DictReader(table)]
    if ours != golly_series(file, generations, folder):
        raise SystemExit(f"Golly disagrees on {run_flags}")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for flags in WORLDS:
            compare(f"{flags} --no-plot", flags, GENERATIONS, "w.rle", Path(scratch))
        for name in PATTERNS:
            for file in ("w.rle", "w.cells"):
                compare(f"--pattern {name} --no-plot", name, 6000, file, Path(scratch))
    print(f"{len(WORLDS) + 2 * len(PATTERNS)} series agree with Golly.")


if __name__ == "__main__":
    main()
