"""Runs the manual's recipes as they stand, each in an empty folder, and checks what they give.

In docs/how-to.md, every figure in bold must be printed by its recipe. The recipes of
docs/long-jobs.md must give the tables of one whole job. Dask's starts a real local cluster.
"""

import os
import pickle
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import soupstat

DOCS = Path(__file__).resolve().parent.parent / "docs"
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)
MOST_BYTES = 30e6
TOOLS = ["joblib", "dask"]
# This follows the recipe of each of those tools, to hand its results over.
ENDING = """
if __name__ == "__main__":
    import pathlib, pickle
    pathlib.Path("results.pickle").write_bytes(pickle.dumps(results))
"""


def run(language: str, code: str, place: Path) -> str:
    """Runs a block as a script of its own, as a user would save it, and returns what it prints."""
    # A slider hides the errors of its function, so that function is also called directly.
    code += "".join(f"{name}()\n" for name in re.findall(r"@interact.*\ndef (\w+)", code))
    (place / "recipe").write_text(code, "utf-8")
    program = {"sh": ["bash", "-e"], "python": [sys.executable]}[language]
    done = subprocess.run([*program, "recipe"], cwd=place, capture_output=True, text=True)
    assert done.returncode == 0, f"this recipe failed:\n{code}\n{done.stdout}\n{done.stderr}"
    return done.stdout


def answer(section: str) -> None:
    question, printed = section.splitlines()[0], ""
    with tempfile.TemporaryDirectory() as name:
        place, blocks = Path(name), list(BLOCK.finditer(section))
        assert blocks, f"{question} has no recipe"
        # A reader may be in the checkout, whose folders hold other experiments.
        for folder in re.findall(r"--out (results/\S+)", section):
            assert not (DOCS.parent / folder).exists(), f"{question} would meet {folder}"
        for block in blocks:
            if block[1] == "text":
                file = re.findall(r"as `(\S+)`:", section[: block.start()])[-1]
                (place / file).write_text(block[2], "utf-8")
            else:
                printed += run(block[1], block[2], place)
        words = BLOCK.sub("", section).replace("\n", " ")
        for figure in re.findall(r"\*\*(.+?)\*\*", words):
            assert figure in printed, f"{question} claims {figure}, but prints:\n{printed}"
        for file in re.findall(r"`([\w/]+\.(?:png|csv|html))`", words):
            assert any(place.rglob(file)) or f'"{file}"' in words, f"{question} gives no {file}"
        size = sum(file.stat().st_size for file in place.rglob("*"))
        assert size < MOST_BYTES, f"{question} writes {size:,} bytes"


def merge_with(tool: str, recipe: str) -> None:
    assert f"from {tool}" in recipe, f"the recipe for {tool} does not import it"
    with tempfile.TemporaryDirectory() as name:
        place = Path(name)
        run("python", recipe + ENDING, place)
        results = pickle.loads((place / "results.pickle").read_bytes())
        assert results.finished and results.shard is None
        # Results from a folder are rounded as its files are, so the whole run needs a folder too.
        out = place / "whole" if any(place.glob("results/*")) else None
        whole = soupstat.run(**results.experiment, out=out, no_plot=True)
        for table in ("summary", "populations", "runs", "conditions"):
            assert getattr(results, table).equals(getattr(whole, table)), f"{tool}: {table} differs"
    print(f"{tool}: the {len(results.runs)} merged runs give the tables of one whole run")


def main() -> None:
    os.environ["MPLBACKEND"] = "agg"
    # Every worker imports pandas, and some Dask. With cached bytecode, each is compiled only once.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    subprocess.run([sys.executable, "-c", "import pandas"], check=True)

    sections = (DOCS / "how-to.md").read_text("utf-8").split("\n### ")[1:]
    blocks = BLOCK.findall((DOCS / "long-jobs.md").read_text("utf-8"))
    merges = [code for language, code in blocks if language == "python"]
    assert sections and len(merges) == len(TOOLS)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(answer, sections))
        print(f"all {len(sections)} questions get the answers that the manual gives")
        list(pool.map(merge_with, TOOLS, merges))


if __name__ == "__main__":
    main()
