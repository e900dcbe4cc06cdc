"""Times the same jobs on each scheduler, and on the one that soupstat chooses by itself.

python3 benches/schedulers.py [ENGINE]
"""

import os
import sys
from pathlib import Path

from harness import build, ram_disk
from speed import alone

SCHEDULERS = ["slices", "lanes", "tiles", "chosen"]
JOBS = [(20, 20), (20, 20_000), (65, 20_000), (100, 20), (100, 200), (100, 2000), (100, 20_000)]


def main() -> None:
    build("--features", "benchmark")
    engine = sys.argv[1] if len(sys.argv) > 1 else "auto"
    print(f"| side | runs | {' | '.join(SCHEDULERS)} |\n|{' --- |' * (2 + len(SCHEDULERS))}")
    with ram_disk() as folder:
        for side, runs in JOBS:
            times = []
            for scheduler in SCHEDULERS:
                os.environ["SOUPSTAT_SCHEDULER"] = scheduler
                job = f"--size {side} --runs {runs} --engine {engine}"
                times.append(f"{alone(job, Path(folder)).seconds * 1e3:.0f} ms")
            print(f"| {side} | {runs:,} | {' | '.join(times)} |", flush=True)


if __name__ == "__main__":
    main()
