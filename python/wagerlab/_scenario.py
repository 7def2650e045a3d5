"""From a function's arguments to a scenario of the library."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Any, TypeAlias

from . import _bots, _native
from ._errors import checked_path, checked_text, error
from ._tables import is_table
from ._values import Writer, is_listing

PathLike: TypeAlias = str | os.PathLike[str]
ScenarioLike: TypeAlias = PathLike | Mapping[str, Any]
Strategy: TypeAlias = PathLike | Callable[..., _bots.Answer]
Strategies: TypeAlias = Strategy | Iterable[Strategy] | Mapping[str, Strategy]


@contextmanager
def opened(
    scenario: ScenarioLike, data: object, rules: Mapping[str, Any] | None, **keys: object
) -> Iterator[_native.Scenario]:
    """With those of `keys` that are not None. Tables are files until the block ends."""
    with closing(Writer()) as writer:
        try:
            own = _open(scenario, writer)
            for key, value in settings(writer, data, rules, keys):
                flags = {"data": own.data, "assets": own.assets}
                own = flags[key](value) if key in flags else own.set(key, value)
        except RecursionError:
            raise error("a dict or a list holds itself", "give plain values") from None
        yield own


def _open(scenario: object, writer: Writer) -> _native.Scenario:
    if isinstance(scenario, Mapping):
        return _native.Scenario.parse(writer.document(scenario))
    if isinstance(scenario, str | os.PathLike):
        return _native.Scenario.open(checked_path("scenario", scenario))
    raise error(
        f"the scenario is a {type(scenario).__name__}",
        'give a name such as "roulette", a path or a dict; prices go in `data`',
    )


def settings(
    writer: Writer, data: object, rules: Mapping[str, Any] | None, keys: Mapping[str, object]
) -> Iterator[tuple[str, str]]:
    """The keys to set with their typed values. `data` and `assets` stand for those flags."""
    if isinstance(data, str | os.PathLike):
        yield "data", checked_path("data", data)
    elif is_table(data):
        yield "data", str(writer.file(data, "data"))
    elif isinstance(data, Mapping):
        assets = [{"name": name, "file": file} for name, file in data.items()]
        yield from writer.settings(assets, "rules.assets")
    elif data is not None:
        raise error(
            f"`data` is a {type(data).__name__}",
            "give a path, a DataFrame or a Series, or a dict of them with one for each asset",
        )
    if not isinstance(rules, Mapping | None):
        raise error(f"`rules` is a {type(rules).__name__}", 'give a dict, such as {"target": 1500}')
    yield from writer.settings(rules or {}, "rules")
    for key, value in keys.items():
        if key == "assets" and is_listing(value):
            yield key, checked_text(key, ",".join(map(str, value)))
        elif value is not None:
            yield key, writer.typed(value, key)


def without_functions(
    scenario: ScenarioLike, strategies: Strategies | None
) -> tuple[ScenarioLike, Strategies | None]:
    """Takes the strategies out of a dict if TOML cannot hold them."""
    if isinstance(scenario, Mapping):
        own = scenario.get("strategies")
        if isinstance(own, Mapping) or isinstance(own, list | tuple) and any(map(callable, own)):
            return {**scenario, "strategies": None}, own if strategies is None else strategies
    return scenario, strategies


def labelled(strategies: Strategies | None) -> list[tuple[str | None, Strategy]]:
    """Each strategy with its label. A function always has one."""
    pairs: list[tuple[str | None, Any]]
    if strategies is None:
        return []
    if isinstance(strategies, Mapping):
        pairs = [(str(label), strategy) for label, strategy in strategies.items()]
    else:
        listed: Iterable[Any] = strategies if is_listing(strategies) else [strategies]
        pairs = [(_bots.name_of(it) if callable(it) else None, it) for it in listed]
    if not pairs:
        raise error("`strategies` is empty", "name one, or leave it out for the scenario's own")
    names = [label or os.fsdecode(it) for label, it in pairs if label or isinstance(it, str)]
    for label, strategy in pairs:
        if not callable(strategy) and not isinstance(strategy, str | os.PathLike):
            raise error(
                f"a strategy is a {type(strategy).__name__}",
                'give a name such as "flat:stake=5", the path of a file, or a function',
            )
        checked_text(
            "strategies", (label or "") + ("" if callable(strategy) else os.fsdecode(strategy))
        )
        if label is not None and (names.count(label) > 1 or not label.strip()):
            raise error(
                f"`{label}` does not tell one strategy from the others",
                'give each a label of its own, as in strategies={"mine": f, "other": g}',
            )
    return pairs


def entered(own: _native.Scenario, pairs: list[tuple[str | None, Strategy]]) -> _native.Scenario:
    for label, strategy in pairs:
        if callable(strategy):
            bot = _bots.Bot(str(label), strategy)
            own = own.bot(bot.label, list(bot.defaults), bot.start)
        else:
            own = own.strategy(os.fsdecode(strategy), label)
    return own
