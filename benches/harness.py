"""Builds soupstat, and measures the time and memory it takes. Needs Linux and GNU time."""

import os
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
SOUPSTAT = PROJECT / "target/release/soupstat"


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def build(*options: str) -> None:
    subprocess.run(["cargo", "build", "--release", "--quiet", *options], cwd=PROJECT, check=True)


def ram_disk() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(dir="/dev/shm")


def measure(words: str, folder: Path, one_core: bool = False) -> Cost:
    """Runs soupstat in `folder`. `one_core` pins all its threads, writing included, to one core."""
    pin = ["taskset", "-c", str(min(os.sched_getaffinity(0)))] if one_core else []
    memory = folder / "memory.txt"
    command = [*pin, "time", "-f", "%M", "-o", str(memory), str(SOUPSTAT), *words.split()]
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return Cost(time.perf_counter() - start, int(memory.read_text()) * 1024 / 1e6)


def fastest(words: str, folder: Path, repeats: int = 3, one_core: bool = True) -> Cost:
    """Runs soupstat `repeats` times, each into an empty folder, and returns the fastest."""

    def once() -> Cost:
        shutil.rmtree(folder / "out", ignore_errors=True)
        return measure(f"{words} --out out", folder, one_core)

    return min((once() for _ in range(repeats)), key=lambda cost: cost.seconds)
