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
from typing import Any, TypeGuard

import numpy as np

from ._errors import checked_text, error
from ._tables import is_table, of_tickers, plain


def is_listing(value: object) -> TypeGuard[Iterable[Any]]:
    """Whether it holds several values, as a list does and a text does not."""
    is_one = isinstance(value, str | bytes) or getattr(value, "ndim", 1) == 0
    return isinstance(value, Iterable) and not is_one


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
        return checked_text(key, value if isinstance(value, str) else self.toml(value, key))

    def settings(self, value: object, key: str) -> Iterator[tuple[str, str]]:
        """A dotted key for each value, so that the rest of a table stays as it is."""
        if key in ("rules.inflation", "rules.cash_rate") and is_table(value):
            file = self.file(value, key.removeprefix("rules."))
            yield key, self.toml({"file": file}, key)
        elif isinstance(value, Mapping):
            for name, inner in value.items():
                yield from self.settings(inner, f"{key}.{name}")
        else:
            yield checked_text("rules", key), self.typed(value, key)

    def document(self, table: Mapping[str, Any]) -> str:
        return checked_text("scenario", "".join(f"{pair}\n" for pair in self._pairs(table)))

    def _pairs(self, table: Mapping[Any, Any]) -> Iterator[str]:
        for key, value in table.items():
            if value is not None:
                bare = re.fullmatch(r"[\w-]+", str(key), re.ASCII)
                name = str(table.get("name", "data")) if key == "file" else str(key)
                yield f"{key if bare else _quoted(str(key))} = {self.toml(value, name)}"

    def toml(self, value: object, key: str) -> str:
        if isinstance(value, np.ndarray) and value.ndim == 0:
            value = value.item()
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
        if is_listing(value):
            return "[" + ", ".join(self.toml(item, key) for item in value) + "]"
        raise error(
            f"`{key}` cannot be a {type(value).__name__}", "give a number, a text, a list or a dict"
        )

    def file(self, table: Any, name: str) -> Path:
        """A CSV file of `table`. The results keep a copy of it under this `name`."""
        self._folders.append(TemporaryDirectory(prefix="wagerlab-"))
        path = Path(self._folders[-1].name, re.sub(r"\W", "_", name)[:60] + ".csv")
        if (tickers := of_tickers(table)) is not None:
            tickers.to_csv(path, lineterminator="\n", errors="replace")
            return path
        table = plain(table)
        # A line with nothing in it would not count as a row.
        missing = "null" if len(table.columns) == 1 else ""
        table.to_csv(path, index=False, lineterminator="\n", na_rep=missing, errors="replace")
        return path


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
