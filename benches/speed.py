"""Prints the tables of docs/speed.md: soupstat against the yardstick, Golly and numpy.

    python3 benches/speed.py

It needs Linux on x86-64, GNU time, numpy and bgolly, and takes about ten minutes.
"""

import math
import subprocess
import tempfile
from pathlib import Path

from harness import PROJECT, Cost, build, fastest, measure, ram_disk
from peers import golly_seconds, numpy_seconds

QUIET = "--series 0 --no-plot"
# The cell updates of a default world (100 × 100 × 2000), which the yardstick does in plain_us.
CELLS_PER_PLAIN = 2e7
# Each arrangement of 1 to 7 neighbours was given life by the toss of a coin.
RANDOM_RULE = "B1c2cei3aciknr4-aij5aceijr6ce7c/S1e2n3aeiqr4eijktw5iqr6c"


def yardstick(cpu: str) -> tuple[float, float]:
    """Builds yardstick.rs, and returns plain_us and limit_us in seconds, each the best of 20."""
    program = PROJECT / f"target/yardstick-{cpu}"
    options = ["--edition", "2021", "-O", "-C", f"target-cpu={cpu}", "-o", str(program)]
    subprocess.run(["rustc", *options, str(PROJECT / "benches/yardstick.rs")], check=True)
    outputs = [subprocess.check_output([program], text=True).split() for _ in range(20)]
    plain, limit = (min(float(words[i]) for words in outputs) / 1e6 for i in (1, 3))
    return plain, limit


def row(work: str, figure: float, unit: str) -> None:
    print(f"| {work} | {figure:.3g} {unit} |", flush=True)


def alone(flags: str, folder: Path, repeats: int = 3) -> Cost:
    """The best cost of a job on one thread and one core, without series or charts."""
    return fastest(f"{flags} {QUIET} --threads 1", folder, repeats)


def engines() -> dict[str, float]:
    """The engines that this CPU supports, each with the plain_us of the same instructions."""
    has_avx512 = "avx512_vpopcntdq" in Path("/proc/cpuinfo").read_text()
    plains = {}
    for engine, cpu in [("avx2", "haswell"), ("avx512", "native")][: 1 + has_avx512]:
        plains[engine], limit = yardstick(cpu)
        print(f"{engine}: plain_us {plains[engine] * 1e6:.1f}, limit_us {limit * 1e6:.1f}")
    return plains


def on_each_engine(plains: dict[str, float], folder: Path) -> None:
    """Times the jobs on each engine in several passes, so a busy spell cannot spoil one row."""
    runs = {
        "": 20000,
        "--density 0.37": 16000,
        "--boundary torus": 12000,
        "--rule B1358/S0247": 4000,
        "--size 65": 30000,
        "--size 20 --boundary torus --density 0.375 --every 100": 200000,
        "--census": 10000,
        "--synchrony 0.9 --boundary torus": 300,
        "--birth-chance 0.99 --boundary torus": 600,
        "--survival-chance 0.999 --boundary torus": 300,
        "--noise 0.001": 600,
    }
    chains = {side: f"--size {side} --boundary torus --runs 1 --avalanches" for side in (256, 2048)}
    jobs = [f"{flags} --runs {count}" for flags, count in runs.items()]
    jobs += [f"{chain} {flips}" for chain in chains.values() for flips in (1, 10001)]
    best = {(job, engine): math.inf for job in jobs for engine in plains}
    for _ in range(7):
        for job, engine in best:
            time = alone(f"{job} --engine {engine}", folder, 1).seconds / plains[engine]
            best[job, engine] = min(best[job, engine], time)

    def line(work: str, figures: list[float]) -> None:
        print(f"| {work} | {' | '.join(f'{figure:.3g}' for figure in figures)} |", flush=True)

    print(f"\n| × `plain_us` | {' | '.join(plains)} |\n|{' --- |' * (1 + len(plains))}")
    for flags, count in runs.items():
        work = f"`{flags}`" if flags else "a default world"
        line(work, [best[f"{flags} --runs {count}", engine] / count for engine in plains])
    for side, chain in chains.items():
        flips = [best[f"{chain} 10001", engine] - best[f"{chain} 1", engine] for engine in plains]
        line(f"an avalanche on a {side}x{side} torus", [time / 10000 for time in flips])


