"""`portfolio` beside backtesting.py, fill by fill, on the histories that it ships.

Wagerlab rounds each fill to a cent and each fee up, and backtesting.py rounds nothing. So worth
may drift by that much a fill, as docs/portfolio.md says. No other difference is allowed for.
"""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import pytest
from backtesting import Backtest, Strategy
from backtesting import test as shipped
from backtesting.lib import crossover

ROOT = Path(__file__).parents[2]
WAGERLAB = Path(os.environ.get("WAGERLAB", ROOT / "target/debug/wagerlab")).resolve()
Fill = tuple[pd.Timestamp, float, float]


@dataclass(frozen=True)
class Study:
    """In when the 10-bar average crosses above the 20-bar one, and out or short when below."""

    data: str
    fill: str
    short: bool = False
    # How far the stop-loss is from the close, as a share. The take-profit is twice as far.
    stop: float = 0
    fee_rate: float = 0


def ours(study: Study, folder: Path) -> tuple[pd.Series, list[Fill]]:
    rules = ""
    for cross, weight in (("above", 1), ("below", -int(study.short))):
        rules += f"[[rule]]\nwhen = 'crosses_{cross}(sma(close, 10), sma(close, 20))'\n"
        rules += f"weight = {weight}\n"
        if study.stop and weight:
            rules += f"stop_loss = 'close * {1 - weight * study.stop}'\n"
            rules += f"take_profit = 'close * {1 + 2 * weight * study.stop}'\n"
    (folder / "rule.toml").write_text(f"game = 'portfolio'\n{rules}")
    data = Path(shipped.__file__).with_name(f"{study.data}.csv")
    keys = {"fill": study.fill, "short": str(study.short).lower(), "fee_rate": study.fee_rate}
    # backtesting.py trades whole shares, and charges no interest on a short position.
    keys |= {"assets.1.lot": 1, "borrow_rate": 0}
    flags = [f"--set=rules.{key}={value}" for key, value in keys.items()]
    command = ["run", "portfolio", "--data", str(data), "-s", "rule.toml", "--shuffles", "0"]
    subprocess.run([WAGERLAB, *command, *flags, "--out", "out"], cwd=folder, check=True)
    trades = pd.read_csv(folder / "out/trades.csv", parse_dates=["date"])
    fills = list(zip(trades["date"], trades["units"], trades["price"], strict=True))
    return pd.read_csv(folder / "out/runs.csv").iloc[0], fills


def theirs(study: Study) -> tuple[Any, list[Fill]]:
    class Crossing(Strategy):  # type: ignore[misc]
        def init(self) -> None:
            self.fast, self.slow = (self.I(shipped.SMA, self.data.Close, n) for n in (10, 20))

        def next(self) -> None:
            side = crossover(self.fast, self.slow) * 1 - crossover(self.slow, self.fast) * 1
            if not side:
                return
            self.position.close()
            close, reach = self.data.Close[-1], side * study.stop
            levels = {"sl": close * (1 - reach), "tp": close * (1 + 2 * reach)} if reach else {}
            if side > 0:
                self.buy(**levels)
            elif study.short:
                self.sell(**levels)

    data = getattr(shipped, study.data)
    on_close = study.fill == "close"
    result = Backtest(
        data, Crossing, cash=10_000, commission=study.fee_rate, trade_on_close=on_close
    ).run()
    fills: list[Fill] = []
    for trade in (*result._strategy.closed_trades, *result._strategy.trades):
        fills.append((trade.entry_time, trade.size, trade.entry_price))
        if trade.exit_price is not None:
            fills.append((trade.exit_time, -trade.size, trade.exit_price))
    return result, fills


@pytest.mark.parametrize(
    ("study", "final", "within", "trades", "drawdown"),
    [
        (Study("GOOG", "close"), 71_924.92, 0, 46, 0.22737),
        (Study("GOOG", "next_open"), 75_645.99, 0, 46, 0.18935),
        (Study("EURUSD", "close"), 10_761.20, 1.31, 131, 0.02958),
    ],
)
def test_the_known_answers(
    study: Study, final: float, within: float, trades: int, drawdown: float, tmp_path: Path
) -> None:
    run, _ = ours(study, tmp_path)
    assert run["final"] == pytest.approx(final, abs=within + 0.001)
    assert run["trades"] == trades
    assert run["max_drawdown"] == pytest.approx(drawdown, abs=1e-5)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "study",
    [
        Study("GOOG", "close"),
        Study("GOOG", "next_open"),
        Study("GOOG", "close", short=True),
        Study("GOOG", "next_open", short=True),
        Study("GOOG", "next_open", stop=0.05),
        Study("GOOG", "next_open", short=True, stop=0.03),
        Study("GOOG", "next_open", short=True, fee_rate=0.002),
    ],
    ids=str,
)
def test_every_fill_is_the_same(study: Study, tmp_path: Path) -> None:
    (run, fills), (result, expected) = ours(study, tmp_path), theirs(study)
    assert [fill[:2] for fill in fills] == [fill[:2] for fill in expected]
    assert [fill[2] for fill in fills] == pytest.approx([fill[2] for fill in expected], rel=1e-12)
    rounding = len(fills) * (0.005 * bool(study.stop) + 0.01 * bool(study.fee_rate))
    assert run["final"] == pytest.approx(result["Equity Final [$]"], abs=rounding + 0.001)
    assert run["trades"] == result["# Trades"]
    assert run["trade_win_rate"] == pytest.approx(result["Win Rate [%]"] / 100, abs=1e-6)
    assert run["max_drawdown"] == pytest.approx(-result["Max. Drawdown [%]"] / 100, abs=1e-4)


def test_on_finer_prices_only_the_cents_differ(tmp_path: Path) -> None:
    """A unit costs about a dollar, so the rounded cents now and then buy one more or one less."""
    study = Study("EURUSD", "close")
    (run, fills), (result, expected) = ours(study, tmp_path), theirs(study)
    assert [(date, price) for date, _, price in fills] == [(it[0], it[2]) for it in expected]
    assert [fill[1] for fill in fills] == pytest.approx([fill[1] for fill in expected], abs=1)
    assert run["final"] == pytest.approx(result["Equity Final [$]"], abs=0.005 * len(fills))
