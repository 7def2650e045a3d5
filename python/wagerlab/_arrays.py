"""Arrays that are good for one day.

Runs end and change places, so yesterday's array does not line up with today's. Each array that a
bot is given is a `DayArray`, and turns into a `KeptArray` in the evening.
"""

from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from ._errors import error


class DayArray(np.ndarray[Any, Any]):
    """All that is worked out from it, and its copy, is a plain array."""

    __slots__ = ()

    def __array_wrap__(
        self, array: NDArray[Any], context: object = None, return_scalar: bool = False, /
    ) -> Any:
        plain = array if array is self else np.asarray(array)
        return plain[()] if plain.ndim == 0 else plain

    def copy(self, order: Any = "C") -> Any:
        return np.array(self, order=order)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def refuse(*_: object, **__: object) -> NoReturn:
    raise error(
        "this array was kept after its day, and its runs have moved on",
        "keep what a run must remember in today.memory(name, initial), or take a .copy() in time",
    )


class KeptArray(DayArray):
    __slots__ = ()

    __array_ufunc__ = __array_function__ = refuse
    __getitem__ = __setitem__ = __iter__ = __len__ = __bool__ = __float__ = __int__ = refuse

    def __getattribute__(self, name: str) -> Any:
        return super().__getattribute__(name) if name.startswith("_") else refuse()

    def __repr__(self) -> str:
        return "<an array that was kept after its day>"

    __str__ = __repr__
