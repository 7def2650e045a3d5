"""The files of every command, as pandas and a browser see them."""

import json
import os
import shlex
import subprocess
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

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
FEWEST_CHARTS = {"run": 7, "analyze": 7, "sweep": 1, "tune": 8}
WORDS = {"strategy", "outcome", "end", "level", "date", "streak", "by", "group", "column"}

HEADLESS = shlex.split(
    "--headless --disable-gpu --no-first-run --disable-sync --disable-background-networking"
    " --disable-component-update --enable-logging=stderr --dump-dom"
)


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


def visit(page: Path, scratch: Path) -> tuple[str, list[str], list[str]]:
    """The document as Chromium holds it, the lines of its console, and what it asked for."""
    log = scratch / "network.json"
    command = ["chromium", *HEADLESS, f"--user-data-dir={scratch}", f"--log-net-log={log}"]
    if os.geteuid() == 0:
        command.append("--no-sandbox")  # Chromium does not start as root with its sandbox.
    seen = subprocess.run(
        [*command, page.as_uri()], capture_output=True, text=True, check=True, timeout=120
    )
    events = (event.get("params", {}) for event in json.loads(log.read_text())["events"])
    # The browser's own requests have no origin at all; those of a local file have "null".
    asked = [event["url"] for event in events if event.get("initiator") in ("null", "file://")]
    return seen.stdout, [line for line in seen.stderr.splitlines() if ":CONSOLE" in line], asked


@pytest.mark.parametrize("command", FEWEST_CHARTS)
def test_a_browser_finds_charts_and_no_error_and_no_request(
    study: Path, command: str, tmp_path: Path
) -> None:
    page = study / command / "report.html"
    document, console, asked = visit(page, tmp_path)
    assert (console, asked) == ([], [])
    assert document.count('<svg role="img"') >= FEWEST_CHARTS[command]
    assert "<script" not in document
    assert page.stat().st_size < 2_000_000


def test_the_browser_would_tell_of_an_error_and_of_a_request(tmp_path: Path) -> None:
    with HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/a.png"
        page = tmp_path / "page.html"
        page.write_text(f'<svg><path d="M NaN 0"/></svg><img src="{address}">')
        _, console, asked = visit(page, tmp_path)
        server.shutdown()
    assert any("NaN" in line for line in console)
    assert address in asked