def small_worlds(plain: float, folder: Path) -> float:
    """Prints the rows for small worlds, and returns the seconds that a default world takes."""
    unit = "× `plain_us`"
    default = alone("--runs 100000", folder, 2)
    row("the memory of 100,000 default worlds", default.megabytes, "MB")
    two = fastest(f"--runs 100000 {QUIET} --threads 2", folder, 2, one_core=False)
    row("the same on two threads", default.seconds / two.seconds, "× as fast")
    for flips in (10_000, 1_000_000):
        chain = alone(f"--size 256 --boundary torus --runs 1 --avalanches {flips}", folder, 1)
        row(f"the memory of {flips:,} avalanches", chain.megabytes, "MB")
    written = fastest("--runs 4000 --series all --no-plot --threads 1", folder)
    row("4000 runs with all series, to a RAM disk", written.seconds / 4000 / plain, unit)
    with tempfile.TemporaryDirectory(dir=PROJECT / "target") as disk:
        readme = fastest("--runs 20 --generations 2001", Path(disk), 5, one_core=False)
    row("the README's command, with charts, in all", readme.seconds / plain, unit)

    rates = {}
    for side in range(50, 194):
        runs = int(1e7 / side**2)
        seconds = alone(f"--size {side} --runs {runs}", folder, 2).seconds / runs
        rates[side] = side * side * 2000 / seconds * plain / CELLS_PER_PLAIN
    worst = min(rates, key=lambda side: rates[side])
    row(f"the slowest side from 50 to 193 ({worst})", rates[worst], "× the plain rate")
    return default.seconds / 1e5


def measures(folder: Path) -> None:
    """Prints how much each measure slows a job down."""
    unit = "× the job without it"
    for flags in [
        "--measure activity",
        "--measure unrest",
        "--measure occupancy",
        "--quantiles 5%,50%,95%",
        "--measure damage",
    ]:
        row(f"`{flags}`", ratio(f"{flags} --runs 10000", "--runs 10000", folder), unit)


def rules(plains: dict[str, float], folder: Path) -> None:
    """Prints how much slower than a Life-like rule the other families are, on each engine."""
    job = "--boundary torus --runs 3000 --generations 201"
    print(f"\n| × `B1358/S0247` | {' | '.join(plains)} |\n|{' --- |' * (1 + len(plains))}")
    for work, rule in [
        ("`B2/S013V`", "B2/S013V"),
        ("`B245/S3H`", "B245/S3H"),
        ("tlife", "tlife"),
        ("a random isotropic rule", RANDOM_RULE),
    ]:
        jobs = [f"{job} --engine {engine} --rule" for engine in plains]
        ratios = [ratio(f"{one} {rule}", f"{one} B1358/S0247", folder, 7) for one in jobs]
        print(f"| {work} | {' | '.join(f'{figure:.2g}' for figure in ratios)} |", flush=True)


def isotropic_against_golly(folder: Path) -> None:
    print("\n| a default world under | soupstat | Golly | against soupstat |")
    print(f"|{' --- |' * 4}")
    for work, rule in [("tlife", "tlife"), ("a random isotropic rule", RANDOM_RULE)]:
        flags = f"--rule {rule}"
        ours = alone(f"{flags} --runs 2000", folder).seconds / 2000
        theirs = golly_seconds(flags, 20, 2001, folder)
        print(f"| {work} | {ours * 1e6:,.0f} µs | {theirs * 1e6:,.0f} µs | {theirs / ours:.0f} × |")


