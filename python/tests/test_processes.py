"""Ctrl-C, threads, workers, progress, and the command that the wheel brings."""

import _thread
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import joblib  # type: ignore[import-untyped]
import numpy as np
import pytest

import soupstat
from soupstat import _progress

SOUPSTAT = shutil.which("soupstat", path=sysconfig.get_path("scripts")) or "soupstat"
posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs signals or a shell")
# Each of these would take hours, so a test ends only if the stop works.
ENDLESS: dict[str, Any] = {"runs": 1e7, "series": 0, "every": 100}
LAST = 99_999_999


@contextmanager
def ctrl_c_soon() -> Iterator[None]:
    """Simulates Ctrl-C after a second, which works only if soupstat has released the GIL."""
    timer = threading.Timer(1.0, _thread.interrupt_main)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize("out", [None, "folder"])
def test_ctrl_c_gives_the_runs_that_were_done(out: str | None) -> None:
    with ctrl_c_soon(), pytest.warns(UserWarning) as caught:
        results = soupstat.run(**ENDLESS, size=20, out=out)
    assert "interrupted" in str(caught[0].message)
    assert not results.finished and "Unfinished" in repr(results)
    done = len(results.runs)
    assert results.conditions["runs"].sum() == done
    if done:
        last = results.worlds(run=done - 1)
        assert last.sum() == results.runs["final_population"].iloc[-1]
    with pytest.raises(ValueError, match="no run"):
        results.worlds(run=done)


@pytest.mark.parametrize(
    "call",
    [
        lambda results: results.worlds(generation=LAST),
        lambda results: results.apply(np.sum, generation=LAST),
        lambda results: results.animate(start=LAST),
        lambda results: soupstat.evolve(results.worlds(), LAST, rule="B2/S"),
    ],
)
def test_ctrl_c_ends_any_other_call(call: Callable[[soupstat.Results], object]) -> None:
    results = soupstat.run(size=500, generations=2, noise=0.01)
    with ctrl_c_soon(), pytest.raises(KeyboardInterrupt):
        call(results)


def large_run(seed: int) -> tuple[soupstat.Results, str]:
    """Runs and animates a world that is large enough for several threads to share it."""
    results = soupstat.run(runs=1, size=2048, generations=3, seed=seed)
    return results, repr(results.animate(scale=1))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", [*multiprocessing.get_all_start_methods(), "joblib"])
def test_workers_give_the_same_results(method: str) -> None:
    ours = [large_run(seed) for seed in (1, 2)]
    if method == "joblib":
        theirs = joblib.Parallel(2)(joblib.delayed(large_run)(seed) for seed in (1, 2))
    else:
        with multiprocessing.get_context(method).Pool(2) as pool:
            theirs = pool.map(large_run, (1, 2))
    for (results, gif), (other, other_gif) in zip(ours, theirs, strict=True):
        assert results.summary.equals(other.summary) and gif == other_gif


# A job that starts a worker while it holds its folder. It then stops, or its process dies.
JOB_WITH_A_WORKER = """
import multiprocessing, os, pathlib, signal, sys, threading, time
import soupstat

def work():
    print("the worker has started", flush=True)
    while not pathlib.Path("test-is-over").exists():
        time.sleep(0.05)

def start_worker(method, ending):
    while not pathlib.Path("folder/UNFINISHED.txt").exists():
        time.sleep(0.01)
    multiprocessing.get_context(method).Process(target=work).start()
    sys.stdin.readline()
    os.kill(os.getpid(), signal.Signals[ending])

if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=start_worker, args=sys.argv[1:]).start()
    soupstat.run(runs=1e7, size=20, series=0, threads=1, no_plot=True, out="folder")
    print("the job has ended", flush=True)
"""


