"""Implements soups, synchrony and noise from docs/method.md, and compares with soupstat."""

import csv
import math
import struct
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from randomgen import ChaCha

WIDTH, HEIGHT, SEED, RUNS, STEPS = 70, 9, 7, 3, 50
MASK = 2**64 - 1
Cells = set[int]


def generator(run: int, density: float, purpose: int) -> Callable[[], int]:
    """Returns a run's `next_u64`. `purpose` is 0 for the soup, 1 for synchrony and 2 for noise."""
    key = int.from_bytes(struct.pack("<QIIdQ", SEED, WIDTH, HEIGHT, density, purpose), "little")
    chacha = ChaCha(key=key, counter=run << 68, rounds=8)
    return lambda: int(chacha.random_raw())


def soup(next_u64: Callable[[], int], density: float) -> Iterator[int]:
    for y in range(HEIGHT):
        for left in range(0, WIDTH, 64):
            alive, undecided, p = 0, MASK, density
            while undecided and p > 0:
                r, p = next_u64(), 2 * p
                if p >= 1:
                    p, alive, undecided = p - 1, alive | undecided & r, undecided & ~r
                else:
                    undecided &= r
            yield from (
                y * WIDTH + left + i for i in range(min(64, WIDTH - left)) if alive >> i & 1
            )


def splitmix(seed: int, index: int) -> int:
    z = (seed + (index + 1) * 0x9E3779B97F4A7C15) & MASK
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & MASK
    z = (z ^ z >> 27) * 0x94D049BB133111EB & MASK
    return z ^ z >> 31


def changes(world: Cells, cell: int) -> bool:
    y, x = divmod(cell, WIDTH)
    box = [(y + j) % HEIGHT * WIDTH + (x + i) % WIDTH for j in (-1, 0, 1) for i in (-1, 0, 1)]
    alive = cell in world
    neighbours = sum(other in world for other in box) - alive
    return alive != (neighbours == 3 or (alive and neighbours == 2))


def flips(seed: int, noise: float) -> Iterator[int]:
    """Yields the cells that noise flips in one step, by drawing the gaps between them."""
    cell = -1
    for k in range(WIDTH * HEIGHT if noise else 0):
        uniform = ((splitmix(seed, k) >> 11) + 1) / 2**53
        cell += 1 + math.floor(math.log(uniform) / math.log1p(-noise))
        if cell >= WIDTH * HEIGHT:
            return
        yield cell


def series(run: int, density: float, synchrony: float, noise: float) -> Iterator[int]:
    world = set(soup(generator(run, density, 0), density))
    synchrony_seeds, noise_seeds = generator(run, density, 1), generator(run, density, 2)
    for _ in range(STEPS + 1):
        yield len(world)
        seed = synchrony_seeds()
        following = (c for c in range(WIDTH * HEIGHT) if splitmix(seed, c) < int(synchrony * 2**64))
        world = (
            world ^ {c for c in following if changes(world, c)} ^ set(flips(noise_seeds(), noise))
        )


def main() -> None:
    for density, synchrony, noise in [(0.5, 0.9, 0.01), (0.37, 0.3, 0.0), (0.1, 1.0, 0.2)]:
        with tempfile.TemporaryDirectory() as out:
            flags = (
                f"--size {WIDTH}x{HEIGHT} --boundary torus --seed {SEED} --runs {RUNS} "
                f"--generations {STEPS + 1} --density {density} --synchrony {synchrony} "
                f"--noise {noise} --no-plot -q"
            )
            subprocess.run(["soupstat", *flags.split(), "--out", out], check=True)
            with (Path(out) / "populations.csv").open() as table:
                theirs = [int(row["population"]) for row in csv.DictReader(table)]
        ours = [p for run in range(RUNS) for p in series(run, density, synchrony, noise)]
        if ours != theirs:
            raise SystemExit(f"the docs and soupstat disagree on {flags}")
        print(f"synchrony {synchrony}, noise {noise}: both end at {ours[STEPS :: STEPS + 1]}")


if __name__ == "__main__":
    main()
