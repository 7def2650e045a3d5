"""A bot's answer, checked and turned into the library's moves."""

import reprlib
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _native
from ._arrays import KeptArray, refuse
from ._errors import error


def moves_of(answer: object, seen: _native.Observations) -> _native.Moves:
    moves = seen.moves()
    for key, value in checked(answer).items():
        values = _array(key, value, seen.count())
        if key == "quit":
            if values.dtype.kind not in "biuf" or not ((values == 0) | (values == 1)).all():
                raise _wrong(key, value, "give True or False")
            moves.quit(values.astype(np.uint8))
        elif key == seen.choice():
            moves.choose(_options(key, values, seen))
        elif values.dtype.kind in "fiub":
            moves.act(str(key), np.ascontiguousarray(values, np.float64))
        elif isinstance(value, str) and value == "max":
            moves.act(str(key), np.array([np.inf]))
        else:
            moves.amounts(str(key))
            raise _wrong(key, value, "give a number, or an array of numbers")
    return moves


def checked(answer: object) -> Mapping[str, object]:
    """None lets the day pass."""
    if isinstance(answer, (dict, Mapping)):
        return answer
    if answer is not None:
        raise error(
            f"the answer is a {type(answer).__name__}",
            'return a dict from actions to amounts, such as {"stake": 5}',
        )
    return {}


def _wrong(key: str, value: object, remedy: str) -> Exception:
    return error(f"`{key}` is {reprlib.repr(value)}", remedy)


def _array(key: str, value: object, count: int) -> NDArray[Any]:
    """With one value for all runs, or one for each."""
    if isinstance(value, KeptArray):
        refuse()
    if isinstance(value, pd.Series) and not value.index.equals(pd.RangeIndex(len(value))):
        raise error(
            f"`{key}` is a Series whose index is not 0, 1, 2 and so on",
            "put it back in the order of today's arrays, and give its .to_numpy()",
        )
    if isinstance(value, np.ma.MaskedArray):
        raise error(f"`{key}` is a masked array", "give its .filled(0), or another amount")
    try:
        values = np.asarray(value)
    except ValueError:
        raise _wrong(key, value, "give one value, or one for each run") from None
    if values.shape == (count,):
        return values
    if values.ndim == 0:
        return values.reshape(1)
    raise error(
        f"`{key}` has the shape {values.shape}, and {count} runs are live",
        f"give one value, or an array of the shape ({count},)",
    )


def _options(key: str, values: NDArray[Any], seen: _native.Observations) -> NDArray[np.uintp]:
    """From names, or from their places."""
    if values.dtype.kind in "biuf":
        is_place = (values >= 0) & (values < 2**31) & (values == np.round(values * 1.0))
        if not is_place.all():
            raise _wrong(key, values[~is_place][0].item(), "give a name, or its place from 0")
        return values.astype(np.uintp)
    names, places = np.unique(values.astype(str), return_inverse=True)
    return np.array([seen.option(name) for name in names], np.uintp)[places]
