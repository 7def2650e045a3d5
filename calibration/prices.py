"""Histories of prices, and the claim of real timing.

But for the trend, no return here can be foreseen by anyone who could trade on it.
"""

import datetime
import itertools
import math
import operator
import random
import statistics
from collections.abc import Callable, Sequence
from typing import Any

from .frame import ALLOWED, Case, Row

BARS = 1000
#: A storm can halve the price in a day, and that is no split.
NO_SPLITS = ("--set", "rules.splits=none")
History = Callable[[random.Random], list[float]]


def compounded(returns: Sequence[float]) -> list[float]:
    """The closes that start at 100 and move by these returns."""
    factors = (1 + move for move in returns)
    return list(itertools.accumulate(factors, operator.mul, initial=100.0))


def random_walk(luck: random.Random, bars: int = BARS) -> list[float]:
    """Independent returns, with the drift and the volatility of a stock index."""
    return compounded([luck.gauss(0.0003, 0.01) for _ in range(bars)])


def storms_after_falls(luck: random.Random) -> list[float]:
    """GJR-GARCH(1, 1), whose volatility rises more after a fall than after a rise."""
    variance, returns = 1e-4, []
    for _ in range(BARS):
        shock = luck.gauss(0, math.sqrt(variance))
        returns.append(0.0003 + max(shock, -0.5))
        variance = 2e-6 + (0.01 + 0.18 * (shock < 0)) * shock**2 + 0.88 * variance
    return compounded(returns)


def monthly_averages(luck: random.Random) -> list[float]:
    """Each price is the mean of 21 days of a random walk."""
    days = random_walk(luck, 21 * 600)
    return [statistics.fmean(days[first : first + 21]) for first in range(0, 21 * 600, 21)]


def bid_and_ask(luck: random.Random) -> list[float]:
    """Each close is half a percent above or below a random walk."""
    return [price * luck.choice((0.995, 1.005)) for price in random_walk(luck)]


def calm_with_crashes(luck: random.Random) -> list[float]:
    """Small steady gains, which a rare crash takes back."""
    crashes = [-0.12 * (luck.random() < 0.005) for _ in range(BARS)]
    return compounded([luck.gauss(0.0008, 0.003) + crash for crash in crashes])


def thinly_traded(luck: random.Random) -> list[float]:
    """A random walk that trades on one day in three, and repeats its last price on the others."""
    closes = random_walk(luck)
    for bar in range(1, len(closes)):
        if luck.random() < 2 / 3:
            closes[bar] = closes[bar - 1]
    return closes


