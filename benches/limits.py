"""Searches random jobs for three faults: a peak above the estimate, an abort, and a slow stop.

    python3 benches/limits.py [JOBS] [--first SEED] [--seconds S] [--command PATH]

Job k is drawn from the seed k, so `1 --first k` repeats it. Each job is run twice, and is stopped
with Ctrl-C after a random time unless it ends first. The first run is held against the memory that
`--dry-run` gave. The second has a random `ulimit -v` near that peak, and must either fit or end
with a message. The status is 1 if any fault was found. It needs Linux.
"""

import argparse
import os
import random
import re
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from harness import PROJECT, SOUPSTAT, build

MOST_RATIO = 1.25
MOST_STOP_SECONDS = 2.0
# Jobs with a larger estimate are left out, so that the search fits on a laptop.
MOST_BYTES = 3e9
# Below this, the system cannot even load the program.
LEAST_CAP = 30e6
UNITS = {"kB": 1e3, "MB": 1e6, "GB": 1e9, "TB": 1e12}
RULES = ["highlife", "daynight", "seeds", "diamoeba", "anneal", "2x2", "life,highlife,daynight"]


@dataclass(frozen=True)
class Outcome:
    status: int
    peak: float
    message: str
    # The seconds from Ctrl-C to the end, and the CPU time that the job used in them.
    stop: float
    stop_cpu: float


def engines() -> list[str]:
    flags = Path("/proc/cpuinfo").read_text().split()
    needs = {"avx512": "avx512f", "avx2": "avx2", "neon": "asimd"}
    return ["portable", *(engine for engine, flag in needs.items() if flag in flags)]


def random_job(draw: random.Random) -> list[str]:
    boundary = draw.choice(["dead", "torus", "torus", "plane"])
    is_bounded = boundary != "plane"
    size = draw.choice([8, 16, 30, 50, 64, 100, 200, 1000, 4096] if is_bounded else [8, 16, 50])
    flags: dict[str, object] = {
        "boundary": boundary,
        "size": size,
        "runs": draw.choice([20, 1000, 5000, 20_000, 1_000_000] if size < 1000 else [2, 100]),
        "generations": draw.choice([11, 301, 2001, 5001, 10_001, 10_001, 100_001, 1_000_001]),
        "threads": draw.choice([1, 1, 2, 4]),
        "engine": draw.choice(engines()),
    }

    def sometimes(chance: float, flag: str, *values: object) -> None:
        if draw.random() < chance:
            flags[flag] = draw.choice(values)

    # Most other rules flood the plane, and no estimate covers that.
    sometimes(0.4, "rule", *(RULES if is_bounded else ["highlife"]))
    sometimes(0.2, "density", 0.1, "0.2,0.5", "0.05:0.95:0.05")
    sometimes(0.15, "symmetry", "C2", "C4", "D8")
    sometimes(0.2, "every", 10, "log")
    sometimes(0.6, "quantiles", "50%", "5%,50%,95%")
    sometimes(0.7, "series", 0, 0, 0, 10)
    sometimes(0.25, "measure", "activity", "unrest,damage", "occupancy" if is_bounded else "unrest")
    sometimes(0.15, "census", "true")
    if is_bounded and "census" not in flags:
        choices = {"avalanches": ["10", "10000"], "noise": ["0.001"], "survival-chance": ["0.999"]}
        flag, values = draw.choice(list(choices.items()))
        sometimes(0.1, flag, *values)
    words = [f"--{flag}={value}" for flag, value in flags.items()]
    return [*words, *draw.choice([[], ["--no-plot"]])]


def estimate(command: list[str]) -> float | None:
    """The memory that `--dry-run` gives, or None if the job is refused."""
    said = subprocess.run([*command, "--dry-run"], capture_output=True, text=True, check=False)
    found = re.search(r"([\d.]+) (\w+) of memory", said.stdout)
    return float(found[1]) * UNITS[found[2]] if found else None


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def peak_so_far(pid: int) -> float:
    found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) * 1024 if found else 0


