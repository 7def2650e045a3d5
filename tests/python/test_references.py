"""Universes, orders, figures and plans of spending, beside other libraries and slow models."""

import os
import shlex
import subprocess
from pathlib import Path

import empyrical
import numpy as np
import pandas as pd
import pytest
from backtesting import Backtest, Strategy
from backtesting import test as shipped

ROOT = Path(__file__).parents[2]
WAGERLAB = Path(os.environ.get("WAGERLAB", ROOT / "target/debug/wagerlab")).resolve()
GOOG = Path(shipped.__file__).with_name("GOOG.csv")


@pytest.fixture
def play(tmp_path, monkeypatch):
    """Runs a command in an empty folder, and gives a reader of the tables that it wrote."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        words = [WAGERLAB, "run", *shlex.split(line), "--out", "out", "--force"]
        done = subprocess.run(words, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return lambda name: pd.read_csv(f"out/{name}.csv")

    return run


def walks(seed, assets, bars, drifts=0.0003):
    steps = np.random.default_rng(seed).normal(drifts, 0.015, (bars, assets))
    dates = pd.bdate_range("2015-01-01", periods=bars, name="Date")
    names = [f"T{asset}" for asset in range(assets)]
    return pd.DataFrame(100 * np.exp(np.cumsum(steps, 0)), dates, names).round(4)


def with_listings(closes):
    """Two assets are listed late, two are delisted, and two have holidays of their own."""
    closes, bars = closes.copy(), len(closes)
    closes.iloc[: bars // 5, 0] = closes.iloc[: bars // 2, 1] = np.nan
    closes.iloc[bars * 3 // 5 :, 2] = closes.iloc[bars * 4 // 5 :, 0] = np.nan
    closes.iloc[7:-1:9, 3] = closes.iloc[10:-1:20, 4] = np.nan
    return closes


def slow_rotation(closes, top, lookback, every, cash):
    """The worth on each bar, with orders filled at the close and no borrowing."""
    prices = closes.ffill().where(closes.bfill().notna())
    ranks = (prices / prices.shift(lookback)).rank(axis=1, ascending=False, method="first")
    units, waiting, worths = pd.Series(0.0, closes.columns), {}, []
    for bar, date in enumerate(closes.index):
        price = prices.loc[date].fillna(0)
        worths.append(worth := cash + units @ price)
        if bar % every == 0:
            waiting = dict((ranks.loc[date] <= top) / top)
        due = {it: waiting.pop(it) for it in list(waiting) if closes.loc[date, it] > 0}
        more = pd.Series({it: due[it] * worth - units[it] * price[it] for it in due}, dtype=float)
        room, wanted = cash - more[more < 0].sum(), more[more > 0].sum()
        more[more > 0] *= min(1, room / wanted) if wanted else 1
        units[more.index] += more / price[more.index]
        cash -= more.sum()
        if bar + 1 < len(closes):
            leaving = prices.iloc[bar + 1].isna() & (price > 0)
            cash += units[leaving] @ price[leaving]
            units[leaving] = 0
    return worths


@pytest.mark.parametrize(("seed", "top", "every"), [(1, 3, 5), (2, 1, 1), (3, 4, 21), (4, 2, 10)])
def test_a_rotation_with_listings_equals_a_plain_model(play, seed, top, every):
    closes = with_listings(walks(seed, 7, 400, drifts=[0.006, 0.002, 0.005, 0.002, 0.002, 0, 0]))
    closes.to_csv("wide.csv")
    strategy = f"rotation:top={top},lookback=30,every={every}"
    table = play(f"portfolio --data wide.csv --assets all -s {strategy} --set rules.start=1e9")
    assert list(table("trace").worth) == pytest.approx(
        slow_rotation(closes, top, 30, every, 1e9), rel=1e-8
    )
    assert "delisted" in set(table("trades").reason)


def test_the_choice_among_assets_is_judged(play):
    """On noise about one in twenty has a p of at most 0.05, and lasting leaders are found."""

    def p_value(closes):
        with_listings(closes).to_csv("wide.csv")
        strategy = "rotation:top=2,lookback=40,every=5"
        play(f"portfolio --data wide.csv --assets all -s {strategy} --shuffles 99")
        return pd.read_json("out/summary.json", typ="series").luck_test[0]["p_value"]

    on_noise = np.array([p_value(walks(seed, 6, 400)) for seed in range(100)])
    assert (on_noise <= 0.05).sum() <= 10
    # The lead changes hands each 150 bars, and the market as a whole has no trend to time.
    turns = np.random.default_rng(0).permuted(np.tile([1, 1, 0, 0, -1, -1], (10, 1)), axis=1)
    assert p_value(walks(0, 6, 1500, 0.004 * turns.repeat(150, axis=0))) <= 0.02


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize(
    ("key", "theirs", "sign"), [("limit", "limit", -1), ("trigger", "stop", 1)]
)
def test_limit_and_stop_orders_fill_as_in_backtesting_py(play, side, key, theirs, sign):
    """In and out again, each time by an order that is 1% from the close and lasts a bar."""

    class Orders(Strategy):
        def init(self):
            pass

        def next(self):
            for order in self.orders:
                order.cancel()
            way = -side if self.position else side
            level = {theirs: self.data.Close[-1] * (1 + 0.01 * sign * way)}
            (self.buy if way > 0 else self.sell)(size=10, **level)

    Path("rule.toml").write_text(
        f"game = 'portfolio'\nlet.way = 'if(units == 0, {side}, {-side})'\n[[rule]]\n"
        f"buy = '10 * (way > 0)'\nsell = '10 * (way < 0)'\n"
        f"{key} = 'close * (1 + {0.01 * sign} * way)'"
    )
    keys = "--set rules.short=true --set rules.borrow_rate=0 --set rules.start=1e6"
    table = play(f"portfolio --data {GOOG} -s rule.toml {keys} --shuffles 0")
    ours, trades = table("round_trips"), Backtest(shipped.GOOG, Orders, cash=1e6).run()._trades
    # backtesting.py decides nothing on the first bar.
    ours, trades = ours[ours.opened >= "2005"], trades[trades.EntryTime >= "2005"]
    assert len(ours) == len(trades) > 300
    assert list(pd.to_datetime(ours.opened)) == list(trades.EntryTime)
    assert list(pd.to_datetime(ours.closed)) == list(trades.ExitTime)
    assert list(ours.entry_price) == pytest.approx(list(trades.EntryPrice), rel=1e-9)
    assert list(ours.exit_price) == pytest.approx(list(trades.ExitPrice), rel=1e-9)
    assert list(ours.profit) == pytest.approx(list(trades.PnL), abs=0.0101)


@pytest.mark.parametrize("benchmark", ["T1", None])
def test_the_figures_equal_empyricals(play, benchmark):
    closes = walks(5, 4, 241)
    closes.index = pd.date_range("2000-01-31", periods=241, freq="ME", name="Date")
    closes.to_csv("wide.csv")
    key = f"--set rules.benchmark={benchmark}" if benchmark else ""
    table = play(
        f"portfolio --data wide.csv --assets all -s rotation:top=2 --set rules.start=1e9 {key}"
    )
    returns, run = table("returns").iloc[:, 1], table("runs").iloc[0]
    assert list(returns) == pytest.approx(list(table("trace").worth.pct_change()[1:]), abs=1e-9)
    moves = closes.pct_change().iloc[1:].reset_index(drop=True)
    market, year = moves[benchmark] if benchmark else moves.mean(axis=1), {"annualization": 12}
    alpha, beta = empyrical.alpha_beta(returns, market, **year)
    growth = (1 + pd.concat([pd.Series([0.0]), returns])).cumprod()
    is_below = growth < growth.cummax()
    expected = {
        "cagr": empyrical.cagr(returns, **year),
        "volatility": empyrical.annual_volatility(returns, **year),
        "sharpe": empyrical.sharpe_ratio(returns, **year),
        "sortino": empyrical.sortino_ratio(returns, **year),
        "max_drawdown": -empyrical.max_drawdown(returns),
        "calmar": empyrical.calmar_ratio(returns, **year),
        "alpha": alpha,
        "beta": beta,
        "longest_drawdown": is_below.groupby((~is_below).cumsum()).sum().max(),
    }
    assert dict(run[list(expected)]) == pytest.approx(expected, abs=1e-6)


def guyton_and_klinger(rate):
    last = {}

    def withdrawal(worth, level, years_left):
        amount = rate * worth
        if last:
            amount = last["amount"] * level / last["level"]
            if worth < last["left"] and amount / worth > rate:
                amount = last["amount"]  # the withdrawal rule
            if amount / worth > 1.2 * rate and years_left > 15:
                amount *= 0.9  # the capital preservation rule
            elif amount / worth < 0.8 * rate:
                amount *= 1.1  # the prosperity rule
        last.update(amount=amount, level=level, left=worth - amount)
        return amount

    return withdrawal


def variable_percentage(worth, _level, years_left):
    """The share at which equal payments at the start of each year end with nothing."""
    return worth / sum(1.038**-year for year in range(years_left))


@pytest.mark.parametrize(
    ("strategy", "plan"),
    [
        ("guardrails:rate=6%,", lambda: guyton_and_klinger(0.06)),
        ("vpw:", lambda: variable_percentage),
        ("spend-fixed:rate=4.5%,", lambda: lambda worth, level, years_left: 45_000 * level),
        ("spend-share:", lambda: lambda worth, level, years_left: 0.04 * worth),
    ],
)
def test_a_plan_of_spending_equals_a_slow_model_from_every_start(play, strategy, plan):
    file = ROOT / "scenarios/synthetic-months.csv"
    months = pd.read_csv(file, skiprows=1, index_col=0)
    table = play(
        f"spending --data {file} --set rules.inflation=CPI -s {strategy}stocks=0.6,bonds=0.4"
    )
    expected = []
    for start in range(len(months) - 360):
        years, withdrawal = months.iloc[start : start + 361 : 12].to_numpy(), plan()
        worth, incomes, lasts = 1e6, [], True
        for year in range(30):
            level = years[year, 2] / years[0, 2]
            due = withdrawal(worth, level, 30 - year) if lasts else 0
            lasts &= due <= worth + 1e-6
            incomes.append(min(due, worth) / level)
            worth = max(worth - due, 0) * (years[year + 1, :2] / years[year, :2]) @ [0.6, 0.4]
        left = worth * years[0, 2] / years[30, 2]
        expected.append([sum(incomes), min(incomes), left, lasts])
    runs, expected = table("runs"), np.array(expected)
    ours = runs[["income", "lowest_income", "real_final"]].to_numpy()
    assert ours == pytest.approx(expected[:, :3], abs=3)
    assert list(runs.start_date) == list(months.index[:-360])
    assert list(runs.end != "ruin") == list(expected[:, 3] == 1)
    assert table("summary").success_rate[0] == pytest.approx(expected[:, 3].mean(), abs=1e-6)
