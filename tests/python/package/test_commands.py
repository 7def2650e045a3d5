"""Each function gives what its command gives."""

import copy
import io
import json
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import wagerlab as wl

pytestmark = pytest.mark.filterwarnings("ignore::wagerlab.Warning")

TWINS = {
    "run roulette -s flat:stake=5 -s mine.toml --runs 4000 --seed 1 --trace 10"
    " --set rules.target=1500": lambda **more: wl.run(
        "roulette",
        ["flat:stake=5", Path("mine.toml")],
        runs=4e3,
        seed=1,
        rules={"target": 1500},
        trace=10,
        **more,
    ),
    "run roulette -s a=bold --precision 2% --set rules.levels.red.chance=0.5"
    " --set rules.max_stake=none": lambda **more: wl.run(
        "roulette",
        {"a": "bold"},
        precision="2%",
        rules={"levels": {"red": {"chance": 0.5}}, "max_stake": None},
        **more,
    ),
    "run portfolio --data data.csv -s crossover --shuffles 19": lambda **more: wl.run(
        "portfolio",
        "crossover",
        data=pd.read_csv("data.csv", index_col=0, parse_dates=True),
        shuffles=19,
        **more,
    ),
    "run investment-shocks --runs 20": lambda **more: wl.run("investment-shocks", runs=20, **more),
    "sweep roulette -s mine.toml --vary base=1,2,5"
    " --vary days=10..30:10 --runs 300": lambda **more: wl.sweep(
        "roulette",
        ["mine.toml"],
        vary={"base": np.array([1, 2, 5]), "days": range(10, 31, 10)},
        runs=300,
        **more,
    ),
    "tune coin-flip -s fraction --vary fraction=0..1"
    " --runs 300 --objective mean_final": lambda **more: wl.tune(
        "coin-flip",
        ["fraction"],
        vary={"fraction": "0..1"},
        runs=300,
        objective="mean_final",
        **more,
    ),
    "solve gamblers-ruin --days 5": lambda **more: wl.solve("gamblers-ruin", days=5, **more),
    "analyze played": lambda **more: wl.analyze("played", **more),
}


@pytest.mark.parametrize("line", TWINS)
def test_a_result_is_the_commands_to_the_byte(line, command, files):
    Path("mine.toml").write_text(command("show martingale").stdout)
    prices = pd.read_csv(io.StringIO(command("show synthetic-prices.csv").stdout), skiprows=1)
    prices.to_csv("data.csv", index=False)
    command("run risk --runs 50 --out played")
    printed = command(f"{line} --json --out theirs").stdout
    result = TWINS[line](out="direct")
    Path("mine.toml").write_text("changed since")
    result.save("saved")
    assert files("saved") == files("direct") == files("theirs")
    assert result.json == json.loads(printed)
    assert result.html == Path("theirs/report.html").read_text()


def test_the_tables_are_the_files_as_numbers(command):
    result = wl.run("portfolio", runs=30, days=60, trace=3)
    result.save("study")
    for name in ("summary", "runs", "trace", "trades"):
        stored = pd.read_csv(f"study/{name}.csv")
        assert len(stored) > 0
        pd.testing.assert_frame_equal(getattr(result, name), stored)
        pd.testing.assert_frame_equal(getattr(wl.load("study"), name), stored)
    means = result.runs.groupby("strategy", sort=False).final.mean()
    assert np.allclose(means, result.summary.mean_final)
    assert set(result.comparisons.baseline) == {"hold"}
    assert repr(result).split("\n")[0] == command("run study").stdout.split("\n")[0]


def test_any_label_comes_back_as_it_was():
    labels = ["=1+1", "NA", "1", "a;@b", "x:y=z", "'-", '<script>"é']
    result = wl.run("risk", dict.fromkeys(labels, "flat"), runs=2, days=1)
    for table in (result.summary, result.runs, result.trace):
        assert list(table.strategy.unique()) == labels
    assert "<script>" not in result._repr_html_()


