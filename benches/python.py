"""Prints the table for Python in docs/speed.md: the package against the command and numpy.

    pip install . && python3 benches/python.py

It needs Linux, and takes about a minute and a half.
"""

import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from harness import ram_disk
from numpy.typing import NDArray

import soupstat

Cells = NDArray[np.bool_]


def best(work: Callable[[], object], repeats: int) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(once() for _ in range(repeats))


def row(work: str, seconds: float, compared: str) -> None:
    print(f"| {work} | {seconds:.3g} s | {compared} |", flush=True)


def numpy_evolve(worlds: Cells, steps: int) -> Cells:
    """The numpy loop of peers.py, without counting the populations."""
    padded = np.pad(worlds.astype(np.uint8), [(0, 0), (1, 1), (1, 1)])
    for world in padded:
        cells = world[1:-1, 1:-1]
        for _ in range(steps):
            across = world[:, :-2] + world[:, 1:-1] + world[:, 2:]
            neighbours = across[:-2] + across[1:-1] + across[2:] - cells
            cells[:] = (neighbours | cells) == 3
    return np.array(padded[:, 1:-1, 1:-1], np.bool_)


def run_against_the_command() -> None:
    def command() -> None:
        """Runs the wheel's own command, so that both timings are of the same build."""
        words = [
            "-m",
            "soupstat",
            "--runs",
            "100000",
            "--series",
            "0",
            "--no-plot",
            "--quiet",
            "--out",
        ]
        with ram_disk() as folder:
            subprocess.run([sys.executable, *words, folder], check=True)

    theirs = best(command, 2)
    ours = best(lambda: soupstat.run(runs=100_000, series=0, progress=False).runs, 2)
    ratio = ours / theirs
    row("`run(runs=100_000, series=0)`", ours, f"{ratio:.2f} × the command")


def evolve_against_numpy() -> None:
    worlds = soupstat.run(runs=1000, generations=1).worlds()
    if not np.array_equal(soupstat.evolve(worlds, 100), numpy_evolve(worlds, 100)):
        raise SystemExit("numpy disagrees")
    theirs = best(lambda: numpy_evolve(worlds, 100), 2)
    ours = best(lambda: soupstat.evolve(worlds, 100), 20)
    ratio = theirs / ours
    compared = f"{ratio:.0f} × as fast as numpy"
    row("`evolve`, 1000 worlds for 100 steps", ours, compared)


def one_step_against_numpy() -> None:
    world = soupstat.run(runs=1, generations=1).worlds()
    theirs = best(lambda: numpy_evolve(world, 1), 1000)
    ours = best(lambda: soupstat.evolve(world, 1), 1000)
    row("`evolve`, one world for one step", ours, f"{ours / theirs:.1f} × as long as numpy")


def against_simulating(
    work: str, analyse: Callable[[soupstat.Results], object], **settings: Any
) -> None:
    """Times an analysis of some results against the job that gave them."""
    job = {"series": 0, "progress": False, **settings}
    theirs = best(lambda: soupstat.run(**job), 3)
    results = soupstat.run(**job)
    ours = best(lambda: analyse(results), 3)
    row(work, ours, f"{ours / theirs:.2f} × as long as `run`")


def analyses() -> None:
    against_simulating("`worlds` of 10,000 runs", lambda r: r.worlds(progress=False), runs=10_000)
    for runs in (10**5, 10**6):
        against_simulating(
            f"a bootstrap over {runs:,} runs of 8x8",
            lambda r: soupstat.summarise(r.runs, "final_population", interval="bootstrap"),
            runs=runs,
            size=8,
            generations=101,
        )
    small = {"generations": 101, "every": 100}
    against_simulating(
        "`compare` on 100,000 conditions",
        soupstat.compare,
        runs=4,
        size="5:24:1",
        density="0.0002:1:0.0002",
        **small,
    )
    against_simulating(
        "`apply` over 1000 conditions of 16x16",
        lambda r: r.apply(np.sum, progress=False),
        size=16,
        density="0.001:1:0.001",
        **small,
    )


def expanding() -> None:
    results = soupstat.run(runs=50_000, size=16, generations=101, series=0, progress=False)
    theirs = best(lambda: results.apply(lambda w: w.mean(axis=1)[0], progress=False), 3)
    ours = best(lambda: results.apply(lambda w: w.mean(axis=1), expand=True, progress=False), 3)
    row("`apply(expand=True)` on 50,000 worlds", ours, f"{ours / theirs:.1f} × without `expand`")


def importing() -> None:
    script = (
        "import time, numpy, pandas; start = time.perf_counter(); from soupstat import *; "
        "print(time.perf_counter() - start)"
    )
    ours = min(float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(3))
    row("importing all of it", ours, "after numpy and pandas")


if __name__ == "__main__":
    print("| work | time | compared |\n| --- | --- | --- |")
    run_against_the_command()
    evolve_against_numpy()
    one_step_against_numpy()
    analyses()
    expanding()
    importing()