def trend(luck: random.Random) -> list[float]:
    """A drift of 0.3% a bar, which changes its sign every 75 bars."""
    drifts = [0.003 if bar // 75 % 2 == 0 else -0.003 for bar in range(BARS)]
    return compounded([luck.gauss(drift, 0.01) for drift in drifts])


def price_file(case: Case, **columns: Sequence[float]) -> str:
    """Saves these columns beside a date for each day."""
    lines = [",".join(["Date", *columns])]
    for day, values in enumerate(zip(*columns.values(), strict=True)):
        date = datetime.date(2000, 1, 1) + datetime.timedelta(days=day)
        lines.append(",".join([str(date), *(f"{value:.4f}" for value in values)]))
    return case.write("prices.csv", "\n".join(lines) + "\n")


def rule_file(case: Case, weight: str, parameters: str = "") -> str:
    """Saves a rule that trades to this weight on every bar."""
    text = f'game = "portfolio"\n[params]\n{parameters}\n[[rule]]\nweight = "{weight}"\n'
    return case.write("rule.toml", text)


def finds_timing(case: Case, data: str, *arguments: str) -> bool:
    """Whether `run` calls the timing of any strategy real."""
    answer = case.wagerlab("run", "portfolio", "--data", data, *NO_SPLITS, *arguments)
    return any(test["edge"] for test in answer["luck_test"])


def played(history: History, weight: str) -> Callable[[Case], bool]:
    """The case of one rule on one kind of history."""

    def is_claimed(case: Case) -> bool:
        data = price_file(case, Close=history(case.luck))
        return finds_timing(case, data, "-s", rule_file(case, weight))

    return is_claimed


def usual_rules(case: Case) -> bool:
    """The built-in trading rules, side by side."""
    return finds_timing(case, price_file(case, Close=storms_after_falls(case.luck)))


def tune_dips(case: Case, *arguments: str) -> Any:
    """The answer of a search for the best dip to buy."""
    data = price_file(case, Close=storms_after_falls(case.luck))
    rule = rule_file(case, "close < (1 - dip) * highest(close, bars)", "dip = 0.03\nbars = 20")
    grid = ["--vary", "dip=0.01,0.02,0.04", "--vary", "bars=5,20"]
    command = ["tune", "portfolio", "--data", data, *NO_SPLITS, "-s", rule]
    return case.wagerlab(*command, *grid, *arguments)


def tuned_dips(case: Case) -> bool:
    """Whether the winner has an edge on the bars that the search did not see."""
    return tune_dips(case)["edge"] is True


def searched_dips(case: Case) -> bool:
    """Whether the search beats the same search on noise."""
    p_value = tune_dips(case, "--shuffles", "99")["search_p_value"]
    return p_value is not None and p_value <= ALLOWED


def saver(case: Case) -> bool:
    """Monthly deposits into a mix that is rebalanced, from nothing."""
    data = price_file(case, Close=storms_after_falls(case.luck))
    plan = ["--set", "rules.start=0", "--set", "rules.flow=if(new_month, 500, 0)"]
    return finds_timing(case, data, "-s", "mix:prices=0.6", *plan)


def leaked_column(case: Case) -> bool:
    """A signal that is tomorrow's return under as much noise again."""
    closes = random_walk(case.luck)
    signal = [
        late / close - 1 + case.luck.gauss(0, 0.01) for close, late in itertools.pairwise(closes)
    ]
    data = price_file(case, Close=closes[:-1], Signal=signal)
    return finds_timing(case, data, "-s", rule_file(case, "signal > 0"))


def crossover_on_a_trend(case: Case) -> bool:
    """The built-in `crossover`, with its own parameters."""
    return finds_timing(case, price_file(case, Close=trend(case.luck)), "-s", "crossover")


DIPS = "close < 0.97 * highest(close, 20)"
BY_VOLATILITY = "min(1, 0.007 / stdev(close / lag(close, 1), 20))"
STORMY = "Prices whose volatility rises after falls"
TIMING = "real timing"

ROWS: list[Row] = [
    Row("prices/dips", f"{STORMY}: buying dips", TIMING, played(storms_after_falls, DIPS)),
    Row("prices/tune", "The same: `tune` of that rule", "real edge", tuned_dips, quick=5),
    Row("prices/search", "The same: `tune --shuffles`", "beats noise", searched_dips, quick=5),
    Row(
        "prices/sizing",
        "The same: sizing by volatility",
        TIMING,
        played(storms_after_falls, BY_VOLATILITY),
        quick=0,
    ),
    Row("prices/usual", "The same: the four usual rules", f"any {TIMING}", usual_rules, quick=0),
    Row("prices/saver", "The same: depositing and rebalancing", TIMING, saver, quick=5),
    Row(
        "prices/averages",
        "Monthly averages: following the last move",
        TIMING,
        played(monthly_averages, "last_change > 0"),
        quick=5,
    ),
    Row(
        "prices/bounce",
        "Closes that bounce between bid and ask: fading the last move",
        TIMING,
        played(bid_and_ask, "last_change < 0"),
        quick=5,
    ),
    Row("prices/leak", "A column made from tomorrow's price", TIMING, leaked_column, quick=5),
    Row(
        "prices/crashes",
        "A further kind: staying in until the price falls, on calm gains with rare crashes",
        TIMING,
        played(calm_with_crashes, "close > sma(close, 10)"),
        quick=0,
    ),
    Row(
        "prices/stale",
        "A further kind: following a price that stands still on two days in three",
        TIMING,
        played(thinly_traded, "close > lag(close, 3)"),
        quick=0,
    ),
    Row(
        "prices/trend",
        "A drift of 0.3% a bar that turns every 75 bars: `crossover`",
        TIMING,
        crossover_on_a_trend,
        power=0.9,
        quick=10,
    ),
]
