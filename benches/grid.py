"""A grid of moving-average crossovers on one price history, as vectorbt sweeps it."""

import datetime
from pathlib import Path
from typing import Any

import numpy as np

ROWS = 2148
FAST, SLOW = range(2, 52), range(52, 102)
VARY = f"--vary fast={FAST[0]}..{FAST[-1]}:1 --vary slow={SLOW[0]}..{SLOW[-1]}:1"


def write_history(path: Path, rows: int = ROWS) -> None:
    """A seeded random walk in whole cents, a row a day, or a minute if it is long."""
    steps = np.random.default_rng(1).normal(0.0, 0.02 * (ROWS / rows) ** 0.5, rows)
    first = datetime.datetime(2004, 8, 19)
    days = (
        first + datetime.timedelta(minutes=row)
        if rows > ROWS
        else first.date() + datetime.timedelta(row)
        for row in range(rows)
    )
    closes = 100 * np.exp(np.cumsum(steps))
    lines = (f"{day},{close:.2f}\n" for day, close in zip(days, closes, strict=True))
    path.write_text("date,close\n" + "".join(lines))


def with_vectorbt(path: Path, sharpe: bool) -> Any:
    """Each point's final worth, and its Sharpe ratio if asked. Each average is worked out once."""
    import pandas as pd
    import vectorbt as vbt

    close = pd.read_csv(path)["close"]
    means = vbt.MA.run(close, [*FAST, *SLOW]).ma.to_numpy()
    fast, slow = means[:, : len(FAST)], means[:, len(FAST) :]
    rising = (fast[:, :, None] > slow[:, None, :]).reshape(len(close), -1)
    portfolio = vbt.Portfolio.from_signals(
        close, rising, ~rising, init_cash=1000, size_granularity=1, freq="1D"
    )
    if sharpe:
        portfolio.sharpe_ratio()
    return portfolio.final_value().to_numpy()
