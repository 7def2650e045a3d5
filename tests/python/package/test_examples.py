"""The examples and the manual's Python run, and a cluster gives what one machine does."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
import wagerlab as wl
import wagerlab.dask
from distributed import Client
from nbclient import NotebookClient


def test_the_notebook_ends_with_a_chart(root):
    notebook = nbformat.read(root / "examples/martingale.ipynb", 4)
    NotebookClient(notebook, timeout=600).execute()
    shown = [it.get("data", {}) for cell in notebook.cells for it in cell.get("outputs", [])]
    assert any("Wagerlab report" in it.get("text/html", "") for it in shown)
    assert "image/png" in shown[-1]


def test_the_agent_learns_and_does_not_beat_the_best_play(root):
    printed = subprocess.check_output([sys.executable, root / "examples/train_agent.py"], text=True)
    untrained, agent, optimal = map(float, re.findall(r"\$([\d.]+)", printed.splitlines()[-1]))
    assert untrained < 0.9 * optimal < agent < optimal


@pytest.mark.filterwarnings("ignore::wagerlab.Warning")
@pytest.mark.parametrize("page", ["docs/python.md", "README.md"])
def test_the_manuals_python_runs(root, page):
    shutil.copy(root / "strategies/risk/paroli.toml", "mine.toml")
    prices = (root / "scenarios/synthetic-prices.csv").read_text()
    Path("prices.csv").write_text(prices.split("\n", 1)[1])
    blocks = re.findall(r"```python\n(.*?)```", (root / page).read_text(), re.DOTALL)
    assert blocks
    exec("\n".join(blocks), {})


def test_a_cluster_gives_the_result_of_one_machine(files):
    options = {"runs": 900, "days": 30, "rules": {"target": 1100}}
    strategies = {"mine": "martingale:base=2", "flat": "flat"}
    wl.run("roulette", strategies, out="whole", **options)
    with Client(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as it:
        result = wagerlab.dask.run("roulette", strategies, client=it, out="spread", **options)
        for strategy, more, said in [
            ("flat", {"out": "spread"}, "force"),
            ("flt", {"out": "new"}, "did you mean `flat`"),
            ("flat", {"out": "new", "shards": 0}, "1 or more"),
            (print, {"out": "new"}, "is a function"),
        ]:
            with pytest.raises(wl.Error, match=said):
                wagerlab.dask.run("roulette", strategy, client=it, **more)
    assert files("spread") == files("whole")
    assert list(result.summary.runs) == [900, 900]
