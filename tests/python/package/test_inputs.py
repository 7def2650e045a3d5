"""What other libraries hand over, and what users get wrong."""

import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import wagerlab as wl

pytestmark = pytest.mark.filterwarnings("ignore::wagerlab.Warning")

DATES = pd.date_range("2024-01-01", periods=4, name="Date")
SMALL = {"runs": 5, "days": 3}


def bars(closes, dates=DATES):
    return pd.DataFrame({"Close": closes, "Open": closes, "Volume": 1000}, dates)


def download(tables, group_by="column"):
    """Joined as `yfinance.download` joins them."""
    joined = pd.concat(tables, axis=1, sort=True, names=["Ticker", "Price"])
    return joined.swaplevel(axis=1).sort_index(axis=1) if group_by == "column" else joined


def test_each_ticker_of_a_download_is_an_asset():
    tables = {"BRK-B": bars([100, 102, 105, 110.0]), "^GSPC": bars([50, 51, 54, 60.0])}
    whole = download(tables)
    unnamed = whole.rename_axis([None, None], axis=1)
    for data in [whole, download(tables, "ticker"), unnamed, whole["Close"], whole[["Close"]]]:
        result = wl.run("portfolio", "mix:brk_b=0.5,gspc=0.25", data=data, rules={"start": 1000})
        first = result.trades.drop_duplicates("asset").set_index("asset").price
        assert first.to_dict() in ({"BRK-B": 100, "^GSPC": 50}, {"BRK-B": 102, "^GSPC": 51})


def test_every_shape_of_frame_is_the_same_universe():
    wide = pd.DataFrame({"A-1": [np.nan, 10, 12, 15], "B": [20, 22, 21, np.nan]}, DATES)
    long = wide.rename_axis(index="date", columns="symbol").stack().dropna().rename("close")
    tickers = download({name: wide[[name]].set_axis(["Close"], axis=1).dropna() for name in wide})
    shapes = [(wide, "all"), (wide, ["A-1", "B"]), (long, None), (long.reset_index(), None)]
    shapes += [(wide.stack(), None)]
    for data, assets in [*shapes, (tickers, None)]:
        result = wl.run("portfolio", "rebalance:share=1,every=1", data=data, assets=assets)
        # All in B, then half in each, and then B's half is sold for being delisted.
        third = 11_000 * (12 / 10 + 21 / 22) / 2
        assert result.runs.final[0] == pytest.approx(third * (1 + 15 / 12) / 2, abs=0.02)
        assert list(result.round_trips[["asset", "reason"]].iloc[0]) == ["B", "delisted"]


def test_a_series_may_be_the_price_index():
    prices, index = bars([100, 102, 105, 110.0]), pd.Series([50, 51, 52, 55.0], DATES)
    result = wl.run("portfolio", "cash", data=prices, rules={"inflation": index})
    assert result.runs.real_final[0] == pytest.approx(10_000 / 1.1, abs=0.005)


def test_quantstats_takes_the_returns_as_they_are(root):
    import quantstats

    result = wl.run("portfolio", ["hold", "rsi"], data=root / "scenarios/synthetic-prices.csv")
    assert isinstance(result.returns.index, pd.DatetimeIndex)
    for _, run in result.runs.iterrows():
        returns = result.returns[run.strategy]
        assert quantstats.stats.comp(returns) == pytest.approx(run.final / 10_000 - 1)
        assert quantstats.stats.max_drawdown(returns) == pytest.approx(-run.max_drawdown, abs=1e-6)


def test_one_ticker_is_one_table_and_a_failed_one_is_named():
    table = bars([100, 102, 105, 110.0])
    expected = wl.run("portfolio", "hold", data=table).summary
    for group_by in ["column", "ticker"]:
        assert wl.run("portfolio", "hold", data=download({"A": table}, group_by)).summary.equals(
            expected
        )
    with pytest.raises(wl.Error, match="no prices of `GONE`"):
        wl.run("portfolio", "hold", data=download({"A": table, "GONE": table * np.nan}))


