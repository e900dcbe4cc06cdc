"""Checks the GPU engine on PoCL and Oclgrind, with drivers that are faulty or hard to find.

It needs gcc and Debian's pocl-opencl-icd and oclgrind, and `soupstat` on the PATH.
"""

import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
JOB = "--size 14x11 --generations 150 --burn-in 40 --series 3 --no-plot"


def start(words: str, **variables: str) -> subprocess.Popen[str]:
    command = ["soupstat", *words.split()]
    pipe = subprocess.PIPE
    return subprocess.Popen(
        command, env=os.environ | variables, stdout=pipe, stderr=pipe, text=True
    )


def finish(process: subprocess.Popen[str], status: int = 0) -> str:
    """Waits for the command to end with `status`, and gives all that it printed."""
    output = "".join(process.communicate(timeout=600))
    assert process.returncode == status, f"{process.args!r} gave {process.returncode}: {output}"
    return output


def run(words: str, status: int = 0, **variables: str) -> str:
    return finish(start(words, **variables), status)


def tables(folder: str) -> dict[str, bytes]:
    found = {file.name: file.read_bytes() for file in Path(folder).glob("*.csv")}
    assert len(found) >= 4, folder
    return found


def assert_as_on_cpu(job: str, folder: str) -> None:
    run(f"{job} --out {folder}-cpu")
    assert tables(folder) == tables(f"{folder}-cpu"), job


def wait_until(is_so: Callable[[], bool], process: subprocess.Popen[str]) -> None:
    while not is_so():
        assert process.poll() is None, process.communicate()
        time.sleep(0.02)


def has_saved(folder: str) -> bool:
    """Whether the first runs are done. A checkpoint alone may hold only later ones."""
    work = Path(folder, ".soupstat", "work")
    return any(work.glob("checkpoint*")) and (work / "runs.csv").read_bytes().count(b"\n") > 1


def runs_in(folder: str) -> int:
    return tables(folder)["runs.csv"].count(b"\n") - 1


def faulty_driver() -> dict[str, str]:
    """Builds faulty_driver.c, and gives the variable that makes soupstat load it."""
    compile_it = ["gcc", "-shared", "-fPIC", "-o", "faulty.so", str(HERE / "faulty_driver.c")]
    subprocess.run([*compile_it, "-Wl,--no-as-needed", "-l:libOpenCL.so.1"], check=True)
    return {"OPENCL_DYLIB_PATH": str(Path("faulty.so").absolute())}


def oclgrind_finds_no_race_and_no_stray_access() -> None:
    library = str(next(Path("/usr/lib").glob("**/liboclgrind-rt.so")))
    checks = {"OCLGRIND_DATA_RACES": "1", "OCLGRIND_CHECK_API": "1", "OCLGRIND_LOG": "oclgrind.log"}
    jobs = [
        "--size 33x19 --boundary torus --soup 4 --symmetry C4 --generations 20 --runs 3 --census",
        "--size 4 --generations 30 --runs 12 --series 1 --every 9 --quantiles 50% --burn-in 2",
        "--size 5x17 --pattern glider --noise 0.1 --synchrony 0.5 --generations 18 --runs 2",
    ]
    for number, job in enumerate(jobs):
        job += " --no-plot --threads 1"
        words = f"{job} --engine gpu --out grind{number}"
        assert "Oclgrind" in run(words, 0, OPENCL_DYLIB_PATH=library, **checks)
        assert Path("oclgrind.log").read_text() == "", Path("oclgrind.log").read_text()
        assert_as_on_cpu(job, f"grind{number}")


def a_device_that_miscounts_is_named_before_anything_is_written() -> None:
    name = run("devices").split("  ")[1]
    message = run(f"{JOB} --engine gpu --out wrong", 1, MISCOMPILE="1", **faulty_driver())
    assert f'"{name}" disagrees with the CPU' in message, message
    assert not Path("wrong").exists()


def nvidias_driver_is_found_without_the_loader_knowing_it() -> None:
    Path("no-vendors").mkdir()
    here = str(Path.cwd())
    hidden = {"OCL_ICD_VENDORS": f"{here}/no-vendors", "LD_LIBRARY_PATH": here}
    assert "no GPU was found" in run("--engine gpu", 1, **hidden)
    # This stand-in has no code, and gets PoCL's functions by being linked to it.
    compile_it = ["gcc", "-shared", "-o", "libnvidia-opencl.so.1", "-x", "c", os.devnull]
    subprocess.run([*compile_it, "-Wl,--no-as-needed", "-l:libpocl.so.2"], check=True)
    run(f"{JOB} --runs 50 --engine gpu --out direct", 0, **hidden)
    assert_as_on_cpu(f"{JOB} --runs 50", "direct")
    # A driver that the loader knows too is listed once.
    assert run("devices", 0, LD_LIBRARY_PATH=here) == run("devices")


def a_faulty_driver_loses_no_finished_work() -> None:
    faulty = faulty_driver()
    run(
        f"{JOB} --runs 3000 --engine gpu --threads 16 --out tight", 0, MOST_BYTES="600000", **faulty
    )
    assert_as_on_cpu(f"{JOB} --runs 3000", "tight")
    message = run(f"{JOB} --runs 4000 --engine gpu --out tight", 1, MOST_BYTES="300", **faulty)
    assert "too little free memory" in message and runs_in("tight") == 3000, message

    endless = f"{JOB} --runs 1e8 --engine gpu --checkpoint 0 --out failed"
    process = start(endless, FAIL_IF="fail", **faulty)
    wait_until(lambda: has_saved("failed"), process)
    Path("fail").touch()
    message = finish(process, 1)
    assert "failed: clEnqueueNDRangeKernel" in message and runs_in("failed") > 0, message
    job = f"{JOB} --runs {runs_in('failed') + 100}"
    assert "were already there" in run(f"{job} --out failed")
    assert_as_on_cpu(job, "failed")


def a_stopped_job_resumes() -> None:
    process = start(f"{JOB} --runs 1e8 --engine gpu --checkpoint 0 --out stopped")
    wait_until(lambda: has_saved("stopped"), process)
    process.send_signal(signal.SIGINT)
    assert "To resume" in finish(process, 130)
    job = f"{JOB} --runs {runs_in('stopped') + 50_000}"
    assert "were already there" in run(f"{job} --engine gpu --out stopped")
    assert_as_on_cpu(job, "stopped")


def main() -> None:
    checks = [
        oclgrind_finds_no_race_and_no_stray_access,
        a_device_that_miscounts_is_named_before_anything_is_written,
        nvidias_driver_is_found_without_the_loader_knowing_it,
        a_faulty_driver_loses_no_finished_work,
        a_stopped_job_resumes,
    ]
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for check in checks:
            began = time.monotonic()
            check()
            print(f"{check.__name__.replace('_', ' ')} ({time.monotonic() - began:.0f} s)")


if __name__ == "__main__":
    main()
