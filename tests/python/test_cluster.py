"""The Dask driver, on real clusters on the loopback interface."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import pytest
from distributed import Client
from wagerlab._dask_driver import count_shards

ROOT = Path(__file__).resolve().parents[2]
WAGERLAB = str(Path(os.environ.get("WAGERLAB", ROOT / "target/debug/wagerlab")).resolve())
DRIVER = [sys.executable, "-m", "wagerlab.dask", "--wagerlab", WAGERLAB]

SMALL = ["roulette", "--runs=600", "--days=20"]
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


def until(holds: Callable[[], object]) -> None:
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)


@dataclass
class Cluster:
    """A scheduler and its workers, each a process that nobody starts again if it dies."""

    home: Path
    processes: list[subprocess.Popen[bytes]]
    address: str = ""

    def start(self, *arguments: str, prelude: str = "") -> None:
        script = f"{prelude}\nfrom dask.__main__ import main\nmain()"
        command = [sys.executable, "-c", script, *arguments, "--host=127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address=127.0.0.1:0"]
        self.processes.append(subprocess.Popen(command, cwd=self.home))

    def add_workers(self, count: int, prelude: str = "") -> None:
        flags = ["--nthreads=1", "--no-nanny", f"--local-directory={self.home}"]
        with Client(self.address) as client:
            before = len(client.nthreads())
            for _ in range(count):
                self.start("worker", self.address, *flags, prelude=prelude)
            client.wait_for_workers(before + count, timeout=120)

    def flags(self, folder: Path, script: str = "") -> list[str]:
        """For a driver whose workers note each shard in `played`, and run `script` before it."""
        wrapper = folder / "wrapper"
        wrapper.write_text(
            f"#!/bin/sh\ncd '{folder}'\necho \"$*\" >> played\n{script}\nexec '{WAGERLAB}' \"$@\"\n"
        )
        wrapper.chmod(0o755)
        return ["--scheduler", self.address, "--worker-wagerlab", str(wrapper)]


@pytest.fixture
def cluster(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Cluster]:
    cluster = Cluster(tmp_path_factory.mktemp("cluster"), [])
    found = cluster.home / "scheduler.json"
    try:
        cluster.start("scheduler", "--port=0", f"--scheduler-file={found}")
        until(lambda: found.exists() and found.read_text().endswith("}"))
        cluster.address = json.loads(found.read_text())["address"]
        yield cluster
    finally:
        for process in cluster.processes:
            process.kill()
            process.wait()


def played(folder: Path) -> list[int]:
    return sorted(map(int, re.findall(r"--shard (\d+)/", (folder / "played").read_text())))


def assert_is_the_whole_run(folder: Path, *flags: str) -> None:
    seed = json.loads((folder / "spread/summary.json").read_text())["seed"]
    run(folder, WAGERLAB, "run", *flags, f"--seed={seed}", "--out=whole")
    assert files(folder / "spread") == files(folder / "whole")
    assert not (folder / "spread-shards").exists()


def test_a_lost_worker_changes_no_byte(cluster: Cluster, tmp_path: Path) -> None:
    cluster.add_workers(2)
    study = tmp_path / "study"
    (study / "rules").mkdir(parents=True)
    (study / "s.toml").write_text(SCENARIO)
    shutil.copy(ROOT / "scenarios/synthetic-prices.csv", study / "prices.csv")
    shutil.copy(ROOT / "strategies/stock/random.toml", study / "rules/mine.toml")
    whole = run(tmp_path, WAGERLAB, "run", "study/s.toml", "--out", "whole", "--json")

    # The workers cannot see the study, and the first to get shard 3 dies in the middle of it.
    dies = 'case "$*" in *"--shard 3/7") mkdir once && kill -s KILL $PPID && exit;; esac'
    where = cluster.flags(tmp_path, f"rm -rf study\n{dies}")
    done = run(tmp_path, *DRIVER, "study/s.toml", "--shards=7", "--out=spread", "--json", *where)

    assert done.returncode == 0, done.stderr
    assert files(tmp_path / "spread") == files(tmp_path / "whole")
    assert done.stdout == whole.stdout
    assert (tmp_path / "played").read_text().count("--shard 3/7") == 2
    assert sum(process.poll() is None for process in cluster.processes[1:]) == 1
    assert "3 of 7 shards played" in done.stderr
    assert not list(tmp_path.glob("spread-shards*"))


def test_a_worker_that_cannot_write_costs_nothing(cluster: Cluster, tmp_path: Path) -> None:
    cluster.add_workers(2)
    full = f"[ $PPID = {cluster.processes[1].pid} ] && echo 'disk full' >&2 && exit 1"
    done = run(
        tmp_path, *DRIVER, *SMALL, "--shards=8", "--out=spread", *cluster.flags(tmp_path, full)
    )
    assert done.returncode == 0, done.stderr
    assert "is played again: disk full" in done.stderr
    assert_is_the_whole_run(tmp_path, *SMALL)


def test_the_same_command_resumes(cluster: Cluster, tmp_path: Path) -> None:
    cluster.add_workers(1)
    fails = 'case "$*" in *"--shard 5/6") [ -e mended ] || exit 1;; esac'
    command = [*DRIVER, *SMALL, "--shards=6", "--out=spread", *cluster.flags(tmp_path, fails)]
    failed = run(tmp_path, *command, "--seed=random")
    assert failed.returncode == 1
    assert "shard 5/6 failed 4 times" in failed.stderr
    kept = {int(path.stem) for path in tmp_path.glob("spread-shards/*.sha256")}
    assert kept >= {1, 2, 3}

    for other in (["--seed=1"], ["--seed=random", "--set=rules.start=7"]):
        refused = run(tmp_path, *command, *other)
        assert refused.returncode == 2
        assert "holds shards of another scenario" in refused.stderr

    (tmp_path / "mended").touch()
    (tmp_path / "played").unlink()
    (tmp_path / "spread-shards/2/runs.csv").write_text("cut short")
    resumed = run(tmp_path, *command, "--seed=random")
    assert resumed.returncode == 0, resumed.stderr
    assert played(tmp_path) == sorted({1, 2, 3, 4, 5, 6} - kept | {2})
    assert_is_the_whole_run(tmp_path, *SMALL)


@pytest.mark.parametrize(
    ("victim", "status", "told"),
    [("driver", 130, ""), ("worker", 1, "no worker for 1 s"), ("scheduler", 1, "lost the sched")],
)
def test_no_ending_loses_a_shard_or_leaves_wagerlab_playing(
    cluster: Cluster, tmp_path: Path, victim: str, status: int, told: str
) -> None:
    cluster.add_workers(1)
    endless = f"echo $$ > pid; exec '{WAGERLAB}' run roulette --runs 1e11 --threads 1"
    where = cluster.flags(tmp_path, f"[ $(wc -l < played) -eq 3 ] && {{ {endless}; }}")
    flags = [*SMALL, "--shards=4", "--out=spread"]
    command, pid = [*DRIVER, *flags, "--wait=1", *where], tmp_path / "pid"
    driver = subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True)
    player = None
    try:
        until(lambda: pid.exists() and pid.read_text())
        player = psutil.Process(int(pid.read_text()))
        until(lambda: len(list(tmp_path.glob("spread-shards/*.sha256"))) == 2)
        if victim == "driver":
            driver.send_signal(signal.SIGINT)
        else:
            cluster.processes[victim == "worker"].kill()
        stderr = driver.communicate(timeout=120)[1]
        with suppress(psutil.NoSuchProcess):
            until(lambda: player.status() == psutil.STATUS_ZOMBIE)
    finally:
        driver.kill()
        if player is not None and player.is_running():
            player.kill()
    assert driver.returncode == status, stderr
    assert told in stderr and "The same command resumes" in stderr
    assert "Traceback" not in stderr

    resumed = run(tmp_path, *DRIVER, *flags, "--workers=1")
    assert resumed.stderr.startswith("2 of 4 shards played"), resumed.stderr
    assert_is_the_whole_run(tmp_path, *SMALL)


def test_a_worker_with_another_python_is_left_out(cluster: Cluster, tmp_path: Path) -> None:
    pretend = """import distributed.versions as versions
