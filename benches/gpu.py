"""Times the GPU engine beside its yardstick, on the first device. Needs numpy and pyopencl.

python3 benches/gpu.py          # the whole process, on a card
python3 benches/gpu.py 0.001    # a thousandth of the runs, for a slow device
python3 benches/gpu.py host     # only the host's share of a run, on PoCL
"""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from harness import PROJECT, SOUPSTAT, build, fastest, ram_disk

QUIET = "--series 0 --no-plot"
ASYNCHRONOUS = "--size 256 --boundary torus --synchrony 0.9"
# The yardstick's fastest shape: 25 rows for each work-item, and 8 worlds in a work-group.
BANDS, WORLDS_IN_GROUP = 4, 8


def plain_gpu_us(worlds: int) -> float:
    """Times yardstick.cl on the device that soupstat lists first."""
    import numpy as np
    import pyopencl as cl

    listed = subprocess.run([SOUPSTAT, "devices"], check=True, capture_output=True, text=True)
    print(first := listed.stdout.splitlines()[0])
    devices = [device for platform in cl.get_platforms() for device in platform.get_devices()]
    context = cl.Context([next(device for device in devices if device.name.strip() in first)])
    queue = cl.CommandQueue(context)
    plain = cl.Program(context, (PROJECT / "benches/yardstick.cl").read_text()).build().plain

    worlds -= worlds % WORLDS_IN_GROUP
    cells = np.random.default_rng(1).integers(0, 1 << 25, worlds * 400, np.uint32)
    starts = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=cells)
    populations = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, worlds * 2001 * 2)

    def once() -> float:
        start = time.perf_counter()
        plain(queue, (worlds * BANDS,), (WORLDS_IN_GROUP * BANDS,), starts, populations).wait()
        return time.perf_counter() - start

    return min(once() for _ in range(3)) / worlds * 1e6


def whole_process(scale: float, folder: Path) -> None:
    def each_us(job: str, runs: float, one_core: bool = False) -> float:
        words = f"{job} {QUIET} --runs {round(runs)}"
        return fastest(words, folder, repeats=2, one_core=one_core).seconds / round(runs) * 1e6

    plain = plain_gpu_us(round(1e6 * scale))
    print(f"| work | measured |\n| --- | --- |\n| `plain_gpu_us` | {plain:.3g} µs |")
    for job in ["", "--boundary torus", "--rule highlife", "--quantiles 5%,50%,95%"]:
        ratio = each_us(f"--engine gpu {job}", 1e7 * scale) / plain
        print(f"| {job or 'a default world'} | {ratio:.2f} × `plain_gpu_us` |", flush=True)
    on_cpu = each_us(f"{ASYNCHRONOUS} --threads 1", 40, one_core=True)
    gain = on_cpu / each_us(f"--engine gpu {ASYNCHRONOUS}", 1e5 * scale)
    print(f"| {ASYNCHRONOUS} | {gain:.3g} × as fast as one core |")
    print(f"| a job of one run | {each_us('--engine gpu', 1) / 1e6:.2f} s |")


def host_seconds(words: str, folder: Path) -> float:
    """The CPU time of all threads but the busiest, which is PoCL's one thread for the kernels."""
    command = [str(SOUPSTAT), *words.split(), "--engine", "gpu", "--quiet", "--force"]
    variables = os.environ | {"POCL_MAX_PTHREAD_COUNT": "1"}
    process = subprocess.Popen(command, cwd=folder, env=variables, stderr=subprocess.DEVNULL)
    nanoseconds: dict[str, int] = {}
    while process.poll() is None:
        with suppress(OSError):
            for thread in Path(f"/proc/{process.pid}/task").iterdir():
                nanoseconds[thread.name] = int((thread / "schedstat").read_text().split()[0])
        time.sleep(0.002)
    assert process.returncode == 0
    return (sum(nanoseconds.values()) - max(nanoseconds.values())) / 1e9


def host_share(folder: Path) -> None:
    """A small world gives the host as much to do as a default one, and PoCL far less."""
    for job in ["", "--quantiles 5%,50%,95%", "--burn-in 1000"]:
        words = f"--size 16 {job} {QUIET}"
        host_seconds(f"{words} --runs 1", folder)
        few, many = (host_seconds(f"{words} --runs {runs}", folder) for runs in (100_000, 600_000))
        print(
            f"| {job or 'no further flags'} | {(many - few) / 500_000 * 1e6:.2f} µs |", flush=True
        )


def main() -> None:
    build()
    choice = sys.argv[1] if len(sys.argv) > 1 else "1"
    with ram_disk() as folder:
        if choice == "host":
            host_share(Path(folder))
        else:
            whole_process(float(choice), Path(folder))


if __name__ == "__main__":
    main()
