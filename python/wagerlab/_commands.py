"""The commands, as functions. Each argument is the flag of its name."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict, TypeVar

import numpy as np

from . import _native, _scenario
from ._errors import Warning, checked_flag, checked_path, checked_text, error, refuse_unknown
from ._progress import Progress
from ._results import Analysis, Result, Solution, Sweep, Tune, _Output, _Saved
from ._scenario import PathLike, ScenarioLike, Strategies
from ._values import Writer, is_listing

if TYPE_CHECKING:
    from typing_extensions import Unpack

Vary: TypeAlias = Mapping[str, str | float | Iterable[object]]
_Told = TypeVar("_Told", bound=_Output)


class Options(TypedDict, total=False):
    """What `run`, `sweep`, `tune` and `solve` all take."""

    rules: Mapping[str, Any] | None
    data: object
    assets: str | Iterable[str] | None
    runs: int | float | str | None
    days: int | str | None
    exact: bool
    seed: int | str | None
    rank_by: str | None
    out: PathLike | None
    force: bool
    threads: int | None
    allow_exec: bool
    bot_timeout: float
    progress: bool | None


@contextmanager
def _prepared(
    scenario: ScenarioLike, strategies: Strategies | None, options: Options, **keys: object
) -> Iterator[tuple[_native.Scenario, Progress]]:
    refuse_unknown(options, [*keys, *Options.__annotations__])
    scenario, strategies = _scenario.without_functions(scenario, strategies)
    pairs = _scenario.labelled(strategies)
    keys |= {key: options.get(key) for key in ("assets", "runs", "days", "seed", "rank_by")}
    keys["exact"] = checked_flag("exact", options.get("exact")) or None
    has_no_limit = isinstance(days := keys["days"], str) and days.strip().lower() == "none"
    keys["days"] = None if has_no_limit else days
    threads, timeout = options.get("threads"), options.get("bot_timeout", 10)
    if threads is None:
        # On the calling thread a function needs no lock, and Ctrl-C and a debugger reach it.
        threads = int(any(callable(strategy) for _, strategy in pairs))
    elif not isinstance(threads, int | np.integer) or not 1 <= threads <= 1024:
        raise error(f"`threads` is {threads!r}", "give a whole number from 1 to 1,024")
    if (
        not isinstance(timeout, int | float | np.integer | np.floating)
        or not 0.001 <= timeout <= 1e9
    ):
        raise error(f"`bot_timeout` is {timeout!r}", "give seconds from 0.001 to 1e9")
    with (
        _scenario.opened(scenario, options.get("data"), options.get("rules"), **keys) as own,
        Progress(options.get("progress")) as progress,
    ):
        own = own.days("none") if has_no_limit else own
        own = _scenario.entered(own, pairs).machine(int(threads), progress)
        allow_exec, force = (checked_flag(it, options.get(it)) for it in ("allow_exec", "force"))
        own = own.programs(allow_exec, timedelta(seconds=float(timeout)))
        if (out := options.get("out")) is not None:
            # A function or another thread may change the working directory during the play.
            folder = checked_path("out", out)
            own = own.out(Path(folder).absolute() if folder else folder, force)
        yield own, progress


def _told(output: _Told) -> _Told:
    for warning in output.warnings:
        warnings.warn(warning, Warning, stacklevel=3)
    return output


def _word(name: str, value: object) -> str | None:
    """What would follow a flag, if it is given."""
    return None if value is None else checked_text(name, str(value))


def _with_precision(own: _native.Scenario, precision: object) -> _native.Scenario:
    typed = _word("precision", precision)
    return own if typed is None else own.precision(typed)


def _varied(vary: Vary) -> list[str]:
    """Each key as `--vary` takes it."""
    if not isinstance(vary, Mapping):
        raise error(f"`vary` is a {type(vary).__name__}", 'give a dict, such as {"base": [1, 2]}')
    typed = []
    for key, values in vary.items():
        if isinstance(values, range) and values.step > 0 and len(values) > 1:
            values = f"{values[0]}..{values[-1]}:{values.step}"
        listed = values if is_listing(values) else [values]
        texts = [Writer().typed(value, checked_text("vary", key)) for value in listed]
        typed.append(f"{key}={','.join(texts)}")
    return typed


def run(
    scenario: ScenarioLike,
    strategies: Strategies | None = None,
    *,
    trace: int | str | None = None,
    precision: float | str | None = None,
    shuffles: int | None = None,
    **options: "Unpack[Options]",
) -> Result:
    """Plays strategies through many seeded runs, on the same luck.

    `scenario` is a built-in name, the path of a file or of a folder of results, or a dict. A
    strategy is a spec such as "flat:stake=5", the path of a rule file, or a function of a `Today`;
    a dict gives them labels. `rules` changes keys of the game, and `data` is a file or a DataFrame
    to play. `assets`, `runs`, `days`, `seed`, `exact`, `rank_by`, `out`, `force`, `threads`,
    `allow_exec` and `bot_timeout` are the command's flags, and `progress` turns the line of
    progress on or off.
    """
    with _prepared(scenario, strategies, options, trace=trace, shuffles=shuffles) as (
        own,
        progress,
    ):
        summary = _with_precision(own, precision).run()
    return _told(Result(summary, progress))


def sweep(
    scenario: ScenarioLike,
    strategies: Strategies | None = None,
    *,
    vary: Vary,
    precision: float | str | None = None,
    **options: "Unpack[Options]",
) -> Sweep:
    """Plays a grid, every point on the same luck. The options are those of `run`.

    `vary` gives a parameter, `days` or a key such as "rules.target" its values: a list, or a text
    such as "0.05..0.5:0.05". A function's parameters are its arguments that default to numbers.
    """
    with _prepared(scenario, strategies, options) as (own, progress):
        report = _with_precision(own, precision).sweep(_varied(vary))
    return _told(Sweep(report, progress))


def tune(
    scenario: ScenarioLike,
    strategies: Strategies | None = None,
    *,
    vary: Vary,
    objective: str | None = None,
    goal: str | Mapping[str, float | str] | None = None,
    folds: int | None = None,
    shuffles: int | None = None,
    **options: "Unpack[Options]",
) -> Tune:
    """Searches for the best parameters, and re-tests them. The options are those of `run`.

    `vary` is as in `sweep`, and also takes an open range such as "0..1". With a `goal` such as
    "ruin_rate=1%", it finds the value of one key at which that figure reaches that level.
    """
    for key, values in vary.items() if isinstance(vary, Mapping) else ():
        if isinstance(values, tuple) and len(values) == 2:
            raise error(
                f"the values {values} of `{key}` may be two points or a range",
                f'write {list(values)} for the points, or "{values[0]}..{values[1]}" for the range',
            )
    if isinstance(goal, Mapping):
        goal = ",".join(f"{figure}={level}" for figure, level in goal.items())
    search = [_word("objective", objective), _word("goal", goal)]
    search += [_word("folds", folds), _word("shuffles", shuffles)]
    with _prepared(scenario, strategies, options) as (own, progress):
        report = own.tune(_varied(vary), search)
    return _told(Tune(report, progress))


def solve(scenario: ScenarioLike, **options: "Unpack[Options]") -> Solution:
    """Works out the best possible play, which the strategy "optimal" then plays."""
    with _prepared(scenario, None, options) as (own, progress):
        report = own.solve()
    return _told(Solution(report, progress))


def analyze(
    path: PathLike | Result,
    *,
    sheet: str | int | None = None,
    rank_by: str | None = None,
    out: PathLike | None = None,
    force: bool = False,
    progress: bool | None = None,
) -> Analysis:
    """Works out the figures, streaks and totals of a trace.csv, a runs.csv or their folder."""
    source = path._folder() if isinstance(path, Result) else checked_path("path", path)
    with Progress(progress) as shown:
        own = _native.analyze(source, _word("sheet", sheet), _word("rank_by", rank_by), shown)
        analysis = Analysis(own, shown)
    if out is not None:
        analysis.save(out, force=force)
    return _told(analysis)


def load(folder: PathLike) -> Result:
    """Reads the folder that `run` has written, and plays nothing."""
    try:
        return Result(_Saved(Path(checked_path("folder", folder)).absolute()), Progress(False))
    except (OSError, ValueError) as cause:
        raise error(f"cannot load {folder}: {cause}", "name a folder that `run` wrote") from None
