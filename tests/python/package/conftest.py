import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
WAGERLAB = Path(os.environ.get("WAGERLAB", ROOT / "target/debug/wagerlab")).resolve()


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def command():
    """Runs the Rust binary, which shares no Python with the package."""

    def run(line, check=True):
        words = [WAGERLAB, *shlex.split(line)]
        return subprocess.run(words, capture_output=True, text=True, check=check)

    return run


@pytest.fixture
def files():
    return lambda folder: {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.fixture
def python():
    """Starts a script in an interpreter of its own."""

    def start(script):
        words = [sys.executable, "-W", "ignore", "-c", script]
        return subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    return start
