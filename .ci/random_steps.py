"""Implements soups and random steps from docs/method.md, and compares with soupstat."""

import csv
import math
import struct
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from randomgen import ChaCha

WIDTH, HEIGHT, SEED, RUNS, STEPS = 70, 9, 7, 3, 50
MASK = 2**64 - 1
SOUP, SYNCHRONY, NOISE, CHANCES = 0, 1, 2, 4
Cells = set[int]


class Condition(NamedTuple):
    density: float
    synchrony: float = 1.0
    noise: float = 0.0
    birth_chance: float = 1.0
    survival_chance: float = 1.0


CONDITIONS = [
    Condition(0.5, synchrony=0.9, noise=0.01),
    Condition(0.37, synchrony=0.3),
    Condition(0.1, noise=0.2),
    Condition(0.5, birth_chance=0.6),
    Condition(0.5, birth_chance=0.0, synchrony=0.8),
    Condition(0.3, survival_chance=0.7),
    Condition(0.5, synchrony=0.7, noise=0.01, birth_chance=0.9, survival_chance=0.95),
]


def generator(run: int, density: float, purpose: int) -> Callable[[], int]:
    """Returns a run's `next_u64`. `purpose` is the last field of the generator's key."""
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


def rule_gives_life(world: Cells, cell: int) -> bool:
    y, x = divmod(cell, WIDTH)
    box = [(y + j) % HEIGHT * WIDTH + (x + i) % WIDTH for j in (-1, 0, 1) for i in (-1, 0, 1)]
    alive = cell in world
    neighbours = sum(other in world for other in box) - alive
    return neighbours == 3 or (alive and neighbours == 2)


def flips(seed: int, noise: float) -> Iterator[int]:
    """Yields the cells that noise flips in one step, by drawing the gaps between them."""
    cell = -1
    for k in range(WIDTH * HEIGHT if noise else 0):
        uniform = ((splitmix(seed, k) >> 11) + 1) / 2**53
        cell += 1 + math.floor(math.log(uniform) / math.log1p(-noise))
        if cell >= WIDTH * HEIGHT:
            return
        yield cell


def succeeds(seed: int, cell: int, chance: float) -> bool:
    return splitmix(seed, cell) < int(chance * 2**64)


def follow(run: int, condition: Condition) -> tuple[list[int], str]:
    """Returns a run's populations, and its `settled_at` as runs.csv has it."""
    density, synchrony, noise, birth_chance, survival_chance = condition
    world = set(soup(generator(run, density, SOUP), density))
    seeds = [generator(run, density, purpose) for purpose in (SYNCHRONY, NOISE, CHANCES)]
    populations, settled_at = [], ""
    for generation in range(STEPS + 1):
        populations.append(len(world))
        called_for = {cell for cell in range(WIDTH * HEIGHT) if rule_gives_life(world, cell)}
        births, survivals, deaths = called_for - world, called_for & world, world - called_for
        can_change = deaths or (births and birth_chance > 0) or (survivals and survival_chance < 1)
        if not (settled_at or noise or can_change):
            settled_at = str(generation)

        synchrony_seed, noise_seed, chances_seed = (next_u64() for next_u64 in seeds)
        alive = {cell for cell in births if succeeds(chances_seed, cell, birth_chance)}
        alive |= {cell for cell in survivals if succeeds(chances_seed, cell, survival_chance)}
        world ^= {cell for cell in world ^ alive if succeeds(synchrony_seed, cell, synchrony)}
        world ^= set(flips(noise_seed, noise))
    return populations, settled_at


def column(table: Path, name: str) -> list[str]:
    with table.open() as rows:
        return [row[name] for row in csv.DictReader(rows)]


def main() -> None:
    for condition in CONDITIONS:
        settings = " ".join(
            f"--{name.replace('_', '-')} {value}" for name, value in condition._asdict().items()
        )
        flags = (
            f"--size {WIDTH}x{HEIGHT} --boundary torus --seed {SEED} --runs {RUNS} "
            f"--generations {STEPS + 1} {settings} --no-plot -q"
        )
        with tempfile.TemporaryDirectory() as out:
            subprocess.run(["soupstat", *flags.split(), "--out", out], check=True)
            their_populations = column(Path(out) / "populations.csv", "population")
            their_settling = column(Path(out) / "runs.csv", "settled_at")
        runs = [follow(run, condition) for run in range(RUNS)]
        populations = [str(population) for series, _ in runs for population in series]
        settling = [settled_at for _, settled_at in runs]
        if (populations, settling) != (their_populations, their_settling):
            raise SystemExit(f"the docs and soupstat disagree on {flags}")
        print(f"{settings}: both end at {populations[STEPS :: STEPS + 1]}, settled at {settling}")


if __name__ == "__main__":
    main()
