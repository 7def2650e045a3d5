"""What the two kinds of environment share: runs in slots, as rows of numbers."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, NoReturn

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import ArrayLike, NDArray

from .. import _native, _scenario
from .._errors import Warning, error, refuse_unknown
from .._values import is_listing

Floats = NDArray[np.float64]


class Quantity(NamedTuple):
    """A field or an action."""

    name: str
    is_money: bool
    low: float
    high: float
    depends_on_option: bool = False


def _box(quantities: Sequence[Quantity]) -> Box:
    # The library's "any finite amount" would overflow in `sample`.
    low = [it.low if it.low > -1e300 and it.low != it.high else -np.inf for it in quantities]
    high = [it.high if it.high < 1e300 and it.low != it.high else np.inf for it in quantities]
    return Box(np.array(low), np.array(high), dtype=np.float64)


def _chosen(kind: str, names: Sequence[str], known: Sequence[Quantity]) -> list[Quantity]:
    by_name = {it.name: it for it in known}
    listed = list(names) if is_listing(names) else []
    are_texts = all(isinstance(name, str) for name in listed)
    if not listed or not are_texts or len(set(listed)) < len(listed):
        raise error(f"`{kind}s` is {names!r}", "give a list of different names")
    for name in set(listed) - by_name.keys():
        raise error(f"unknown {kind} `{name}`", f"choose from: {', '.join(by_name)}")
    return [by_name[name] for name in listed]


class Slots:
    def __init__(
        self,
        scenario: _scenario.ScenarioLike,
        count: int,
        /,
        *,
        rules: Mapping[str, Any] | None = None,
        data: object = None,
        assets: str | Sequence[str] | None = None,
        days: int | None = None,
        reward: str = "worth",
        fields: Sequence[str] | None = None,
        actions: Sequence[str] | None = None,
        **others: object,
    ) -> None:
        if "seed" in others:
            raise error("an environment has no `seed`", "call reset(seed=...)")
        refuse_unknown(others, ["rules", "data", "assets", "days", "reward", "fields", "actions"])
        if not isinstance(reward, str) or reward not in ("worth", "win"):
            raise error(f"`reward` is {reward!r}", 'give "worth" or "win"')
        if not isinstance(count, int | np.integer) or not 0 < count < 2**31:
            raise error(f"`num_envs` is {count!r}", "give a whole number, 1 or more")
        scenario, _ = _scenario.without_functions(scenario, None)
        with _scenario.opened(scenario, data, rules, assets=assets, days=days) as own:
            self._batch = own.batch(int(count))
        for warning in self._batch.warnings():
            warnings.warn(warning, Warning, stacklevel=3)
        self.count, self._rewards_wins = count, reward == "win"
        self.seed: int | None = None
        seen = self._batch.observations()
        self.choice, self.options = seen.choice(), seen.options()
        has_options = len(self.options) > 1

        known = [Quantity(*it) for it in seen.fields()]
        # Of run 0, and so the same for any seed of `reset` and any number of slots.
        self.opening = {field.name: float(seen.read(field.name, None)[0]) for field in known}
        # A limit that is not set tells nothing, and a level's odds are the same each day.
        self.fields = [
            it for it in known if it.low < np.inf and not (it.depends_on_option and has_options)
        ]
        self.fields = self.fields if fields is None else _chosen("field", fields, known)
        self.actions = [Quantity(*it) for it in seen.actions()]
        if self.choice and has_options:
            self.actions.append(Quantity(self.choice, False, 0, len(self.options) - 1))
        # A weight overrides every other order, and a box has no way to leave it out.
        weights = [it for it in self.actions if it.name.rpartition(".")[2] == "weight"]
        is_portfolio = any(np.isnan(seen.moves().amounts(it.name)[0]) for it in weights)
        usual = weights if is_portfolio else self.actions
        self.actions = usual if actions is None else _chosen("action", actions, self.actions)
        self.observation_space, self.action_space = _box(self.fields), _box(self.actions)
        self._fields = _native.Fields([(it.name, None) for it in self.fields])

    def __reduce__(self) -> NoReturn:
        raise error(
            "an environment cannot be pickled or copied", "make a new one where it is needed"
        )

    def reset(self, seed: int | None, generator: np.random.Generator) -> None:
        """Without a seed so far, one is drawn, as in any environment."""
        if seed is None and self.seed is None:
            seed = int(generator.integers(2**53))
        self._batch.reset(seed)
        self.seed = self.seed if seed is None else seed

    def observe(self) -> tuple[Floats, NDArray[np.int64]]:
        """A row of fields for each slot, and the number of its run."""
        seen = self._batch.observations()
        return seen.read_all(self._fields).reshape(-1, self.count).T, seen.runs()

    def read(self, field: str) -> Floats | None:
        return self._batch.observations().read(field, None) if field in self.opening else None

    def rows(self, actions: ArrayLike, shape: tuple[int, ...]) -> Floats:
        """`actions` as a row for each slot, if they have the `shape` of the space."""
        try:
            given = np.asarray(actions)
        except (TypeError, ValueError):
            given = np.array(None)
        if given.dtype.kind not in "fiub" or given.shape != shape:
            names = ", ".join(it.name for it in self.actions)
            raise error(
                f"the action is of {given.dtype} and has the shape {given.shape}",
                f"give numbers in the shape {shape}, for: {names}",
            )
        return given.astype(np.float64, copy=False).reshape(self.count, -1)

    def step(self, rows: Floats) -> tuple[Floats, list[tuple[int, str, str]]]:
        """The rewards, and the slot, the outcome and the end of each run that has ended."""
        if self.seed is None:
            raise error("the environment has not been reset", "call reset() before step()")
        moves = self._batch.observations().moves()
        for action, column in zip(self.actions, rows.T, strict=True):
            if action.name != self.choice:
                moves.act(action.name, np.ascontiguousarray(column))
                continue
            places = np.rint(column)
            if not (is_place := (places >= 0) & (places <= action.high)).all():
                raise error(
                    f"`{action.name}` is {column[~is_place][0]}",
                    f"give a number from 0 to {action.high}, for: {', '.join(self.options)}",
                )
            moves.choose(places.astype(np.uintp))
        rewards, ended = self._batch.step(moves)
        if self._rewards_wins:
            rewards.fill(0)
            rewards[[slot for slot, outcome, _ in ended if outcome == "won"]] = 1
        return rewards, ended


def check_seed(seed: Any) -> int | None:
    if seed is not None and not (isinstance(seed, int | np.integer) and 0 <= int(seed) < 2**64):
        raise error(f"the seed is {seed!r}", "give one whole number from 0 to 2^64 - 1")
    return None if seed is None else int(seed)
