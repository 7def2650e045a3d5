"""What each command gives: its files as DataFrames, its text, and its report."""

import html
import io
import json
import re
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NoReturn

import pandas as pd

from . import _native
from ._errors import checked_flag, checked_path, error
from ._progress import Progress
from ._scenario import PathLike

# A label such as "1" or "NA" is still a label.
_TEXT_COLUMNS = dict.fromkeys(["strategy", "asset", "level", "reason"], str)
# The apostrophe that keeps a spreadsheet from taking text for a formula.
_GUARD = re.compile("(^|[;\t\n\r])'(?=['\" \xa0\u3000]*[-=+@＝＋－＠\t\r])")
# Later versions of pandas always read floats exactly, and warn of the option.
_IS_OLD_PANDAS = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
_EXACT_FLOATS: dict[str, Any] = {"float_precision": "round_trip"} if _IS_OLD_PANDAS else {}
_COMPARISONS = ["strategy", "baseline", "metric", "difference", "low", "high", "verdict"]


def _read(source: Path | io.StringIO) -> pd.DataFrame:
    try:
        table: pd.DataFrame = pd.read_csv(
            source,
            dtype=_TEXT_COLUMNS,
            keep_default_na=False,
            na_values=[""],
            low_memory=False,
            **_EXACT_FLOATS,
        )
    except (OSError, ValueError) as cause:
        name = source if isinstance(source, Path) else "summary.csv"
        raise error(f"cannot read {name}: {str(cause).strip()}", "play it again") from None
    for name in _TEXT_COLUMNS.keys() & set(table.columns):
        guarded = [text for text in table[name].dropna().unique() if _GUARD.search(text)]
        if guarded:
            table[name] = table[name].replace({it: _GUARD.sub(r"\1", it) for it in guarded})
    return table


