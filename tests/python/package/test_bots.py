"""Functions as strategies, against the rule files that do the same."""

import functools
import signal
import time
import traceback
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import wagerlab as wl

pytestmark = pytest.mark.filterwarnings("ignore::wagerlab.Warning")


def martingale(today, base=5):
    return {"stake": np.where(today["last_result"] < 0, 2 * today["last_stake"], base)}


def assert_alike(scenario, bot, spec, **options):
    ours, theirs = (wl.run(scenario, {"it": it}, **options) for it in (bot, spec))
    for table in ("trace", "runs", "summary"):
        # The rules can prove more of a rule file, whose bets they see, than of a function.
        tables = (
            getattr(it, table).drop(columns="on_average", errors="ignore") for it in (ours, theirs)
        )
        pd.testing.assert_frame_equal(*tables)
    assert ours.runs.final.nunique() > 1 or len(ours.runs) == 1


@pytest.mark.parametrize("threads", [None, 1, 2, 5])
def test_the_martingale_gives_the_trace_of_the_built_in(threads):
    assert_alike("roulette", martingale, "martingale", runs=7000, trace=400, threads=threads)


def by_day(today):
    return np.where(today["day"] % 3 == 0, 2, 1)


@pytest.mark.parametrize(
    ("scenario", "action", "rules"),
    [
        ("risk", "stake", {"lose_when": "worth < sma(worth, 5) - 3"}),
        ("stock", "buy", {}),
        ("stock-history", "buy", {}),
        ("investment-shocks", "buy_gold", {}),
        ("portfolio", "buy", {}),
        ("savings", "bonds.buy", {}),
        ("wheel", "odd", {}),
        ("craps", "stake", {}),
        ("baccarat", "stake", {}),
        ("dice", "stake", {}),
        ("bets", "stake", {}),
        ("lemonade", "make", {}),
    ],
)
def test_a_function_plays_every_game_as_a_rule_file_does(scenario, action, rules):
    game = wl.run(scenario, runs=1, days=1).json["game"]
    order = f'{action} = "if(day % 3 == 0, 2, 1)"'
    Path("it.toml").write_text(f'game = "{game}"\n[[rule]]\n{order}\n')
    runs = None if scenario in ("stock-history", "bets") else 700
    options = {"runs": runs, "days": 50, "trace": 250, "rules": rules}
    assert_alike(scenario, lambda today: {action: by_day(today)}, "it.toml", **options)


UNITS = """game = "risk"
memory.units = 1
let.next = "if(last_result < 0, units + 1, max(units - 1, 1))"
[[rule]]
stake = "5 * next"
set.units = "next"
"""


def test_memory_follows_its_runs():
    def dalembert(today):
        units = today.memory("units", 1)
        units += np.where(today["last_result"] < 0, 1, -1 * (units > 1))
        own = today.memory("own", [-1, -1], dtype=int)
        assert ((own[:, 1] == today["run"]) | (today["day"] == 1)).all()
        own[:, 1] = today["run"]
        return {"stake": 5 * units}

    Path("it.toml").write_text(UNITS)
    assert_alike("roulette", dalembert, "it.toml", runs=4000)


def test_memory_holds_any_text_and_may_start_from_each_run():
    def bot(today):
        level, own = today.memory("level", "moderate"), today.memory("own", today["run"] + 0.5)
        assert (own == today["run"] + 0.5).all()
        level[:] = "conservative"
        return {"level": level, "stake": 100 * today["chance", 0]}

    assert set(wl.run("risk", bot, runs=300, days=30).trace.level.dropna()) == {"conservative"}


def test_a_scalar_bot_has_plain_numbers_and_a_dict():
    @wl.scalar
    def dalembert(today):
        assert type(today["cash"]) is float
        units = today.memory.get("units", 2) + (1 if today["last_result"] < 0 else -1)
        today.memory["units"] = units = max(units, 1)
        return {"stake": 5 * units}

    Path("it.toml").write_text(UNITS)
    assert_alike("roulette", dalembert, "it.toml", runs=300)


