"""Checks `--worlds`, `export`, unrest, quantiles and variances against a Life written in numpy."""

import io
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import numpy.typing as npt
import pandas as pd

Worlds = npt.NDArray[np.bool_]


def step(worlds: Worlds) -> Worlds:
    """Advances a stack of worlds by one generation on a torus."""
    shifts = [(y, x) for y in (-1, 0, 1) for x in (-1, 0, 1)]
    around = np.sum([np.roll(worlds, shift, axis=(1, 2)) for shift in shifts], axis=0)
    alive: Worlds = (around == 3) | (worlds & (around == 4))
    return alive


def soupstat(words: str, folder: Path) -> None:
    subprocess.run(["soupstat", *words.split(), "--quiet"], cwd=folder, check=True)


def main(folder: Path) -> None:
    start = np.random.default_rng(1).random((37, 9, 70)) < 0.4
    history = [start]
    for _ in range(22):
        history.append(step(history[-1]))
    np.save(folder / "bool.npy", start)
    np.save(folder / "big-endian.npy", start.astype(">i4"))
    np.save(folder / "fortran.npy", np.asfortranarray(start.astype(np.float32)))
    np.savez_compressed(folder / "zipped.npz", worlds=start.astype(np.uint8))

    for name in ("bool.npy", "big-endian.npy", "fortran.npy", "zipped.npz"):
        measures = "--measure unrest,variance --burn-in 4 --quantiles 5%,50%,97.5% --no-plot"
        soupstat(
            f"--worlds {name} --boundary torus --generations 21 {measures} --out o{name}", folder
        )
        soupstat(f"export --from o{name} --generation 0,20 --out back.npy", folder)
        back = np.load(folder / "back.npy")
        assert back.dtype == bool and np.array_equal(back, np.stack([start, history[20]], axis=1))
        saved = io.BytesIO()
        np.save(saved, back)
        assert (folder / "back.npy").read_bytes() == saved.getvalue()

        summary = pd.read_csv(folder / f"o{name}/summary.csv")
        unrest = np.array([(history[t] ^ history[t + 2]).sum(axis=(1, 2)) for t in range(21)])
        for percent in (5, 50, 97.5):
            expected = np.quantile(unrest, percent / 100, axis=1, method="inverted_cdf")
            assert np.array_equal(summary[f"unrest_q{percent}"], expected), (name, percent)

        runs = pd.read_csv(folder / f"o{name}/runs.csv")
        now, after = np.array(history[4:21]), np.array(history[5:22])
        for column, cells in (("var_density", now), ("var_activity", now ^ after)):
            expected = cells.mean(axis=(2, 3)).var(axis=0)
            assert np.allclose(runs[column], expected, rtol=1e-9, atol=0), (name, column)
    print("numpy agrees on four stacks.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