class _Saved:
    """Stands in for the library's result, where there is only a folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._json, self._csv, self._html = (
            (folder / name).read_text("utf-8")
            for name in ["summary.json", "summary.csv", "report.html"]
        )
        summary = json.loads(self._json)
        if not isinstance(summary, dict) or not summary.keys() >= {"seed", "warnings"}:
            raise ValueError("its summary is not Wagerlab's")

    def text(self) -> str:
        return f"The results in {self.folder}"

    def warnings(self) -> list[str]:
        return list(json.loads(self._json)["warnings"])

    def failed(self) -> list[str]:
        path = self.folder / "entrants.csv"
        if not path.exists():
            return []
        entrants = _read(path)
        if not {"strategy", "status"} <= set(entrants):
            raise error(f"{path} has lost its headings", "play it again")
        return list(entrants.strategy[entrants.status == "failed"])

    def json(self) -> str:
        return self._json

    def csv(self) -> str:
        return self._csv

    def html(self) -> str:
        return self._html

    def kept(self) -> Path:
        path = self.folder / "summary.json"
        if not path.is_file() or path.read_text("utf-8") != self._json:
            raise error(f"{self.folder} has changed since it was loaded", "load it again")
        return self.folder

    def save(self, folder: PathLike, force: bool) -> None:
        raise error(f"these results are saved already, in {self.folder}", "copy that folder")


class _Output:
    """It prints as the command's text, and a notebook shows its report."""

    def __init__(self, own: _native.Report | _native.Summary | _Saved, progress: Progress) -> None:
        self._own, self._progress = own, progress
        self._written: TemporaryDirectory[str] | None = None

    @property
    def warnings(self) -> list[str]:
        """What a reader must know before believing the figures."""
        return self._own.warnings()

    @cached_property
    def json(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        return dict(json.loads(self._own.json()))

    @cached_property
    def html(self) -> str:
        """The report, as one page."""
        return (self._folder() / "report.html").read_text("utf-8")

    def save(self, folder: PathLike, *, force: bool = False) -> None:
        """Writes the folder that the command writes. Only `force` replaces earlier results."""
        with self._progress:
            self._own.save(checked_path("folder", folder), checked_flag("force", force))

    def _folder(self) -> Path:
        if kept := self._own.kept():
            return kept
        # A forked process may have removed it.
        if self._written is None or not Path(self._written.name).exists():
            written = TemporaryDirectory(prefix="wagerlab-")
            self.save(written.name)
            self._written = written
        return Path(self._written.name)

    def _table(self, name: str, remedy: str = "play it again") -> pd.DataFrame:
        path = self._folder() / name
        if not path.exists():
            raise error(f"these results have no {name}", remedy)
        return _read(path)

    def __reduce__(self) -> NoReturn:
        raise error(
            "a result cannot be pickled or copied",
            "pass on its tables, such as .summary, or save it and use wl.load",
        )

    def __repr__(self) -> str:
        return self._own.text().rstrip()

    def _repr_html_(self) -> str:
        # In a frame of its own, neither the page nor the notebook restyles the other.
        return (
            '<iframe title="Wagerlab report" sandbox="allow-scripts" '
            'style="width:100%;height:48rem;border:0;resize:vertical" '
            f'srcdoc="{html.escape(self.html)}"></iframe>'
        )


class _Compared(_Output):
    @cached_property
    def comparisons(self) -> pd.DataFrame:
        """The paired differences from the baseline, with their intervals and verdicts."""
        rows = self.json.get("comparisons")
        return pd.DataFrame(rows) if rows else pd.DataFrame(columns=_COMPARISONS)


class Result(_Compared):
    """What `run` gives. It holds no runs until `runs`, `trace` or `trades` is read."""

    _own: _native.Summary | _Saved

    @cached_property
    def summary(self) -> pd.DataFrame:
        """summary.csv: a row for each strategy."""
        return _read(io.StringIO(self._own.csv()))

    @cached_property
    def runs(self) -> pd.DataFrame:
        """runs.csv: a row for each run of each strategy."""
        return self._table("runs.csv")

    @cached_property
    def trace(self) -> pd.DataFrame:
        """trace.csv: a row for each day of the traced runs."""
        return self._table("trace.csv")

    @cached_property
    def trades(self) -> pd.DataFrame:
        """trades.csv: a row for each fill of the traced runs, in `portfolio`."""
        return self._table("trades.csv", "only `portfolio` lists its trades; see the trace")

    @cached_property
    def round_trips(self) -> pd.DataFrame:
        """round_trips.csv: a row for each closed trade of the traced runs, in `portfolio`."""
        table = self._table("round_trips.csv", "only `portfolio` lists its trades; see the trace")
        for name in ("opened", "closed"):
            table[name] = pd.to_datetime(table[name], format="ISO8601")
        return table

    @cached_property
    def returns(self) -> pd.DataFrame:
        """returns.csv: each strategy's time-weighted returns in the first run, indexed by date."""
        table = self._table("returns.csv", "only `portfolio` has returns; see the trace")
        table.columns = pd.Index([_GUARD.sub(r"\1", label) for label in table.columns])
        table = table.set_index(table.columns[0])
        if table.index.name == "date":
            table.index = pd.to_datetime(table.index, format="ISO8601")
        return table

    @cached_property
    def distribution(self) -> pd.DataFrame:
        """distribution.csv: the chance of each final worth, in an exact answer."""
        return self._table("distribution.csv", "pass exact=True")

    @cached_property
    def entrants(self) -> pd.DataFrame:
        """entrants.csv: a row for each entry of a tournament, with its rank or why it failed."""
        return self._table("entrants.csv", "give a folder as a strategy, or see the summary")

    @property
    def seed(self) -> int:
        """The seed that was played, also if it was drawn."""
        if self.json.get("exact"):
            raise error("an exact answer has no seed", "leave out `exact` to play a sample")
        return int(self.json["seed"])

    @property
    def failed(self) -> list[str]:
        """The programs and the entries of a tournament that failed, and so have no figures."""
        return self._own.failed()

    @cached_property
    def html(self) -> str:
        """The report, as one page."""
        with self._progress:
            return self._own.html()


class Sweep(_Output):
    """What `sweep` gives."""

    @cached_property
    def points(self) -> pd.DataFrame:
        """sweep.csv: a row for each strategy at each point."""
        return self._table("sweep.csv")


class Tune(_Compared):
    """What `tune` gives. `json` has the verdict."""

    @property
    def best(self) -> dict[str, Any]:
        """The value that was found for each key. It is empty if none reaches a goal."""
        return dict(self.json.get("best") or {})

    @cached_property
    def points(self) -> pd.DataFrame:
        """tune.csv: a row for each trial of the search."""
        return self._table("tune.csv")

    @cached_property
    def holdout(self) -> pd.DataFrame:
        """holdout.csv: the re-test, on luck that the search has not met."""
        return self._table("holdout.csv")


class Solution(_Output):
    """What `solve` gives. `json` says what the value is of, and whether it is exact."""

    @property
    def value(self) -> float:
        """What the best play reaches, such as its win rate."""
        return float(self.json["value"])

    @cached_property
    def policy(self) -> pd.DataFrame:
        """policy.csv: the best move in each position."""
        return self._table("policy.csv")


class Analysis(_Compared):
    """What `analyze` gives."""

    @cached_property
    def summary(self) -> pd.DataFrame:
        """summary.csv: a row for each strategy."""
        return self._table("summary.csv")

    @cached_property
    def streaks(self) -> pd.DataFrame:
        """streaks.csv: the longest runs of gains and of losses."""
        return self._table("streaks.csv", "analyze a trace")

    @cached_property
    def totals(self) -> pd.DataFrame:
        """totals.csv: the sum of each flow of money."""
        return self._table("totals.csv", "analyze a trace")
