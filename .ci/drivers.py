"""Checks the GPU engine on PoCL and Oclgrind, with drivers that are faulty or hard to find.

It needs gcc and Debian's pocl-opencl-icd and oclgrind, and `soupstat` on the PATH.
"""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections import defaultdict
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


def logged(job: str, **faults: str) -> dict[str, list[int]]:
    """Holds a job on the faulty driver against the CPU, and gives the numbers in its log."""
    folder = tempfile.mkdtemp(dir=".")
    run(f"{job} --engine gpu --out {folder}", 0, LOG=f"{folder}.log", **faults, **faulty_driver())
    assert_as_on_cpu(job, folder)
    numbers = defaultdict(list)
    for line in Path(f"{folder}.log").read_text().splitlines():
        what, number = line.split()
        numbers[what].append(int(number))
    return numbers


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
    message = run("--engine gpu", 1, **hidden)
    assert "no GPU was found" in message and "WSL2" in message, message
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


def many_threads_get_batches_as_large_as_three() -> None:
    memory = 12_000_000
    few, many = (
        logged(f"{JOB} --runs 30000 --threads {threads}", MEMORY=str(memory))
        for threads in (3, 128)
    )
    assert max(many["buffer"]) == max(few["buffer"]) > memory / 30, max(many["buffer"])
    assert max(many["used"]) < memory, max(many["used"])


def a_lack_of_room_in_a_check_ends_no_sweep() -> None:
    # The first program is checked before the job, and the second in its midst.
    sweep = f"{JOB} --runs 200 --boundary dead,torus"
    for builds, code in [("1", "-4"), ("2", "-4"), ("1", "-5"), ("2", "-5")]:
        assert len(logged(sweep, FULL_ONCE=builds, FULL_CODE=code)["full"]) == 1
    # This device is too small for the check's usual runs.
    assert logged(f"{sweep} --threads 4", MOST_BYTES="60000", FULL_CODE="-5")["full"]
    hopeless = {"MOST_BYTES": "300", "FULL_CODE": "-5"} | faulty_driver()
    assert "too little free memory" in run(f"{sweep} --engine gpu --out none", 1, **hopeless)


def a_limit_on_the_address_space_aborts_nothing() -> None:
    job = f"{JOB} --runs 100000"
    statuses = set()
    for megabytes in (250, 300, 350, 400, 450, 500, 700, 850, 1000, 1500, 64_000):
        limited = f"ulimit -v {1000 * megabytes}; exec soupstat {job} --engine gpu --out limited"
        # Compiling takes the most room, so the driver must not find the program in its cache.
        variables = os.environ | {"POCL_KERNEL_CACHE": "0"}
        shutil.rmtree("limited", ignore_errors=True)
        done = subprocess.run(
            ["bash", "-c", limited], env=variables, capture_output=True, text=True
        )
        is_refused = done.returncode == 1 and "ulimit -v" in done.stderr
        assert done.returncode == 0 or is_refused, (megabytes, done)
        statuses.add(done.returncode)
    assert statuses == {0, 1}
    assert_as_on_cpu(job, "limited")


def plain_logic_stands_in_for_lop3() -> None:
    sweep = f"{JOB} --runs 50 --boundary dead,torus"
    assert logged(sweep, NVIDIA="3")["lop3"] == [0, 0]
    assert logged(sweep, NVIDIA="9")["lop3"] == [1, 0, 0]


def a_work_group_fills_the_devices_own_warp() -> None:
    for warp in (32, 64):
        groups = logged("--runs 30 --generations 70 --no-plot", AMD=str(warp))["group"]
        assert groups and all(7 / 8 * warp <= group <= warp for group in groups), set(groups)


def no_thread_spins_while_a_kernel_runs() -> None:
    log = logged(f"{JOB} --runs 3000")
    assert log["group"] and not log["spin"]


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
        many_threads_get_batches_as_large_as_three,
        a_lack_of_room_in_a_check_ends_no_sweep,
        a_limit_on_the_address_space_aborts_nothing,
        plain_logic_stands_in_for_lop3,
        a_work_group_fills_the_devices_own_warp,
        no_thread_spins_while_a_kernel_runs,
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
