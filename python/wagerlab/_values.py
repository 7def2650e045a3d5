"""Python's values as the command would be given them: typed words, TOML, and files of data."""

import datetime
import json
import numbers
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from ._errors import error


def is_table(value: object) -> bool:
    """Whether it is a DataFrame or a Series, of pandas or of Polars."""
    return any(hasattr(value, it) for it in ("to_csv", "write_csv", "to_frame"))


class Writer:
    """Writes values out. The files that it makes of tables last until it is closed."""

    def __init__(self) -> None:
        self._folders: list[TemporaryDirectory[str]] = []

    def close(self) -> None:
        for folder in self._folders:
            folder.cleanup()

    def typed(self, value: object, key: str) -> str:
        """What would follow `--set KEY=`."""
        if value is None:
            return "none"
        return value if isinstance(value, str) else self.toml(value, key)

    def settings(self, value: object, key: str) -> Iterator[tuple[str, str]]:
        """A dotted key for each value, so that the rest of a table stays as it is."""
        if isinstance(value, Mapping):
            for name, inner in value.items():
                yield from self.settings(inner, f"{key}.{name}")
        else:
            yield key, self.typed(value, key)

    def document(self, table: Mapping[str, Any]) -> str:
        return "".join(f"{pair}\n" for pair in self._pairs(table))

    def _pairs(self, table: Mapping[Any, Any]) -> Iterator[str]:
        for key, value in table.items():
            if value is not None:
                bare = re.fullmatch(r"[\w-]+", str(key), re.ASCII)
                name = str(table.get("name", "data")) if key == "file" else str(key)
                yield f"{key if bare else _quoted(str(key))} = {self.toml(value, name)}"

    def toml(self, value: object, key: str) -> str:
        if isinstance(value, bool | np.bool_):
            return str(value).lower()
        if isinstance(value, float) and float(f"{value:.15g}") == float(f"{value:.12g}"):
            # Without the noise that arithmetic leaves, as in 0.15000000000000002.
            return str(float(f"{value:.12g}"))
        if isinstance(value, numbers.Integral | float | np.floating | Decimal):
            return str(value)
        if isinstance(value, str | numbers.Rational):
            return _quoted(str(value))
        if isinstance(value, os.PathLike):
            return _quoted(os.fsdecode(value))
        if isinstance(value, datetime.date):
            return _quoted(value.isoformat().removesuffix("T00:00:00"))
        if is_table(value):
            return _quoted(str(self.file(value, "data" if key.endswith(".file") else key)))
        if isinstance(value, Mapping):
            return "{ " + ", ".join(self._pairs(value)) + " }"
        if isinstance(value, Iterable) and not isinstance(value, bytes):
            return "[" + ", ".join(self.toml(item, key) for item in value) + "]"
        raise error(
            f"`{key}` cannot be a {type(value).__name__}", "give a number, a text, a list or a dict"
        )

    def file(self, table: Any, name: str) -> Path:
        """A CSV file of `table`. The results keep a copy of it under this `name`."""
        self._folders.append(TemporaryDirectory(prefix="wagerlab-"))
        path = Path(self._folders[-1].name, re.sub(r"\W", "_", name) + ".csv")
        table = _plain(table if hasattr(table, "to_csv") else _from_polars(table))
        # A line with nothing in it would not count as a row.
        missing = "null" if len(table.columns) == 1 else ""
        table.to_csv(path, index=False, lineterminator="\n", na_rep=missing)
        return path


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _from_polars(table: Any) -> pd.DataFrame:
    """Without PyArrow, which `to_pandas` needs."""
    columns = table.get_columns() if hasattr(table, "get_columns") else [table]
    return pd.DataFrame({it.name or "Close": it.to_list() for it in columns})


def _plain(table: "pd.DataFrame | pd.Series[Any]") -> pd.DataFrame:
    """With one row of headings, and any index that says something as its first column."""
    if isinstance(table, pd.Series):
        table = table.to_frame("Close" if table.name is None else table.name)
    while table.columns.nlevels > 1:
        # As yfinance gives it: the fields of a bar, and below them the ticker.
        levels = range(table.columns.nlevels)
        same = [it for it in levels if table.columns.get_level_values(it).nunique() == 1]
        if not same:
            raise error(
                "the table has several rows of headings",
                'give each asset a table of its own, as in data={"goog": one, "msft": other}',
            )
        table = table.droplevel(same[-1], axis="columns")
    # A heading such as 0 would be read as data, and True as a word.
    headings = [it if isinstance(it, str) else f"column {at}" for at, it in enumerate(table, 1)]
    table = table.set_axis(headings, axis="columns")
    for at, (_, column) in enumerate(table.items()):
        if pd.api.types.infer_dtype(column, skipna=True) == "boolean":
            table.isetitem(at, column.astype("Int8").array)
    if isinstance(table.index, pd.PeriodIndex):
        table = table.to_timestamp()
    if table.index.name is None and pd.api.types.is_integer_dtype(table.index):
        return table
    if table.index.nlevels == 1 and table.index.name is None:
        table = table.rename_axis("Date")
    return table.reset_index(drop=table.index.name in table.columns)