def test_a_drawn_seed_stays_drawn():
    result = wl.run("risk", "flat", runs=200, seed="random")
    assert result.runs.equals(wl.run("risk", "flat", runs=200, seed=result.seed).runs)


def test_a_dict_is_a_scenario_or_a_game():
    level = {"name": "sure", "chance": 1, "reward": 0.5}
    scenario = {"game": "risk", "days": 4, "rules": {"start": 10, "levels": [level]}}
    scenario["strategies"] = ["flat:stake=2", lambda today: {"stake": today["cash"]}]
    assert list(wl.run(scenario, runs=3).summary.mean_final) == [14, 50.62]
    game = {"game": {"name": "gift"}, "rules": {"start": 5}, "bets": {"sure": "2"}}
    assert wl.run(game, "flat:stake=1", days=3).summary.mean_final[0] == 11


def test_tables_of_every_usual_shape_are_data():
    days = pd.date_range("2020-01-01", periods=3)
    close = pd.Series([10, 20, 40.5], days)
    tickers = pd.concat({"X": close.to_frame("Close")}, axis=1).swaplevel(axis=1)
    zoned, plain = close.tz_localize("Asia/Tokyo"), close.reset_index(drop=True)
    for data in (close, tickers, zoned, plain, close.to_period(), close[::-1], {"x": close}):
        result = wl.run("portfolio", "hold", data=data, rules={"start": 100})
        assert result.summary.mean_final[0] == 405
    both = wl.run("portfolio", "hold", data={"x": close, "y": close * 0 + 5}, rules={"start": 100})
    assert both.summary.mean_final[0] == 252.5


def test_no_cell_of_a_table_is_misread_in_silence():
    def told(scenario, data, strategy="flat"):
        result = wl.run(scenario, strategy, data=data)
        return result.summary.total_days[0], " ".join(result.warnings)

    assert told("wheel", pd.DataFrame([1, 2, 5, 32]))[0] == 4
    assert "skipped 1 row" in told("wheel", pd.Series([1, 2, np.nan, 32], name="pocket"))[1]
    log = pd.DataFrame({"odds": [3, 2], "result": [True, False]})
    assert wl.run("bets", "as-played", data=log).summary.mean_final[0] == 10_100
    bars = pd.DataFrame({"Close": [10, 20, 40], "up": [None, True, False], "weight": 0.5})
    assert "`weight` is the game's own field" in told("portfolio", bars, "hold")[1]
    result = wl.run("portfolio", lambda today: {"weight": today["up"] == 1}, data=bars)
    assert result.summary.mean_final[0] == 20_000
    assert wl.run("risk", "flat", days=1, runs=1, rules={"target": 1500 * 1.1}).json


def test_a_forked_process_leaves_the_rows_of_its_parent(python):
    script = """
import os, wagerlab as wl
results = [wl.run("risk", it, runs=9) for it in ("flat", lambda today: None)]
results[0].trace
if os.fork() == 0:
    del results
    os._exit(0)
os.wait()
print([len(it.runs) for it in results])"""
    assert python(script).communicate()[0] == "[9, 9]\n"


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: wl.run("roulete"), "did you mean `roulette`"),
        (lambda: wl.run("risk", "martingal"), "did you mean `martingale`"),
        (lambda: wl.run("risk", rules={"targt": 5}), "did you mean `target`"),
        (lambda: wl.run("risk", runs=-1), "runs = -1"),
        (lambda: wl.run("risk", runs=float("nan")), "runs = nan"),
        (lambda: wl.run("risk", target=5), r'rules=\{"target"'),
        (lambda: wl.run("risk", threads=0), "`threads` is 0"),
        (lambda: wl.run("risk", force="no"), "True or False"),
        (lambda: wl.run("risk", out=5), "give a path"),
        (lambda: wl.tune("risk", "flat", vary={"stake": (1, 9)}), '"1..9" for the range'),
        (lambda: copy.deepcopy(wl.run("risk", runs=1)), "cannot be pickled"),
        (lambda: wl.run("risk", []), "is empty"),
        (lambda: wl.run("risk", [5]), "a strategy is a int"),
        (lambda: wl.run("risk", "human"), "human"),
        (lambda: wl.run("risk", [lambda t: None, lambda t: None]), "label of its own"),
        (lambda: wl.run("risk", rules={"start": object()}), "cannot be a object"),
        (lambda: wl.run({"game": "risk", "strategies": ["exec:true"]}), "allow-exec"),
        (lambda: wl.run(pd.DataFrame()), "prices go in `data`"),
        (lambda: wl.run("portfolio", data=pd.DataFrame()), "data.csv"),
        (lambda: wl.sweep("risk", vary={}), "nothing is varied"),
        (lambda: wl.sweep("risk", "flat", vary={"stak": [1]}), "did you mean `stake`"),
        (lambda: wl.solve("stock"), "stock"),
        (lambda: wl.analyze("absent"), "absent"),
        (lambda: wl.load("absent"), "absent"),
        (lambda: wl.run("risk", runs=1).trades, "only `portfolio`"),
    ],
)
def test_bad_input_is_an_error_that_says_why(call, said):
    with pytest.raises(wl.Error, match=said):
        call()


