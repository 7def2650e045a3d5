"""DataFrames and Series, of pandas or of Polars, as the plain tables that a data file holds."""

from typing import Any, cast

import pandas as pd

from ._errors import error

# What yfinance and pandas-datareader call the level of their columns that names the assets.
_TICKER_LEVELS = {"ticker", "tickers", "symbol", "symbols"}


def is_table(value: object) -> bool:
    """Whether it is a DataFrame or a Series."""
    kinds = {kind.__name__ for kind in type(value).__mro__}
    return not kinds.isdisjoint(["DataFrame", "Series"])


def of_tickers(table: object) -> pd.DataFrame | None:
    """With its columns under a field and a ticker, as yfinance has them, if it holds several."""
    if not isinstance(table, pd.DataFrame) or (level := _ticker_level(table.columns)) is None:
        return None
    tickers = table.columns.get_level_values(level).map(str)
    if tickers.nunique() < 2 or table.columns.nlevels > 2:
        return None
    is_lone = table.columns.nlevels == 1
    fields = ["Close"] * len(tickers) if is_lone else table.columns.get_level_values(1 - level)
    columns = pd.MultiIndex.from_arrays([fields, tickers], names=["Price", "Ticker"])
    if columns.has_duplicates:
        ticker = columns[columns.duplicated()][0][1]
        raise error(f"several columns are headed `{ticker}`", "keep one of them")
    # The tickers share their columns, so each has some that are only the others'.
    table = table.set_axis(columns, axis="columns").dropna(how="all", axis="columns")
    for ticker in tickers.difference(table.columns.get_level_values("Ticker")):
        raise error(f"the table has no prices of `{ticker}`", "download it again, or drop it")
    if isinstance(table.index, pd.PeriodIndex):
        table = table.to_timestamp()
    return table.rename_axis("Date")


def _ticker_level(columns: "pd.Index[Any]") -> int | None:
    """By its name, or else as the other level beside the one that has a close."""
    for level, name in enumerate(columns.names):
        if str(name).lower() in _TICKER_LEVELS:
            return level
    has_close = [
        any("close" in str(heading).lower() for heading in columns.get_level_values(level))
        for level in range(columns.nlevels)
    ]
    return has_close.index(False) if sorted(has_close) == [False, True] else None


def plain(table: Any) -> pd.DataFrame:
    """With one row of headings, and any index that says something as its first column."""
    if isinstance(table, pd.Series):
        table = table.to_frame("Close" if table.name is None else table.name)
    frame = _with_one_level(table if isinstance(table, pd.DataFrame) else _from_polars(table))
    # A heading such as 0 would be read as data, and True as a word.
    headings = [
        heading if isinstance(heading, str) else f"column {position}"
        for position, heading in enumerate(frame, 1)
    ]
    frame = frame.set_axis(headings, axis="columns")
    for position, (_, column) in enumerate(frame.items()):
        if pd.api.types.infer_dtype(column, skipna=True) == "boolean":
            frame.isetitem(position, column.astype("Int8").array)
    if isinstance(frame.index, pd.PeriodIndex):
        frame = frame.to_timestamp()
    if frame.index.name is None and pd.api.types.is_integer_dtype(frame.index):
        return frame
    if frame.index.nlevels == 1 and frame.index.name is None:
        frame = frame.rename_axis("Date")
    if frame.index.nlevels == 2 and None in frame.index.names:
        # As `stack` leaves prices by date and ticker.
        names = [
            name or ("Date" if isinstance(level, pd.DatetimeIndex) else "Symbol")
            for name, level in zip(
                frame.index.names, cast(pd.MultiIndex, frame.index).levels, strict=True
            )
        ]
        frame = frame.rename_axis(names)
    return frame.reset_index(drop=frame.index.name in frame.columns, allow_duplicates=True)


def _from_polars(table: Any) -> pd.DataFrame:
    """Without PyArrow, which `to_pandas` needs."""
    if not hasattr(table, "get_columns") and not hasattr(table, "to_list"):
        raise error(f"the table is from {type(table).__module__}", "give one of pandas or Polars")
    columns = table.get_columns() if hasattr(table, "get_columns") else [table]
    return pd.DataFrame({column.name or "Close": column.to_list() for column in columns})


def _with_one_level(table: pd.DataFrame) -> pd.DataFrame:
    """Drops the rows of headings that are the same for all columns, such as a lone ticker."""
    while table.columns.nlevels > 1:
        levels = range(table.columns.nlevels)
        same = [level for level in levels if table.columns.get_level_values(level).nunique() == 1]
        if not same:
            raise error(
                "the table has several rows of headings",
                'give each asset a table of its own, as in data={"goog": one, "msft": other}',
            )
        tickers = _ticker_level(table.columns)
        table = table.droplevel(tickers if tickers in same else same[-1], axis="columns")
    return table
