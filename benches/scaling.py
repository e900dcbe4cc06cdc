"""Prints how time and memory grow with the runs, and what checkpoints and growing cost.

python3 benches/scaling.py
"""

import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from harness import PROJECT, SOUPSTAT, Cost, build, fastest, measure

SMALL = "--size 8 --generations 101 --series 0 --no-plot"


def cell(cost: Cost, runs: int) -> str:
    return f"{cost.seconds / runs * 1e6:.2f} µs, {cost.megabytes:.0f} MB"


def scale(runs: int, folder: Path) -> str:
    job = f"{SMALL} --runs {runs}"
    whole = measure(f"{job} --out whole", folder)

    with subprocess.Popen(
        [SOUPSTAT, *job.split(), "--out", "cut"], cwd=folder, stderr=subprocess.DEVNULL
    ) as cut:
        time.sleep(whole.seconds / 2)
        cut.send_signal(signal.SIGINT)
    if not (folder / "cut/UNFINISHED.txt").exists():
        raise SystemExit("the job was not stopped halfway")
    resumed = measure(f"{job} --out cut", folder)

    for shard in range(1, 5):
        measure(f"{job} --shard {shard}/4 --out s{shard}", folder)
    merged = measure("merge s1 s2 s3 s4 --no-plot --out merged", folder)
    for other in ("cut", "merged"):
        subprocess.run(["cmp", "whole/runs.csv", f"{other}/runs.csv"], cwd=folder, check=True)
    return f"| {runs:,} | {cell(whole, runs)} | {cell(resumed, runs)} | {cell(merged, runs)} |"


def growth(flags: str, fifth: float, folder: Path) -> str:
    """Compares the best times of one density alone, and of growing a folder of four by it."""
    four = [0.2, 0.3, 0.4, 0.5]
    before, after = (",".join(map(str, sorted(some))) for some in (four, [*four, fifth]))
    times = []
    for _ in range(5):
        shutil.rmtree(folder / "sweep", ignore_errors=True)
        measure(f"{flags} --density {before} --out sweep", folder)
        times.append(measure(f"run sweep --density {after} --grow", folder).seconds)
    alone = fastest(f"{flags} --density {fifth}", folder, 5, one_core=False).seconds
    return f"{min(times) / alone:.2f} ×"


def main() -> None:
    build()
    print("| job | the fifth comes last | in the middle | first |\n|" + " --- |" * 4)
    with tempfile.TemporaryDirectory(dir=PROJECT / "target") as name:
        for flags in ("--runs 8000 --series 0", "--runs 8000", "--runs 40000"):
            # The old rows behind the new density all get a new number.
            ratios = [growth(flags, fifth, Path(name)) for fifth in (0.6, 0.35, 0.15)]
            print(f"| `{flags}` | {' | '.join(ratios)} |", flush=True)
    print()
    print(
        "| runs | running | resuming from halfway | merging 4 shards |\n| --- | --- | --- | --- |"
    )
    for runs in (10**5, 10**6, 10**7):
        with tempfile.TemporaryDirectory(dir=PROJECT / "target") as name:
            print(scale(runs, Path(name)), flush=True)

    with tempfile.TemporaryDirectory(dir=PROJECT / "target") as name:
        folder = Path(name)
        million = measure("--runs 1e6 --series 0 --no-plot --out million", folder)
        print(f"\nA million default runs: {million.seconds:.0f} s, {million.megabytes:.0f} MB")
        measures = "--measure activity,unrest,damage,occupancy --quantiles 5%,50%,95%"
        million = measure(f"--runs 1e6 {measures} --out measures", folder)
        print(f"The same with all measures: {million.seconds:.0f} s, {million.megabytes:.0f} MB")
        sweep = measure(
            "--size 5:24:1 --density 0.002:1:0.002 --every 10 --series 0 --out sweep", folder
        )
        print(f"10,000 small conditions: {sweep.seconds:.1f} s, {sweep.megabytes:.0f} MB")
        # The two jobs are timed alternately, so a drift in the machine's speed affects both alike.
        jobs = [f"{SMALL} --runs 2e6 --checkpoint {seconds}" for seconds in (86400, 0.5)]
        times = [[fastest(job, folder, 1, False).seconds for job in jobs] for _ in range(12)]
        never, often = (min(column) for column in zip(*times, strict=True))
        print(f"Ten times the usual checkpoints: {often / never:.3f} × the time with none")
        huge = "--size 16384 --generations 2401 --every 100 --runs 1 --no-plot"
        jobs = [f"{huge} --checkpoint {seconds}" for seconds in (86400, 5)]
        never, saved = (fastest(job, folder, 2, False).seconds for job in jobs)
        print(f"Saving one 16384x16384 world midway: {saved / never:.3f} × the time without")


if __name__ == "__main__":
    main()
