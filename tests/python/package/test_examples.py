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
from distributed import Client, LocalCluster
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


def test_a_script_needs_no_main_guard():
    Path("study.py").write_text(
        "import wagerlab.dask\n"
        "print(wagerlab.dask.run('roulette', 'flat', runs=50, days=5, out='out').json['runs'])\n"
    )
    done = subprocess.run([sys.executable, "study.py"], capture_output=True, text=True, timeout=100)
    assert (done.returncode, done.stdout) == (0, "50\n"), done.stderr


@pytest.mark.filterwarnings("ignore::wagerlab.Warning")
def test_an_adaptive_cluster_starts_grows_and_is_let_go():
    local = {"processes": False, "host": "127.0.0.1", "protocol": "tcp://"}
    with (
        LocalCluster(n_workers=0, threads_per_worker=1, dashboard_address=None, **local) as cluster,
        Client(cluster) as client,
    ):
        # Every shard counts as long here, so the cluster should want a worker for each.
        adaptive = cluster.adapt(maximum=4, interval="100ms", target_duration="1ms", wait_count=100)
        options = {"runs": 60, "days": 5, "shards": 30, "wait": 20, "out": "out"}
        assert wagerlab.dask.run("roulette", "flat", client=client, **options).json["runs"] == 60
        assert max(event.get("n", 0) for _, event in adaptive.log) == 4
        assert not [key for key in client.futures if str(key).startswith("wagerlab-")]
