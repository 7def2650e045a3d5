"""The Dask driver, on real clusters on the loopback interface."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

ROOT = Path(__file__).resolve().parents[2]
WAGERLAB = str(Path(os.environ.get("WAGERLAB", ROOT / "target/debug/wagerlab")).resolve())
DRIVER = [sys.executable, str(ROOT / "cluster/wagerlab_dask.py"), "--wagerlab", WAGERLAB]

SCENARIO = """game = "stock"
runs = 1500
days = 40
strategies = ["hold", "rules/mine.toml"]
[rules.market]
model = "bootstrap"
file = "prices.csv"
"""


def run(folder: Path, *command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, cwd=folder, capture_output=True, text=True, timeout=300, check=False
    )


def files(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def cluster(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Client]:
    """A scheduler and two worker processes, which nobody starts again if they die."""
    home = tmp_path_factory.mktemp("workers")
    scheduler = LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None)
    with scheduler, Client(scheduler) as client:
        command = [sys.executable, "-m", "dask", "worker", scheduler.scheduler_address]
        command += ["--host=127.0.0.1", "--nthreads=1", "--no-nanny", "--no-dashboard"]
        command += [f"--local-directory={home}"]
        workers = [subprocess.Popen(command, cwd=home) for _ in range(2)]
        try:
            client.wait_for_workers(2, timeout=120)
            yield client
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_a_lost_worker_changes_no_byte(cluster: Client, tmp_path: Path) -> None:
    study = tmp_path / "study"
    (study / "rules").mkdir(parents=True)
    (study / "s.toml").write_text(SCENARIO)
    shutil.copy(ROOT / "scenarios/synthetic-prices.csv", study / "prices.csv")
    shutil.copy(ROOT / "strategies/stock/random.toml", study / "rules/mine.toml")
    whole = run(tmp_path, WAGERLAB, "run", "study/s.toml", "--out", "whole", "--json")

    # The workers cannot see the study, and the first to get shard 3 dies in the middle of it.
    treacherous = tmp_path / "treacherous"
    treacherous.write_text(f"""#!/bin/sh
rm -rf '{study}'
echo "$*" >> '{tmp_path}/played'
case "$*" in *"--shard 3/7") mkdir '{tmp_path}/once' && kill -s KILL $PPID && exit;; esac
exec '{WAGERLAB}' "$@"
""")
    treacherous.chmod(0o755)
    where = ["--scheduler", cluster.scheduler_info()["address"]]
    where += ["--worker-wagerlab", str(treacherous)]
    done = run(tmp_path, *DRIVER, "study/s.toml", "--shards=7", "--out=spread", "--json", *where)

    assert done.returncode == 0, done.stderr
    assert files(tmp_path / "spread") == files(tmp_path / "whole")
    assert done.stdout == whole.stdout
    assert (tmp_path / "played").read_text().count("--shard 3/7") == 2
    assert len(cluster.nthreads()) == 1
    assert "3 of 7 shards played" in done.stderr
    assert not list(tmp_path.glob("spread-shards-*"))


def test_a_local_cluster_shares_one_random_seed_and_outlasts_a_program(tmp_path: Path) -> None:
    shutil.copy(ROOT / "strategies/risk/martingale.py", tmp_path)
    flags = ["risk", "--runs=40", "--days=10", "-s", "exec:./missing", "-s", "flat"]
    flags += ["-s", f"exec:{sys.executable} martingale.py"]
    done = run(tmp_path, *DRIVER, *flags, "--seed=random", "--workers=2", "--out=spread")
    assert done.returncode == 1, done.stderr
    summary = json.loads((tmp_path / "spread/summary.json").read_text())
    assert len(summary["strategies"]) == 2
    run(tmp_path, WAGERLAB, "run", *flags, f"--seed={summary['seed']}", "--out=whole")
    assert files(tmp_path / "spread") == files(tmp_path / "whole")


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["roulete", "--out=new"], "did you mean `roulette`"),
        (["s.toml", "--out=new"], "--allow-exec"),
        (["risk", "--out=old"], "--force"),
        (["risk", "--out=new", "--wagerlab=./absent"], "cannot find"),
    ],
)
def test_a_mistake_is_refused_before_any_work(
    tmp_path: Path, flags: list[str], expected: str
) -> None:
    (tmp_path / "s.toml").write_text("game = 'risk'\nstrategies = ['exec:true']")
    (tmp_path / "old").mkdir()
    (tmp_path / "old/summary.json").touch()
    done = run(tmp_path, *DRIVER, *flags)
    assert done.returncode == 2
    assert expected in done.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["old", "s.toml"]