def ratio(flags: str, other: str, folder: Path, repeats: int = 3) -> float:
    """The ratio of two jobs' best times. They alternate, so a drift in speed affects both alike."""
    times = [[alone(job, folder, 1).seconds for job in (flags, other)] for _ in range(repeats)]
    ours, others = (min(column) for column in zip(*times, strict=True))
    return float(ours / others)


def own_worlds(folder: Path) -> None:
    runs = "--run 0:99999 --threads 1 --quiet"
    simulated = alone("--runs 100000", folder, 1).seconds
    for out in ("last.npy", "last"):
        exported = measure(f"export {runs} --out {out}", folder, one_core=True).seconds
        kind = ".npy" if out.endswith(".npy") else ".rle"
        row(f"exporting 100,000 default worlds as `{kind}`", exported / simulated, "× simulating")
        subprocess.run(["rm", "-r", out], cwd=folder, check=True)
    measure(f"export {runs} --generation 0 --out starts.npy", folder)
    stacked = alone("--worlds starts.npy", folder, 1)
    row("100,000 default worlds from a stack", stacked.seconds / simulated, "× from soups")
    row("their memory", stacked.megabytes, "MB")
    (folder / "starts.npy").unlink()


def large_worlds(plains: dict[str, float], folder: Path) -> None:
    """Prints the speed of large worlds in units of the plain rate, on each engine."""
    print(f"\n| × the plain rate | {' | '.join(plains)} |\n|{' --- |' * (1 + len(plains))}")
    for width, height, flags, steps in [
        (256, 256, "", 2000),
        (257, 257, "", 2000),
        (512, 512, "", 2000),
        (1024, 1024, "--boundary torus", 2000),
        (3000, 300, "", 2000),
        (100, 3000, "", 2000),
        (8192, 8192, "", 2000),
        (8192, 8192, "--generations 201", 200),
        (2048, 2048, "--boundary torus --generations 30001", 30000),
        (512, 512, "--boundary torus --rule B1358/S0247", 2000),
    ]:
        job, updates = f"--size {width}x{height} {flags}".strip(), width * height * steps
        runs = math.ceil(1e11 / updates)
        rates = [
            runs * updates / alone(f"{job} --runs {runs} --engine {engine}", folder).seconds
            for engine in plains
        ]
        figures = [r * p / CELLS_PER_PLAIN for r, p in zip(rates, plains.values(), strict=True)]
        print(f"| `{job}` | {' | '.join(f'{figure:.2f}' for figure in figures)} |", flush=True)
    huge = "--size 8192 --runs 1"
    one, two = alone(huge, folder), fastest(f"{huge} {QUIET} --threads 2", folder, one_core=False)
    row("one 8192x8192 soup on two threads", one.seconds / two.seconds, "× as fast")
    row("its memory", one.megabytes * 8e6 / 8192**2, "bits a cell")


def main() -> None:
    build()
    plains = engines()
    plain = list(plains.values())[-1]
    with ram_disk() as name:
        folder, soups = Path(name), "--size 20 --boundary plane"
        on_each_engine(plains, folder)
        rules(plains, folder)
        print("\n| work | measured |\n| --- | --- |")
        default = small_worlds(plain, folder)
        measures(folder)
        own_worlds(folder)
        plane = alone(f"{soups} --generations 6000 --runs 1000", folder).seconds / 1000
        speedup = golly_seconds(soups, 1000, 6000, folder) / plane
        row("1000 soups of 20x20 on the plane", speedup, "× as fast as `bgolly`")

        print("\n| program | µs a default world | against soupstat |\n| --- | --- | --- |")
        for program, seconds in [
            ("soupstat", default),
            ("Golly (QuickLife)", golly_seconds("", 20, 2001, folder)),
            ("numpy", numpy_seconds(20, 2001, folder)),
        ]:
            print(f"| {program} | {seconds * 1e6:,.0f} | {seconds / default:.0f} × |")
        isotropic_against_golly(folder)
        large_worlds(plains, folder)


if __name__ == "__main__":
    main()