@posix
@pytest.mark.parametrize(
    ("method", "ending"),
    [("fork", "SIGINT"), ("fork", "SIGKILL"), ("spawn", "SIGKILL"), ("forkserver", "SIGKILL")],
)
def test_a_worker_does_not_keep_the_lock_of_its_parents_folder(method: str, ending: str) -> None:
    def take_the_folder() -> soupstat.Results:
        return soupstat.run(runs=1, size=9, no_plot=True, out="folder", force=True)

    Path("job.py").write_text(JOB_WITH_A_WORKER)
    line = [sys.executable, "job.py", method, ending]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as job:
        assert job.stdin and job.stdout
        try:
            assert job.stdout.readline() == "the worker has started\n"
            with pytest.raises(OSError, match="in use"):
                take_the_folder()
            job.stdin.close()
            if ending == "SIGKILL":
                job.wait()
            else:
                assert job.stdout.readline() == "the job has ended\n"
            assert take_the_folder().finished
        finally:
            Path("test-is-over").touch()
            job.kill()


def test_progress_shows_only_if_it_takes_a_while_and_is_wanted(
    capsys: pytest.CaptureFixture[str], monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(_progress, "_DELAY", 1e6)
    results = soupstat.run(progress=True)
    monkeypatch.setattr(_progress, "_DELAY", 0)
    results.apply(np.sum)
    assert capsys.readouterr().err == ""
    results.apply(np.sum, progress=True)
    assert capsys.readouterr().err.startswith("1 of 20 runs (5%), about ")

    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    results.apply(np.sum, progress=False)
    assert capsys.readouterr().err == ""
    with ctrl_c_soon(), pytest.warns(UserWarning):
        soupstat.run(**ENDLESS)
    assert " of 10,000,000 runs (" in capsys.readouterr().err


@pytest.mark.parametrize(("words", "status"), [("--version", 0), ("--runs 0", 2), ("--nope", 2)])
def test_exit_statuses(words: str, status: int) -> None:
    outcome = subprocess.run([SOUPSTAT, *words.split()], capture_output=True, text=True)
    assert outcome.returncode == status
    assert (outcome.stdout == f"soupstat {soupstat.__version__}\n") == (status == 0)
    assert outcome.stderr.startswith("error: ") == (status != 0)


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_stops_the_command_with_its_work_saved(name: str) -> None:
    line = [SOUPSTAT, "--runs", "1e7", "--series", "0", "--no-plot", "--out", "folder"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as process:
        while not Path("folder/UNFINISHED.txt").exists() and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.Signals[name])
        told = process.communicate()[1]
    assert process.returncode == 128 + signal.Signals[name]
    assert "Stopped" in told and "Traceback" not in told


@posix
def test_the_scripts_of_submit_run_from_the_wheel(monkeypatch: pytest.MonkeyPatch) -> None:
    sbatch = Path("sbatch").absolute()
    sbatch.write_text("#!/bin/sh\n[ -e array.sh ] && cat >merge.sh || cat >array.sh\necho 7\n")
    sbatch.chmod(0o755)
    path = f"{sbatch.parent}:{os.defpath}"
    monkeypatch.setenv("PATH", path)
    subprocess.run([SOUPSTAT, "submit", "--shards", "2", "--out", "folder"], check=True)
    for module in ("soupstat", "signal"):
        Path(f"{module}.py").write_text("raise SystemExit('a module of the user was imported')")
    for script, task in [("array.sh", "1"), ("array.sh", "2"), ("merge.sh", "")]:
        monkeypatch.setenv("SLURM_ARRAY_TASK_ID", task)
        subprocess.run(["sh", script], check=True)
    assert soupstat.load("folder").summary["mean"].iloc[-1] == 312.05


@pytest.mark.skipif(sys.platform != "linux", reason="only glibc has a heap for each thread")
def test_the_command_restarts_under_a_tight_limit() -> None:
    Path("soupstat.py").write_text("raise SystemExit('a module of the user was imported')")
    line = f"ulimit -v 200000; exec '{SOUPSTAT}' --threads 2 --no-plot --out folder"
    assert "312" in subprocess.check_output(["bash", "-c", line], text=True)