def test_levels_quitting_and_passing():
    Path("it.toml").write_text("""game = "risk"
[[rule]]
when = "cash > 1020"
quit = true
[[rule]]
when = "cash < 1000"
level = "aggressive"
stake = "100 * chance"
[[rule]]
when = "day % 2 == 1"
stake = 10
""")

    def named(today):
        is_behind = today["cash"] < 1000
        stake = np.where(is_behind, 100 * today["chance", "aggressive"], 10 * (today["day"] % 2))
        level = np.where(is_behind, "aggressive", "conservative")
        return {"stake": stake, "level": level, "quit": today["cash"] > 1020}

    @wl.scalar
    def one(today):
        if today["cash"] > 1020:
            return {"quit": True}
        if today["cash"] < 1000:
            return {"level": "aggressive", "stake": 100 * today["chance", "aggressive"]}
        return {"stake": 10} if today["day"] % 2 else None

    for bot in (named, one):
        assert_alike("risk", bot, "it.toml", runs=300, days=40)


def test_random_numbers_belong_to_the_run_and_the_day():
    def draws(runs, trace):
        seen = {}

        def bot(today):
            pairs = zip(today.random(), today.random(), strict=True)
            seen.update(zip(zip(today["run"], today["day"], strict=True), pairs, strict=True))

        wl.run("risk", bot, runs=runs, days=5, trace=trace)
        return seen

    few, many = draws(50, 7), draws(4000, 0)
    assert few.items() <= many.items()
    numbers = np.array(list(many.values()))
    assert len(np.unique(numbers)) > 39_990 and abs(numbers.mean() - 0.5) < 0.006


def test_a_function_is_called_once_for_a_run_and_a_day():
    calls = []
    result = wl.run("stock-history", lambda today: calls.append(today.count))
    result.save("study")
    assert "<svg" in result.html
    assert sum(calls) == result.summary.total_days[0]


def test_arguments_are_parameters():
    options = {"vary": {"base": [1, 2.5]}, "runs": 400}
    ours, theirs = (wl.sweep("roulette", it, **options).points for it in (martingale, "martingale"))
    pd.testing.assert_frame_equal(ours, theirs)
    ours, theirs = (wl.tune("roulette", it, **options) for it in (martingale, "martingale"))
    assert ours.best == theirs.best != {}
    result = wl.run("roulette", [functools.partial(martingale, base=2), martingale], runs=5)
    assert list(result.summary.strategy) == ["martingale:base=2", "martingale"]


def test_a_saved_scenario_says_that_the_function_is_missing():
    wl.run("roulette", martingale, runs=5).save("study")
    with pytest.raises(wl.Error, match="`martingale` is a batch-bot, whose code is not saved"):
        wl.run("study")


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (lambda n: {"stake": np.ones(n + 1)}, r"shape \(51,\), and 50 runs"),
        (lambda n: {"stake": np.ones((n, 1))}, r"shape \(50, 1\)"),
        (lambda n: {"stake": np.ones(1)}, r"shape \(1,\)"),
        (lambda n: {"stake": [[1], [1, 2]]}, "one for each run"),
        (lambda n: {"stake": pd.Series(np.ones(n))[::-1]}, "index is not"),
        (lambda n: {"stake": np.ma.ones(n)}, "masked"),
        (lambda n: {"stake": "five"}, "`stake` is 'five'"),
        (lambda n: {"stake": None}, "`stake` is None"),
        (lambda n: {"stake": 1j}, "give a number"),
        (lambda n: {"stak": 1}, "did you mean `stake`"),
        (lambda n: {7: 1}, "unknown action `7`"),
        (
            lambda n: {"stake": np.where(np.arange(n) == 3, np.nan, 1)},
            "run 3, day 2: `stake` is NaN",
        ),
        (lambda n: {"stake": np.inf}, "finite"),
        (lambda n: {"stake": -1}, "0 or more"),
        (lambda n: {"level": "wild"}, "unknown level `wild`"),
        (lambda n: {"level": 9}, "no level 9"),
        (lambda n: {"level": 0.5}, "`level` is 0.5"),
        (lambda n: {"quit": np.nan}, "True or False"),
        (lambda n: np.ones(n), "the answer is a ndarray"),
    ],
)
def test_a_wrong_answer_is_an_error_and_costs_no_saved_result(answer, said, files):
    def bot(today):
        return answer(today.count) if today["day"][0] == 2 else None

    wl.run("risk", runs=5, out="study")
    before = files("study")
    with pytest.raises(wl.Error, match=f"(?s)`bot`.*{said}"):
        wl.run("risk", bot, runs=50, out="study", force=True)
    assert files("study") == before


