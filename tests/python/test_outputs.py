"""The files of every command, as pandas sees them."""

import os
import shlex
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from pandas.api.types import is_numeric_dtype

ROOT = Path(__file__).parents[2]
WAGERLAB = Path(os.environ.get("WAGERLAB", ROOT / "target/debug/wagerlab")).resolve()
SCRIPT = "<script>alert(1)</script>"

STUDIES = {
    "risk": (
        f"roulette --runs 200 --days 50 -s '{SCRIPT}=flat' -s =1+1=bold",
        "--vary stake=5..45:20 --vary rules.levels.red.chance=18/37,55%",
    ),
    "stock": ("stock-history -s crossover -s hold", "--vary fast=2,5"),
    "investment": ("investment-shocks --runs 30 -s idle -s hedge", "--vary days=150,300"),
}
WORDS = {
    "on_average",
    "strategy",
    "outcome",
    "end",
    "level",
    "date",
    "streak",
    "by",
    "group",
    "column",
}


@pytest.fixture(scope="module", params=STUDIES)
def study(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A folder with the results of each command, under its name."""
    folder = tmp_path_factory.mktemp(request.param)
    scenario, vary = STUDIES[request.param]
    for line in (
        f"run {scenario}",
        "analyze run",
        f"sweep {scenario} {vary}",
        f"tune {scenario} {vary}",
    ):
        words = shlex.split(line)
        subprocess.run([WAGERLAB, *words, "--out", words[0]], cwd=folder, check=True)
    return folder


def test_pandas_gets_numbers_in_the_number_columns(study: Path) -> None:
    paths = [path for path in study.glob("*/*.csv") if "prices" not in path.name]
    assert len(paths) == 9
    for path in paths:
        table = pd.read_csv(path)
        assert len(table) > 0
        not_numbers = {name for name in table if not is_numeric_dtype(table[name])}
        assert not_numbers <= WORDS, path


def test_pandas_agrees_with_the_summary(study: Path) -> None:
    runs = pd.read_csv(study / "run/runs.csv").groupby("strategy", sort=False)
    summary = pd.read_csv(study / "analyze/summary.csv")
    assert list(runs["final"].mean()) == pytest.approx(list(summary["mean_final"]))
    assert list(runs["days"].sum()) == list(summary["total_days"])
