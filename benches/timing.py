"""Things to time, and a fair way to time them on a noisy machine."""

import json
import os
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import numba
import numpy as np

import peers

SCENARIOS = Path(__file__).parent / "scenarios"

# Does some work, and gives the number of days or rows that it was.
Work = Callable[[], int]


def best_costs(rounds: int, *works: Work) -> list[float]:
    """The seconds for one unit of each work. They take turns, so that noise hits all alike."""
    best = [float("inf")] * len(works)
    for _ in range(rounds):
        for index, work in enumerate(works):
            if len(works) > 1:
                # Numba's threads spin for some milliseconds after a loop, on the next work's cores.
                time.sleep(0.02)
            began = time.perf_counter()
            units = work()
            best[index] = min(best[index], (time.perf_counter() - began) / units)
    return best


def peer(name: str, runs: int, threads: int, loops: ModuleType = peers) -> Work:
    """A Numba loop. Compiling it and making room for its results are not timed."""
    kernel = getattr(loops, name)
    out = np.ones((runs, 3), np.int64)
    kernel(out)
    days = int(out[:, 2].sum())

    def work() -> int:
        numba.set_num_threads(threads)
        kernel(out)
        return days

    return work


@dataclass
class Limit:
    """`limit.c`. It has one thread, so for several, as many copies run at once."""

    binary: Path
    threads: int

    def lines(self, *arguments: str) -> list[Any]:
        command = [str(self.binary), *arguments]
        copies = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(self.threads)]
        return [json.loads(line) for copy in copies for line in copy.communicate()[0].splitlines()]

    def days(self, kernel: str, runs: int) -> Work:
        """A whole command that plays about so many runs in all, and at least its own 20,480."""
        tries = max(round(runs / 20_480 / self.threads), 1)
        return lambda: tries * sum(line["total_days"] for line in self.lines(kernel, str(tries)))

    def own_best(self) -> dict[str, float]:
        """The seconds a day of each kernel, by the best of its own short tries."""
        days_a_second: Counter[str] = Counter()
        for line in self.lines():
            days_a_second[line["kernel"]] += round(1e9 / line["ns_per_day"])
        return {kernel: 1 / rate for kernel, rate in days_a_second.items()}


@dataclass
class Wagerlab:
    """Whole commands, start-up and statistics included."""

    binary: Path

    def json(self, command: str, vector: str = "") -> Any:
        done = subprocess.run(
            [self.binary, *command.split(), "--json"],
            cwd=SCENARIOS,
            env={**os.environ, "WAGERLAB_VECTOR": vector},
            capture_output=True,
            check=True,
        )
        return json.loads(done.stdout)

    def days(self, arguments: str, vector: str = "") -> Work:
        def work() -> int:
            summary = self.json(f"run {arguments}", vector)
            return sum(row["total_days"] for row in summary["strategies"])

        return work

    def swept_days(self, arguments: str) -> Work:
        """A sweep as it is typed, without the JSON that counts its days."""
        days = sum(row["total_days"] for row in self.json(f"sweep {arguments}")["points"])

        def work() -> int:
            self.silently(f"sweep {arguments}")
            return int(days)

        return work

    def silently(self, command: str) -> None:
        subprocess.run(
            [self.binary, *command.split()], cwd=SCENARIOS, capture_output=True, check=True
        )

    def has_path(self, vector: str) -> bool:
        try:
            self.json("run risk --runs 1", vector)
        except subprocess.CalledProcessError:
            return False
        return True

    def peak_megabytes(self, arguments: str) -> float:
        # A child starts with its parent's peak, so a small Python stands between.
        script = (
            "import resource, subprocess, sys;"
            "subprocess.run(sys.argv[1:], capture_output=True, check=True);"
            "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
        )
        command = [sys.executable, "-Sc", script, str(self.binary), "run", *arguments.split()]
        peak = int(subprocess.check_output(command, cwd=SCENARIOS))
        return peak / (1 << 20 if sys.platform == "darwin" else 1 << 10)