@pytest.mark.parametrize("threads", [None, 2])
def test_an_exception_comes_through_with_its_traceback(threads):
    def clumsy(today):
        return 1 / 0

    for call in (wl.run, functools.partial(wl.sweep, vary={"days": [1, 2]})):
        with pytest.raises(ZeroDivisionError) as raised:
            call("risk", ["flat", clumsy], threads=threads)
        assert traceback.extract_tb(raised.tb)[-1].name == "clumsy"
    with pytest.raises(wl.Error, match="did you mean `cash`"):
        wl.run("risk", lambda today: today["csh"], threads=threads)


def test_what_is_kept_after_its_day_refuses_to_be_used():
    kept = []

    def hoarder(today):
        kept.append(
            (today, today["cash"], today.memory("m"), today["cash"].copy(), today["day"] + 0)
        )

    wl.run("risk", hoarder, runs=3, days=2)
    today, cash, memory, copy, derived = kept[0]
    for use in (
        "today['cash']",
        "cash + 1",
        "cash[0]",
        "cash.mean()",
        "np.sum(cash)",
        "memory.fill(1)",
    ):
        with pytest.raises(wl.Error, match="kept after its day"):
            eval(use, {"today": today, "cash": cash, "memory": memory, "np": np})
    assert type(copy) is type(derived) is np.ndarray
    assert (list(copy), list(derived)) == ([1000] * 3, [1] * 3)
    with pytest.raises(wl.Error, match="kept after its day"):
        wl.run("risk", lambda today: {"stake": cash}, runs=3)


def test_a_bot_may_run_a_study_of_its_own():
    def thinker(today):
        return {"stake": wl.run("risk", martingale, runs=2, days=1).summary.runs[0]}

    assert wl.run("risk", thinker, runs=1, days=2).runs.staked[0] == 4


@pytest.mark.parametrize(
    "job",
    [
        "wl.run('roulette', runs=1e11, **to)",
        "wl.run('roulette', runs=1e11, threads=1, **to)",
        "wl.run('roulette', lambda today: {'stake': 1}, runs=1e11, **to)",
        "wl.run('roulette', lambda today: {'stake': 1}, runs=1e11, threads=2, **to)",
        "wl.run('roulette', lambda today: time.sleep(1000), **to)",
        "wl.sweep('roulette', vary={'days': [900, 1000]}, runs=1e10, **to)",
        "wl.solve('coin-flip', days=5000, rules={'cap': 900}, **to)",
    ],
)
def test_ctrl_c_stops_the_work_and_costs_no_saved_result(job, python, files):
    wl.run("risk", runs=5, out="study")
    before = files("study")
    child = python(f"""
import signal, time, wagerlab as wl
signal.signal(signal.SIGINT, signal.default_int_handler)
to = dict(out="study", force=True)
wl.run("risk", runs=1)
try:
    print(flush=True)
    {job}
except KeyboardInterrupt:
    print(len(wl.run("risk", "flat", runs=7).runs))""")
    try:
        child.stdout.readline()
        time.sleep(0.5)
        child.send_signal(signal.SIGINT)
        assert child.communicate(timeout=60) == ("7\n", "")
    finally:
        child.kill()
    assert files("study") == before


def test_a_function_takes_each_turn_of_blackjack_as_a_rule_file_does(tmp_path):
    def mimic(today):
        hits = today["total"] < 17
        return {"hand": 10, "hit": today["hit_open"] * hits, "stand": today["stand_open"] * ~hits}

    @wl.scalar
    def one_by_one(today):
        move = "hit" if today["total"] < 17 else "stand"
        return {move: 1} if today["hit_open"] else {"hand": 10}

    rules = tmp_path / "mimic.toml"
    rules.write_text(
        "game = 'blackjack'\n[[rule]]\nhand = 10\n"
        "hit = 'hit_open and total < 17'\nstand = 'stand_open and total >= 17'\n"
    )
    first, *others = (
        wl.run("blackjack", bot, runs=450, days=40).runs for bot in (str(rules), mimic, one_by_one)
    )
    for other in others:
        assert other["final"].tolist() == first["final"].tolist()
