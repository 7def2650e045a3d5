"""Functions as strategies. A `Bot` shows one each day as a `Today`, and takes its answer."""

import functools
import inspect
import numbers
import sys
from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any, NoReturn, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._answers import moves_of
from ._arrays import DayArray, KeptArray
from ._errors import Error, error

Answer: TypeAlias = Mapping[str, ArrayLike] | None

_MANY_RUNS = "A field is an array over many runs: use np.where in place of `if`, or @wl.scalar."


class UnknownField(Error, KeyError):
    __str__ = Error.__str__


class Today(Mapping[str, NDArray[Any]]):
    """The morning of all the live runs of a batch, in no particular order.

    `today["cash"]` is a field of a rule file, with a value for each run and with money in dollars.
    `today["run"]` is the number of each run, and `today["chance", "red"]` a field of one level.
    The arrays are good for this day only.
    """

    __slots__ = ("_arrays", "_draws", "_lent", "_memory", "_places", "_runs", "_seen")

    def __init__(
        self, seen: _native.Observations, runs: range, memory: dict[str, NDArray[Any]]
    ) -> None:
        self._seen: _native.Observations | None = seen
        self._runs, self._memory, self._draws = runs, memory, 0
        self._places: NDArray[np.int64] | None = None
        self._arrays: list[DayArray] = []
        self._lent: dict[str, DayArray] = {}

    def __getitem__(self, field: str | tuple[str, str | int]) -> NDArray[Any]:
        seen = self._seen or _too_late()
        name, option = field if isinstance(field, tuple) and len(field) == 2 else (field, None)
        name = str(name)
        if isinstance(option, int | np.integer) and 0 <= option < len(seen.options()):
            option = seen.options()[option]
        option = None if option is None else str(option)
        try:
            return self._lend(seen.runs() if name == "run" else seen.read(name, option))
        except Error as unknown:
            raise UnknownField(*unknown.args) from None

    def __iter__(self) -> Iterator[str]:
        return iter(["run", *(field[0] for field in (self._seen or _too_late()).fields())])

    def __len__(self) -> int:
        """The number of fields, as for any mapping. That of the runs is `count`."""
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return f"<Today of {self.count} runs: {', '.join(self)}>" if self._seen else "<Today, over>"

    @property
    def count(self) -> int:
        """The number of live runs, which is the length of every array."""
        return (self._seen or _too_late()).count()

    def memory(
        self, name: str, initial: ArrayLike = 0, dtype: DTypeLike | None = None
    ) -> NDArray[Any]:
        """An array to change in place. Each run starts with `initial`, and keeps its own value.

        `initial` is one value, an array with a value for each live run, or a list, which gives each
        run a row. Numbers are floats unless `dtype` says otherwise.
        """
        seen = self._seen or _too_late()
        if not isinstance(name, Hashable):
            raise error(f"the name of a memory is a {type(name).__name__}", "give a text")
        if name not in self._lent:
            if self._places is None:
                self._places = seen.runs() - self._runs.start
            if name not in self._memory:
                self._memory[name] = self._first_memory(name, initial, dtype)
            self._lent[name] = self._lend(self._memory[name].take(self._places, axis=0))
        return self._lent[name]

    def _first_memory(self, name: str, initial: ArrayLike, dtype: DTypeLike | None) -> NDArray[Any]:
        try:
            first = np.asarray(initial, dtype)
        except (TypeError, ValueError) as cause:
            remedy = "give numbers or texts, and a dtype that holds them"
            raise error(f"`{name}` cannot start so: {cause}", remedy) from None
        is_for_each = isinstance(initial, np.ndarray) and first.ndim > 0
        if is_for_each and len(first) != self.count:
            raise error(
                f"`{name}` would start from {len(first)} values, and {self.count} runs are live",
                "give one value, an array with one for each run, or a list for a row of each run",
            )
        # Whole numbers would round what is stored later, and a fixed width would cut a text.
        widened = {"i": float, "u": float, "U": object, "S": object}.get(first.dtype.kind)
        row = first.shape[1:] if is_for_each else first.shape
        memory = np.zeros((len(self._runs), *row), dtype or widened or first.dtype)
        memory[self._places] = first
        return memory

    def random(self) -> NDArray[np.float64]:
        """A new number from 0 to below 1 for each run, fixed by the seed, the run and the day."""
        self._draws += 1
        return (self._seen or _too_late()).random(self._draws - 1)

    def _lend(self, values: NDArray[Any]) -> DayArray:
        self._arrays.append(values.view(DayArray))
        return self._arrays[-1]

    def _end(self) -> None:
        for name, values in self._lent.items():
            self._memory[name][self._places] = values
        for array in self._arrays:
            array.__class__ = KeptArray
        self._seen = None


def _too_late() -> NoReturn:
    raise error(
        "this `today` was kept after its day",
        "keep what a run must remember in today.memory(name, initial)",
    )


def name_of(function: Callable[..., object]) -> str:
    if isinstance(function, functools.partial):
        given = ",".join(f"{key}={value}" for key, value in function.keywords.items())
        return name_of(function.func) + (f":{given}" if given else "")
    return str(getattr(function, "__name__", type(function).__name__)).strip("<>")


class Bot:
    """A function under its label. Its arguments that default to numbers can be varied."""

    def __init__(self, label: str, function: Callable[..., Answer]) -> None:
        self.label, self.function = label, function
        try:
            signature = inspect.signature(function)
        except (TypeError, ValueError):
            signature = inspect.signature(lambda today: None)
        try:
            signature.bind(None)
        except TypeError as mismatch:
            raise error(
                f"`{label}` cannot be called with one argument: {mismatch}",
                "write def bot(today), and give any other argument a default",
            ) from None
        self.defaults = {
            it.name: it.default
            for it in list(signature.parameters.values())[1:]
            if isinstance(it.default, numbers.Real) and it.kind != it.POSITIONAL_ONLY
        }

    def start(
        self, first: int, end: int, parameters: list[tuple[str, float]]
    ) -> Callable[[_native.Observations], _native.Moves]:
        """The player of the runs from `first` to below `end`."""
        given = {
            name: int(value)
            if isinstance(self.defaults[name], int) and value.is_integer()
            else value
            for name, value in parameters
        }
        runs = range(first, end)
        memory: dict[str, NDArray[Any]] = {}

        def decide(seen: _native.Observations) -> _native.Moves:
            today = Today(seen, runs, memory)
            try:
                answer = self.function(today, **given)
            except ValueError as raised:
                if "truth value of an array" in str(raised) and sys.version_info >= (3, 11):
                    raised.add_note(_MANY_RUNS)
                raise
            try:
                moves = moves_of(answer, seen)
            except Error as mistake:
                day = seen.read("day", None)[0]
                raise Error(f"`{self.label}`, day {day:.0f}: {mistake}") from None
            today._end()
            return moves

        return decide
