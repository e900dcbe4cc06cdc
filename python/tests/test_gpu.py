import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import soupstat

JOB = {"size": "14x11", "generations": 150, "burn_in": 40, "runs": 200, "series": 2}


def in_new_process(script: str, **variables: str) -> str:
    """Runs a script apart, since a loaded driver would keep this process's forks from the GPU."""
    command = [sys.executable, "-c", f"import soupstat\nJOB = {JOB}\n{script}"]
    done = subprocess.run(
        command, env=os.environ | variables, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def device() -> str:
    name = in_new_process("print(*soupstat.devices().name[:1])").strip()
    if not name:
        assert "SOUPSTAT_NEEDS_GPU" not in os.environ, "there is no OpenCL device"
        pytest.skip("there is no OpenCL device")
    return name


def test_a_gpu_gives_the_cpus_tables_and_is_named(device: str, tmp_path: Path) -> None:
    file = str(tmp_path / "results.pickle")
    script = f"""
import pickle
results = soupstat.run(engine="gpu", device=0, **JOB)
pickle.dump(results, open({file!r}, "wb"))
soupstat.run(engine="gpu", boundary="plane", size=5, runs=2)
results.worlds(run=0, engine="gpu")
"""
    output = in_new_process(script)
    assert output.count(f"Using device 0, {device}.") == 1
    assert 'boundary="plane", so this job runs on the CPU' in output
    assert "worlds runs on the CPU" in output
    on_gpu, on_cpu = pd.read_pickle(file), soupstat.run(**JOB)  # type: ignore[arg-type]
    for table in ("summary", "runs", "conditions", "populations"):
        pd.testing.assert_frame_equal(
            getattr(on_gpu, table), getattr(on_cpu, table), check_exact=True
        )


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
def test_a_fork_works_before_the_driver_is_loaded_and_is_refused_after(device: str) -> None:
    script = """
import os

def in_a_fork():
    if os.fork() == 0:
        try:
            print(len(soupstat.run(engine="gpu", **JOB).runs), "runs", flush=True)
        except OSError as error:
            print(error, len(soupstat.run(**JOB).runs), "on the CPU", flush=True)
        os._exit(0)
    os.wait()

in_a_fork()
soupstat.run(engine="gpu", **JOB)
in_a_fork()
"""
    before, after = in_new_process(script).splitlines()[:2]
    assert before == "200 runs"
    assert "forked" in after and '"spawn"' in after and after.endswith("200 on the CPU")


def test_without_a_driver_the_list_is_empty_and_the_error_says_what_to_install() -> None:
    script = """
print(list(soupstat.devices().columns), len(soupstat.devices()))
try:
    soupstat.run(engine="gpu")
except OSError as error:
    print(error)
"""
    listed, error = in_new_process(script, OPENCL_DYLIB_PATH="missing").splitlines()
    assert listed == "['device', 'name', 'is_gpu', 'memory_bytes'] 0"
    assert error.startswith('engine="gpu": no GPU was found') and "install" in error


def test_a_device_needs_the_gpu_engine() -> None:
    with pytest.raises(ValueError, match='device chooses a GPU, so it needs engine="gpu"'):
        soupstat.run(device=0)