def test_an_error_has_the_commands_words(command):
    Path("bad.toml").write_text('game = "risk"\n[[rule]]\nstake = "csh"\n')
    with pytest.raises(wl.Error) as raised:
        wl.run("risk", "bad.toml")
    assert command("run risk -s bad.toml", check=False).stderr == f"error: {raised.value}\n"


def test_warnings_are_pythons():
    with pytest.warns(wl.Warning, match="cut or ignored") as caught:
        result = wl.run("roulette", "flat:stake=900", runs=100)
    assert [str(it.message) for it in caught] == result.warnings
    assert caught[0].filename == __file__


def test_saving_replaces_nothing_unasked(files):
    wl.run("risk", runs=5, out="study")
    before = files("study")
    for result in (wl.run("stock", runs=5), wl.solve("gamblers-ruin", days=2)):
        with pytest.raises(wl.Error, match="force"):
            result.save("study")
    assert files("study") == before
    wl.analyze("study").save("study", force=True)
    rewritten = {"report.html", ".wagerlab-copies"}
    assert all(files("study")[it] == before[it] for it in before.keys() - rewritten)


def test_other_threads_run_while_rule_files_play():
    job = threading.Thread(target=lambda: wl.run("roulette", runs=300_000, threads=1))
    job.start()
    turns = 0
    while job.is_alive():
        job.join(0.001)
        turns += 1
    assert turns > 50


def test_memory_does_not_grow_with_the_runs(python):
    script = """
import resource, wagerlab as wl
for runs in (20_000, 2_000_000):
    wl.run("risk", "flat", runs=runs, days=3).summary
    wl.run("risk", lambda today: {"stake": 1}, runs=runs, days=3).summary
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"""
    few, many = map(int, python(script).communicate()[0].split())
    assert many - few < 8000


def test_long_work_shows_progress(python):
    script = """
import time, wagerlab as wl
wl.run("risk", lambda today: time.sleep(0.02), runs=9, days=80, progress=True)"""
    assert "playing ####" in python(script).communicate()[1]


def test_the_module_is_the_command(command):
    for line in ("run risk --runs 100", "run roulete", "--version"):
        words = [sys.executable, "-m", "wagerlab", *line.split()]
        ours = subprocess.run(words, capture_output=True, text=True, check=False)
        theirs = command(line, check=False)
        assert (ours.returncode, ours.stdout, ours.stderr) == (
            theirs.returncode,
            theirs.stdout,
            theirs.stderr,
        )


def test_an_exact_answer_has_the_chance_of_each_final_worth():
    result = wl.run("gamblers-ruin", "flat:stake=1", exact=True, days="none")
    ratio = 20 / 18
    wins = (ratio**20 - 1) / (ratio**40 - 1)
    assert result.distribution["final"].tolist() == [0, 40]
    assert result.distribution["chance"].tolist() == pytest.approx([1 - wins, wins], rel=1e-10)
