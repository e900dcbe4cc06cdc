"""Runs the Python recipes of docs/long-jobs.md as they stand, and checks what they give.

Each is a script of its own, as a user would save it. Dask's starts a real cluster on this machine.
"""

import os
import pickle
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import soupstat

PAGE = Path(__file__).parent.parent / "docs" / "long-jobs.md"
TOOLS = ["joblib", "dask"]
# This follows each recipe, to hand its results over.
ENDING = """
if __name__ == "__main__":
    import pathlib, pickle
    pathlib.Path("results.pickle").write_bytes(pickle.dumps(results))
"""

# Every worker imports pandas, and some Dask. With cached bytecode, each is compiled only once.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
subprocess.run([sys.executable, "-c", "import pandas"], check=True)

recipes = re.findall(r"^```python\n(.*?)^```", PAGE.read_text("utf-8"), re.DOTALL | re.MULTILINE)
with tempfile.TemporaryDirectory() as scratch:
    scripts = []
    for tool, recipe in zip(TOOLS, recipes, strict=True):
        assert f"from {tool}" in recipe, f"the recipe for {tool} does not import it"
        place = Path(scratch, tool)
        place.mkdir()
        (place / "recipe.py").write_text(recipe + ENDING, "utf-8")
        scripts.append(subprocess.Popen([sys.executable, "recipe.py"], cwd=place))
    statuses = [script.wait() for script in scripts]
    assert not any(statuses), f"the recipes for {TOOLS} ended with the statuses {statuses}"

    for tool in TOOLS:
        results = pickle.loads(Path(scratch, tool, "results.pickle").read_bytes())
        assert results.finished and results.shard is None
        # Results from a folder are rounded as its files are, so the whole run needs a folder too.
        folders = list(Path(scratch, tool).glob("results/*"))
        out = Path(scratch, f"whole-{tool}") if folders else None
        whole = soupstat.run(**results.experiment, out=out, no_plot=True)
        for table in ("summary", "populations", "runs", "conditions"):
            assert getattr(results, table).equals(getattr(whole, table)), f"{tool}: {table} differs"
        print(f"{tool}: the {len(results.runs)} merged runs give the tables of one whole run")
