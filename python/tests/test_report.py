"""`Results.report`, which gives the page of the command."""

import html
import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest

import soupstat


def test_the_report_is_that_of_the_command(tmp_path: Path) -> None:
    in_memory = soupstat.run(size=20, generations=201, census=True, rule=["life", "highlife"])
    saved = soupstat.run(**in_memory.experiment, out=tmp_path / "out", no_plot=True)
    subprocess.run([sys.executable, "-m", "soupstat", "report", tmp_path / "out"], check=True)
    expected = (tmp_path / "out" / "report.html").read_bytes()
    for results in (in_memory, saved, pickle.loads(pickle.dumps(saved))):
        results.report().save(tmp_path / "mine.html")
        assert (tmp_path / "mine.html").read_bytes() == expected


def test_its_line_of_python_gives_the_same_tables() -> None:
    first = soupstat.run(runs=5, size="12x9", density=[0.1, 0.25], until_settled=True, seed=2**63)
    found = re.search(r'<pre class="python">(.*?)</pre>', first.report().html)
    assert found
    assert eval(html.unescape(found[1])).summary.equals(first.summary)


def test_a_notebook_shows_it_in_a_frame(tmp_path: Path) -> None:
    report = soupstat.run(runs=2, size=8, generations=9).report()
    found = re.fullmatch(
        r'<div><iframe [^<>]* srcdoc="([^"]*)"></iframe></div>', report._repr_html_()
    )
    assert found
    assert html.unescape(found[1]) == report.html
    with pytest.raises(ValueError, match=r"must end in \.html"):
        report.save(tmp_path / "report.pdf")