def run(command: list[str], seconds: float, cap: float | None = None) -> Outcome:
    """Runs a job, and stops it once it has used `seconds` of CPU time."""

    def prepare() -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if cap:
            resource.setrlimit(resource.RLIMIT_AS, (int(cap), int(cap)))

    with tempfile.TemporaryFile("w+") as errors:
        job = subprocess.Popen([*command, "--quiet"], stderr=errors, preexec_fn=prepare)
        stopped_at, used, peak = None, 0.0, 0.0
        while not (ended := os.wait4(job.pid, os.WNOHANG))[0]:
            if stopped_at is None and (used := cpu_seconds(job.pid)) > seconds:
                os.kill(job.pid, signal.SIGINT)
                stopped_at = time.perf_counter()
            peak = max(peak, peak_so_far(job.pid))
            time.sleep(0.01)
        _, status, usage = ended
        job.returncode = os.waitstatus_to_exitcode(status)
        stop = time.perf_counter() - stopped_at if stopped_at else 0.0
        stop_cpu = usage.ru_utime + usage.ru_stime - used if stopped_at else 0.0
        # The system's exact figure is never below the memory of this script, which was forked.
        if usage.ru_maxrss * 1024 > peak_so_far(os.getpid()):
            peak = usage.ru_maxrss * 1024
        errors.seek(0)
        return Outcome(job.returncode, peak, errors.read(), stop, stop_cpu)


def has_aborted(outcome: Outcome) -> bool:
    is_explained = outcome.status in (1, 2) and "error" in outcome.message
    return outcome.status not in (0, 128 + signal.SIGINT) and not is_explained


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", type=int, nargs="?", default=100)
    parser.add_argument("--first", type=int, default=0, help="the first job's seed")
    parser.add_argument("--seconds", type=float, default=8, help="the most CPU time before a stop")
    parser.add_argument("--command", type=Path, help="another build of soupstat")
    options = parser.parse_args()
    if not options.command:
        build()
    tried, worst_ratio, worst_stop = 0, 0.0, 0.0
    faults = {"peak": 0, "abort": 0, "stop": 0}
    with tempfile.TemporaryDirectory(dir=PROJECT / "target") as disk:
        folder = Path(disk) / "out"
        for seed in range(options.first, options.first + options.jobs):
            draw = random.Random(seed)
            words = random_job(draw)
            seconds, tightness = draw.uniform(0.1, 1) * options.seconds, draw.uniform(0.6, 2)
            command = [str(options.command or SOUPSTAT), *words, f"--out={folder}"]
            expected = estimate(command)
            if expected is None or expected > MOST_BYTES:
                continue
            free = run(command, seconds)
            shutil.rmtree(folder, ignore_errors=True)
            cap = max(LEAST_CAP, free.peak * tightness)
            capped = run(command, seconds, cap)
            shutil.rmtree(folder, ignore_errors=True)

            ratio, slower = free.peak / expected, max(free, capped, key=lambda one: one.stop)
            found = {
                "peak": ratio > MOST_RATIO,
                "abort": has_aborted(free) or has_aborted(capped),
                "stop": slower.stop > MOST_STOP_SECONDS,
            }
            faults = {kind: count + found[kind] for kind, count in faults.items()}
            tried += 1
            worst_ratio, worst_stop = max(worst_ratio, ratio), max(worst_stop, slower.stop)
            print(
                f"{seed:4} {' '.join(kind.upper() for kind in found if found[kind]) or 'ok':5}",
                f"{free.peak / 1e6:.0f} MB, {ratio:.2f} × the estimate;",
                f"status {capped.status} under {cap / 1e6:.0f} MB;",
                f"stop {slower.stop:.2f} s (CPU {slower.stop_cpu:.2f}):",
                *words,
                flush=True,
            )
    print(f"{tried} jobs; faults {faults}; worst ratio {worst_ratio:.2f}; stop {worst_stop:.2f} s")
    sys.exit(any(faults.values()))


if __name__ == "__main__":
    main()