def test_a_workbook_is_data(root):
    rules = {"assets.1.sheet": "Prices"}
    result = wl.run("portfolio", "hold", data=root / "tests/workbooks/prices.xlsx", rules=rules)
    assert list(result.trace.close) == [100.125, 110.125, 120.375]
    with pytest.raises(wl.Error, match="unknown sheet `Trace`"):
        wl.analyze(root / "tests/workbooks/prices.xlsx", sheet="Trace")


def test_a_result_outlasts_a_change_of_folder(root, files):
    shutil.copy(root / "scenarios/synthetic-prices.csv", "prices.csv")
    shutil.copy(root / "strategies/portfolio/crossover.toml", "mine.toml")
    result = wl.run("portfolio", ["hold", "mine.toml"], data="prices.csv", out="first")
    os.mkdir("elsewhere")
    os.chdir("elsewhere")
    assert len(result.trades) > 0 and result.html == Path("../first/report.html").read_text("utf-8")
    result.save("second")
    assert files("second") == files("../first")


def test_a_change_of_folder_during_play_does_not_move_the_results():
    home, elsewhere = Path.cwd(), Path("elsewhere").absolute()
    elsewhere.mkdir()
    result = wl.run("risk", [lambda today: os.chdir(elsewhere)], out="out", **SMALL)
    assert wl.load(home / "out").summary.equals(result.summary)


def test_help_needs_no_gymnasium(python):
    script = "import sys; sys.modules['gymnasium'] = None; import wagerlab; help(wagerlab)"
    printed, errors = python(script).communicate()
    assert "sweep(" in printed and not errors


def test_a_damaged_table_is_named():
    wl.run("risk", "flat", out="out", **SMALL)
    for contents in [b"", b"run,strategy\n0,caf\xe9\n"]:
        Path("out/runs.csv").write_bytes(contents)
        with pytest.raises(wl.Error, match="cannot read .*runs.csv"):
            _ = wl.load("out").runs


def test_several_fields_at_once_are_no_field():
    for function in [
        lambda today: today[np.array(["cash", "worth"])],
        lambda today: today.memory(["wins", "losses"]),
        wl.scalar(lambda today: today[["cash", "worth"]]),
    ]:
        with pytest.raises(wl.Error):
            wl.run("risk", [function], **SMALL)


ENDLESS = {}
ENDLESS["again"] = ENDLESS
ODD = [
    ENDLESS,
    object(),
    b"x",
    "\ud800",
    "a\0b",
    1j,
    [[1], 2],
    {1: object()},
    {"\ud800": 1},
    np.array(1),
    np.ones((2, 2)),
    pd.Index([1]),
    pd.DataFrame(),
    pd.NA,
]
CALLS = {
    wl.run: "scenario strategies rules data runs seed rank_by out force threads bot_timeout "
    "progress trace precision",
    wl.tune: "vary objective goal folds",
    wl.analyze: "path sheet rank_by progress",
    wl.load: "folder",
    wl.scalar: "function",
    wl.Env: "reward fields actions render_mode count",
    wl.VectorEnv: "num_envs",
    wl.scaled: "env most",
}


@pytest.mark.parametrize(
    ("call", "name"), [(call, name) for call in CALLS for name in CALLS[call].split()]
)
def test_an_odd_argument_raises_no_bare_exception(call, name):
    usual = {
        wl.run: {"scenario": "roulette", "strategies": "flat", **SMALL},
        wl.tune: {"scenario": "roulette", "strategies": "flat", "vary": {"stake": [1, 2]}, **SMALL},
        wl.analyze: {"path": "."},
        wl.Env: {"scenario": "roulette"},
        wl.VectorEnv: {"scenario": "roulette"},
        wl.scaled: {"env": wl.Env("roulette")},
    }
    refused = 0
    for value in ODD:
        try:
            call(**usual.get(call, {}) | {name: value})
        except wl.Error:
            refused += 1
    assert refused > len(ODD) / 2