real = versions.get_system_info
versions.get_system_info = lambda: {**real(), "python": "3.99.0.final.0"}"""
    cluster.add_workers(1, pretend)
    where = cluster.flags(tmp_path, "echo $PPID >> workers")
    refused = run(tmp_path, *DRIVER, *SMALL, "--out=spread", *where)
    assert refused.returncode == 1
    assert "it has Python 3.99" in refused.stderr and "no worker has" in refused.stderr

    # The driver must send its code to a worker that has only the command.
    cluster.add_workers(1, "import sys; sys.modules['wagerlab'] = None")
    run(tmp_path, *DRIVER, *SMALL, "--out=spread", *where)
    assert set((tmp_path / "workers").read_text().split()) == {str(cluster.processes[2].pid)}
    assert_is_the_whole_run(tmp_path, *SMALL)


def test_shards_are_sized_for_a_partial_trace() -> None:
    def count(runs: int, trace: int | str) -> int:
        scenario = {"runs": runs, "trace": trace, "days": 999, "strategies": ["a", "b"]}
        return count_shards(scenario, slots=2)

    # A traced run is 2,000 rows, so 500 of them fill a shard.
    assert count(100_000, 0) == 8
    assert count(100_000, 50_000) == count(100_000, "all") == 200
    assert count(10_000_000, 0) == 20
    assert count(3, "all") == 3


@pytest.mark.parametrize("printed", ["71", "71;cluster"])
def test_the_slurm_example_depends_on_the_job_id(tmp_path: Path, printed: str) -> None:
    example = (ROOT / "docs/many-machines.md").read_text().split("## Slurm")[1].split("```")[1]
    sbatch = f"sbatch() {{ echo \"$1\" >> calls; echo '{printed}'; }}\n"
    run(tmp_path, "sh", "-c", sbatch + example.removeprefix("sh"))
    assert (tmp_path / "calls").read_text().split() == ["--parsable", "--dependency=afterany:71"]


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
        (["risk", "--out=mine"], "is in the way"),
        (["risk", "--out=new", "--wagerlab=./absent"], "cannot find"),
    ],
)
def test_a_mistake_is_refused_before_any_work(
    tmp_path: Path, flags: list[str], expected: str
) -> None:
    (tmp_path / "s.toml").write_text("game = 'risk'\nstrategies = ['exec:true']")
    (tmp_path / "old").mkdir()
    (tmp_path / "old/summary.json").touch()
    (tmp_path / "mine-shards/notes").mkdir(parents=True)
    done = run(tmp_path, *DRIVER, *flags)
    assert done.returncode == 2
    assert expected in done.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["mine-shards", "old", "s.toml"]
