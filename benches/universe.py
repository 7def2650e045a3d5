"""A monthly rotation over a folder of price files, as bt and vectorbt play it."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

BARS, TOP, LOOKBACK, EVERY, START = 5000, 10, 252, 21, 10_000
STRATEGY = f"rotation:top={TOP},lookback={LOOKBACK},every={EVERY}"


def write_folder(folder: Path, assets: int) -> None:
    """Seeded random walks of daily closes, in whole cents."""
    folder.mkdir()
    dates = pd.bdate_range("2005-01-03", periods=BARS, name="Date")
    for asset in range(assets):
        steps = np.random.default_rng(asset).normal(0.0002, 0.01, BARS)
        closes = pd.DataFrame({"Close": 500 * np.exp(np.cumsum(steps))}, dates)
        closes.to_csv(folder / f"S{asset:03}.csv", float_format="%.2f")


def closes_in(folder: Path) -> pd.DataFrame:
    read = {
        file.stem: pd.read_csv(file, index_col=0, parse_dates=True, date_format="%Y-%m-%d")["Close"]
        for file in sorted(folder.iterdir())
    }
    return pd.DataFrame(read)


def targets(closes: pd.DataFrame) -> pd.DataFrame:
    """The weights on each day of rebalancing."""
    gains = (closes / closes.shift(LOOKBACK)).iloc[::EVERY]
    return (gains.rank(axis=1, ascending=False, method="first") <= TOP) / TOP


def with_bt(folder: Path) -> float:
    """The final worth, by bt's own steps for a rotation."""
    import bt

    closes = closes_in(folder)
    algos = [
        bt.algos.RunAfterDays(LOOKBACK),
        bt.algos.RunEveryNPeriods(EVERY),
        bt.algos.SelectAll(),
        bt.algos.SelectMomentum(TOP, lookback=LOOKBACK * pd.offsets.BDay()),
        bt.algos.WeighEqually(),
        bt.algos.Rebalance(),
    ]
    backtest = bt.Backtest(
        bt.Strategy("rotation", algos), closes, initial_capital=START, integer_positions=False
    )
    bt.run(backtest)
    return float(backtest.strategy.value)


def with_bt_and_pandas(folder: Path) -> float:
    """The same with the weights worked out beforehand and no statistics, which is its quickest."""
    import bt

    closes = closes_in(folder)
    weights = targets(closes)
    algos = [bt.algos.WeighTarget(weights.where(weights > 0)), bt.algos.Rebalance()]
    backtest = bt.Backtest(
        bt.Strategy("rotation", algos), closes, initial_capital=START, integer_positions=False
    )
    backtest.run()
    return float(backtest.strategy.value)


def with_vectorbt(folder: Path) -> float:
    import vectorbt as vbt

    closes = closes_in(folder)
    portfolio: Any = vbt.Portfolio.from_orders(
        closes,
        targets(closes).reindex(closes.index),
        size_type="targetpercent",
        init_cash=START,
        cash_sharing=True,
        call_seq="auto",
    )
    return float(portfolio.final_value())
