"""Bots that think of one run at a time."""

import functools
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from ._answers import checked
from ._bots import Answer, Today, _too_late, name_of
from ._errors import Error, error


class _Columns(dict[Any, list[Any]]):
    """The fields that have been read, as lists."""

    def __init__(self, today: Today) -> None:
        self.today = today
        self.draws: list[list[float]] = []

    def __missing__(self, field: Any) -> list[Any]:
        values: list[Any] = self.today[field].tolist()
        return self.setdefault(field, values)


class ScalarToday(Mapping[str, float]):
    """The morning of one run: each field of a rule file, and `run`, as a plain number."""

    __slots__ = ("_columns", "_draws", "_place", "memory")

    def __init__(self, columns: _Columns, place: int, memory: dict[str, Any]) -> None:
        self._columns: _Columns | None = columns
        self._place, self._draws = place, 0
        self.memory = memory
        """A dict that lasts as long as the run."""

    def _open(self) -> _Columns:
        return _too_late() if self._columns is None else self._columns

    def __getitem__(self, field: str | tuple[str, str]) -> float:
        try:
            value: float = self._open()[field][self._place]
        except TypeError:
            raise error(f"a field's name is a {type(field).__name__}", "give a text") from None
        return value

    def __iter__(self) -> Iterator[str]:
        return iter(self._open().today)

    def __len__(self) -> int:
        return len(self._open().today)

    def random(self) -> float:
        """A new number from 0 to below 1, fixed by the seed, the run and the day."""
        columns, self._draws = self._open(), self._draws + 1
        if len(columns.draws) < self._draws:
            columns.draws.append(columns.today.random().tolist())
        return columns.draws[self._draws - 1][self._place]


def scalar(function: Callable[..., Answer]) -> Callable[..., Answer]:
    """Makes a bot of a function of one run's `ScalarToday`. It is far slower than on arrays."""
    if not callable(function):
        raise error(f"cannot make a bot of a {type(function).__name__}", "give a function")

    @functools.wraps(function)
    def for_all_runs(today: Today, **parameters: float) -> Answer:
        columns, memories = _Columns(today), today.memory("", np.array(None), object)
        by_key: dict[str, dict[int, object]] = {}
        for place, memory in enumerate(memories.tolist()):
            if memory is None:
                memory = memories[place] = {}
            one = ScalarToday(columns, place, memory)
            answer = function(one, **parameters)
            one._columns = None
            try:
                for key, value in checked(answer).items():
                    by_key.setdefault(key, {})[place] = value
            except Error as mistake:
                raise Error(f"`{name_of(function)}`: {mistake}") from None
        return {key: _column(today, key, values) for key, values in by_key.items()}

    return for_all_runs


def _column(today: Today, key: str, values: dict[int, Any]) -> Any:
    """With the default for each run that has given no value."""
    seen = today._seen or _too_late()
    is_choice = key == seen.choice()
    column = np.zeros(today.count) if is_choice or key == "quit" else seen.moves().amounts(str(key))
    for place, value in values.items():
        if isinstance(value, np.ndarray) and value.ndim == 0:
            value = value.item()
        if isinstance(value, str) and (is_choice or value == "max"):
            value = seen.option(value) if is_choice else np.inf
        if not isinstance(value, int | float | np.number | np.bool_):
            raise error(f"`{key}` is {value!r} in run {today['run'][place]}", "give a number")
        column[place] = value
    return column
