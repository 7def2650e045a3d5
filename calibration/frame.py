"""A row of the table, one seeded case of it, and the judgement of a row's count."""

import json
import math
import random
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

#: The share of cases in which a false claim is allowed.
ALLOWED = 0.05
#: A count is significantly off if luck gives one like it less often than this.
SIGNIFICANCE = 0.01
#: The cases a row of the published table.
FULL = 300


@dataclass(frozen=True)
class Case:
    """One trial, with a seed and an empty folder of its own."""

    program: str
    seed: int
    #: For making data. It gives the same numbers whenever this case is played.
    luck: random.Random
    folder: Path

    def write(self, name: str, text: str) -> str:
        """Saves a file for the command to read, and gives back its name."""
        (self.folder / name).write_text(text, encoding="utf-8")
        return name

    def wagerlab(self, *arguments: str) -> Any:
        """The JSON answer of a command, which is run in the folder and with the case's seed."""
        command = [self.program, *arguments, "--seed", str(self.seed), "--threads", "1", "--json"]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, encoding="utf-8")
        if done.returncode != 0:
            raise RuntimeError(f"{' '.join(command)} failed:\n{done.stderr}")
        return json.loads(done.stdout)


@dataclass(frozen=True)
class Row:
    """A kind of data, and a claim that Wagerlab may make of it."""

    #: What picks the row on the command line, such as `games/fair`.
    name: str
    #: The first two cells of the table.
    data: str
    claim: str
    #: Makes one case's data, runs Wagerlab on it, and says whether it made the claim.
    is_claimed: Callable[[Case], bool]
    #: For a true claim, the least share of cases that must make it. A false claim has none.
    power: float | None = None
    #: The cases that `--quick` plays. With 0 it leaves the row out.
    quick: int = 20

    def play(self, program: str, seed: int) -> bool:
        """Whether the case with this seed makes the claim."""
        with tempfile.TemporaryDirectory(prefix="wagerlab-calibration-") as folder:
            luck = random.Random(f"{self.name} {seed}")
            return self.is_claimed(Case(program, seed, luck, Path(folder)))

    def holds(self, claimed: int, cases: int) -> bool:
        """Whether so many claims in so many cases keep the promise."""
        if self.power is None:
            return chance_of_at_least(claimed, cases, ALLOWED) >= SIGNIFICANCE
        if cases >= FULL:
            return claimed / cases >= self.power
        return chance_of_at_least(cases - claimed, cases, 1 - self.power) >= SIGNIFICANCE


def chance_of_at_least(hits: int, cases: int, chance: float) -> float:
    """The upper tail of the binomial distribution, for a `chance` below 1."""
    if chance == 0:
        return float(hits == 0)

    def exactly(count: int) -> float:
        ways = math.log(math.comb(cases, count))
        return math.exp(ways + count * math.log(chance) + (cases - count) * math.log1p(-chance))

    return sum(map(exactly, range(hits, cases + 1)))
