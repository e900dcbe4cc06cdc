"""Times Golly and numpy on soupstat's worlds, and checks that their populations agree."""

import csv
import subprocess
import time
from pathlib import Path

import numpy as np
from harness import SOUPSTAT, measure


def output(command: str, folder: Path) -> str:
    return subprocess.check_output(command.split(), cwd=folder, text=True)


def series(flags: str, runs: int, generations: int, folder: Path) -> list[list[int]]:
    job = f"{flags} --runs {runs} --generations {generations} --series all --no-plot"
    measure(f"{job} --force --out peer", folder)
    with (folder / "peer/populations.csv").open() as table:
        populations = [int(row["population"]) for row in csv.DictReader(table)]
    return [populations[run * generations :][:generations] for run in range(runs)]


def timed(command: str, folder: Path) -> tuple[float, str]:
    """Returns a command's seconds and output. It writes to a file, as a pipe could stall it."""
    with (folder / "output.txt").open("w") as file:
        start = time.perf_counter()
        subprocess.run(command.split(), cwd=folder, stdout=file, check=True)
        seconds = time.perf_counter() - start
    return seconds, (folder / "output.txt").read_text()


def golly_seconds(flags: str, runs: int, generations: int, folder: Path) -> float:
    """Golly's seconds per world, counting every generation's population, less its start-up time."""
    total = 0.0
    for run, ours in enumerate(series(flags, runs, generations, folder)):
        output(f"{SOUPSTAT} show {flags} --run {run} --generations 1 --save w.rle", folder)
        seconds, text = timed(f"bgolly -m {generations - 1} -i 1 w.rle", folder)
        counts = (line.replace(",", "").partition(":") for line in text.splitlines())
        if ours != [int(count) for generation, _, count in counts if generation.isdigit()]:
            raise SystemExit(f"Golly disagrees on run {run} of {flags}")
        total += seconds - timed("bgolly -m 0 w.rle", folder)[0]
    return total / runs


def numpy_seconds(runs: int, generations: int, folder: Path) -> float:
    """numpy's seconds per default world, with a byte per cell and sums along rows reused."""
    total = 0.0
    for run, ours in enumerate(series("", runs, generations, folder)):
        frame = output(f"{SOUPSTAT} show --run {run} --generations 1", folder)
        rows = [[cell == "*" for cell in row.split()] for row in frame.splitlines()]
        world = np.pad(np.array(rows, dtype=np.uint8), 1)
        cells, theirs, start = world[1:-1, 1:-1], [], time.perf_counter()
        for _ in range(generations):
            theirs.append(int(np.count_nonzero(cells)))
            across = world[:, :-2] + world[:, 1:-1] + world[:, 2:]
            neighbours = across[:-2] + across[1:-1] + across[2:] - cells
            cells[:] = (neighbours | cells) == 3
        total += time.perf_counter() - start
        if ours != theirs:
            raise SystemExit(f"numpy disagrees on run {run}")
    return total / runs
