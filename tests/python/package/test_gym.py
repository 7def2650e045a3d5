"""The environments, against Gymnasium's checks and against the trace of the same runs."""

from pathlib import Path

import gymnasium
import numpy as np
import pandas as pd
import pytest
import wagerlab as wl
from gymnasium.utils.env_checker import check_env

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

SCENARIOS = sorted(it.stem for it in Path(__file__).parents[3].glob("scenarios/*.toml"))
MONTHS = Path(__file__).parents[3] / "scenarios/synthetic-months.csv"
PRICES = MONTHS.with_name("synthetic-prices.csv")
# In these a step is a day. Blackjack, where it is a turn, has a test of its own.
STUDIES = [(name, {}) for name in SCENARIOS if name != "blackjack"] + [
    ("risk", {"rules": {"start": 12}}),
    ("risk", {"rules": {"lose_when": "worth < sma(worth, 5) - 3"}}),
    (str(Path(__file__).with_name("shown-die.toml")), {"rules": {"win_when": "sum(die, 2) > 10"}}),
    ("investment-shocks", {"rules": {"lose_when": "cash < lag(cash, 2)"}}),
    ("stock", {"rules": {"market": {"mean": -3}}}),
    ("portfolio", {"data": PRICES, "rules": {"data": {"order": "rolling"}}}),
    ("portfolio", {"data": PRICES, "rules": {"data": {"order": "bootstrap"}}}),
    ("portfolio", {"data": PRICES, "rules": {"data": {"order": "shuffle"}}}),
]


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_gymnasium_accepts_every_built_in_game(scenario):
    check_env(wl.Env(scenario))
    check_env(wl.scaled(wl.Env(scenario)))


def policy(env, run, day, cash):
    """An amount for each of the first two actions, and a level."""
    amounts = {
        name: (run * 7 + day * 3 + np.floor(cash) + at) % 5 for at, name in enumerate(env.actions)
    }
    return {it: amount % 2 if it == "level" else amount for it, amount in amounts.items()}


def is_rolling(options):
    return options.get("rules", {}).get("data") == {"order": "rolling"}


def make(kind, scenario, **options):
    every = wl.Env(scenario, **options).actions
    chosen = [name for it in every for name in (it.replace("weight", to) for to in ("buy", "sell"))]
    chosen = list(dict.fromkeys(chosen))
    return kind(scenario, actions=list(dict.fromkeys(chosen[:2] + chosen[-1:])), **options)


def played(env, scenario, runs, **options):
    """The trace, and what each run saw on each morning."""
    mornings = {}

    def bot(today):
        rows = np.nan_to_num(np.stack([today[it] for it in env.fields], 1), posinf=np.inf)
        mornings.update(zip(zip(today["run"], today["day"], strict=True), rows, strict=True))
        return policy(env, today["run"], today["day"], today["cash"])

    result = wl.run(scenario, bot, runs=runs, trace="all", seed=9, **options)
    return result.trace.set_index(["run", "day"]), mornings


@pytest.mark.parametrize(("scenario", "options"), STUDIES)
def test_an_episode_is_that_runs_trace(scenario, options):
    env = make(wl.Env, scenario, days=40, **options)
    trace, mornings = played(env, scenario, 999 if is_rolling(options) else 3, days=40, **options)
    for episode in range(3):
        observation, info = env.reset(seed=9 if episode == 0 else None)
        run = info["run"] if is_rolling(options) else episode
        assert info == {"seed": 9, "run": run}
        rows = trace.loc[run]
        for day in rows.index[1:]:
            assert list(observation) == list(mornings[run, day])
            action = policy(env, run, day, observation[env.fields.index("cash")])
            observation, reward, terminated, truncated, info = env.step(list(action.values()))
            assert reward == pytest.approx(rows.worth[day] - rows.worth[day - 1], abs=1e-6)
            assert (terminated, truncated) == (day == rows.index[-1], False)
        assert (info["end"], info["outcome"]) == (rows.end.iloc[-1], rows.outcome.iloc[-1])


@pytest.mark.parametrize(("scenario", "options"), STUDIES)
def test_each_slot_takes_the_next_run_as_its_own_ends(scenario, options):
    slots, steps = 200, 85
    # A rolling history has only so many starts, and then they come again.
    starts = wl.run(scenario, lambda today: None, runs=9999, days=37, **options).json["runs"]
    env = make(lambda *it, **more: wl.VectorEnv(*it, slots, **more), scenario, days=37, **options)
    order = np.arange(starts)
    if is_rolling(options):
        order = wl.VectorEnv(scenario, starts, days=37, **options).reset(seed=9)[1]["run"]
    observations, info = env.reset(seed=9)
    days, waits, next_run, met = np.ones(slots), np.zeros(slots, bool), slots, []
    for _ in range(steps):
        runs, cash = info["run"], observations[:, env.fields.index("cash")]
        actions = np.stack(list(policy(env, runs, days, cash).values()), 1)
        before = observations
        observations, rewards, terminated, _, info = env.step(actions)
        met += zip(*(it[~waits] for it in (runs, days, before, rewards, terminated)), strict=True)
        assert (info["run"][waits] == order[(next_run + np.arange(waits.sum())) % starts]).all()
        assert not rewards[waits].any() and not terminated[waits].any()
        days, next_run, waits = np.where(waits, 1, days + 1), next_run + waits.sum(), terminated
    assert next_run > 2 * slots

    trace, mornings = played(
        env, scenario, starts if is_rolling(options) else next_run, days=37, **options
    )
    worths, is_last = trace.worth.to_dict(), trace.end.notna().to_dict()
    for run, day, observation, reward, terminated in met:
        assert (observation == mornings[run, day]).all()
        assert abs(reward - (worths[run, day] - worths[run, day - 1])) < 1e-6
        assert terminated == is_last[run, day]


def test_wins_are_rewarded_as_often_as_they_happen():
    env = wl.VectorEnv("roulette", 5000, rules={"max_stake": None}, reward="win")
    env.reset(seed=1)
    _, rewards, terminated, _, info = env.step(np.full((5000, 1), 1000))
    assert terminated.all() and (rewards == info["won"]).all()
    assert rewards.mean() == pytest.approx(18 / 37, abs=0.025)


def test_scaled_actions_go_from_nothing_to_everything():
    env = wl.scaled(wl.VectorEnv("coin-flip", 3))
    observations, _ = env.reset(seed=1)
    assert observations in env.observation_space
    assert list(abs(env.step(np.array([[-1], [0], [7]]))[1])) == [0, 12.5, 25]


def test_a_run_that_is_over_at_the_start_ends_on_its_first_step():
    for rules in ({"lose_when": "cash > 0"}, {"start": 1, "min_stake": 5}):
        env = wl.Env("roulette", rules=rules)
        env.reset(seed=1)
        assert env.step([5])[1:3] == (0, True)


def test_an_environment_warns_of_its_data_and_trades_by_weight():
    prices = pd.Series([100, 101, 67, 68, 69.0], pd.date_range("2020-01-01", periods=5))
    with pytest.warns(wl.Warning, match="split"):
        env = wl.scaled(wl.Env("portfolio", data=prices))
    assert env.actions == ["weight"]
    env.reset(seed=1)
    assert env.step([0.5])[1] == 50


@pytest.mark.parametrize(
    ("rules", "most", "action", "reward"),
    [
        ({}, {}, -0.5, 0),
        ({"short": False}, {}, -0.5, 0),
        ({"short": True, "borrow_rate": 0}, {}, -0.5, -50),
        ({"leverage": 2, "borrow_rate": 0}, {"weight": 2}, 0.25, 50),
    ],
)
def test_a_scaled_weight_is_itself_as_far_as_the_rules_allow(rules, most, action, reward):
    prices = pd.Series([100, 101, 102.0], pd.date_range("2020-01-01", periods=3))
    env = wl.scaled(wl.Env("portfolio", data=prices, rules=rules), most)
    env.reset(seed=1)
    assert env.step([action])[1] == reward


def test_misuse_is_an_error_that_changes_nothing():
    env, twin = wl.Env("risk", days=1), wl.Env("risk", days=1)
    with pytest.raises(wl.Error, match="call reset"):
        env.step([1, 0])
    env.reset(seed=3), twin.reset(seed=3)
    for action, said in [
        ([1], r"shape \(2,\), for: stake, level"),
        (["a", "b"], "give numbers"),
        ([np.nan, 0], "`stake` is NaN"),
        ([-1, 0], "0 or more"),
        ([1, 7], "`level` is 7"),
        ([1, np.nan], "`level` is nan"),
    ]:
        with pytest.raises(wl.Error, match=said):
            env.step(action)
    assert env.step([5, 1])[1:] == twin.step([5, 1])[1:]
    with pytest.raises(wl.Error, match="the episode has ended"):
        env.step([5, 1])
    for options in (
        {"reward": "fun"},
        {"seed": 1},
        {"target": 1},
        {"fields": ["csh"]},
        {"num_envs": 0},
        {"num_envs": 2**30},
    ):
        with pytest.raises(wl.Error):
            wl.VectorEnv("risk", **options)
    with pytest.raises(wl.Error, match="the seed is -1"):
        env.reset(seed=-1)


def test_a_seed_shuffles_the_starts_of_rolling_data():
    env = wl.Env("portfolio", data=PRICES, rules={"data": {"order": "rolling"}}, days=495)

    def starts(seed):
        return [env.reset(seed=None if episode else seed)[1]["run"] for episode in range(20)]

    assert starts(1) == starts(1) != starts(2)
    # The file has 504 moves, so there are ten starts. Each comes once before any comes again.
    assert sorted(starts(1)[:10]) == list(range(10)) and starts(1)[10:] == starts(1)[:10]
    assert len({env.reset(seed=seed)[1]["run"] for seed in range(60)}) == 10


@pytest.mark.parametrize("first", [60_000, 0.00002])
def test_scaled_prices_and_volumes_still_move(first):
    moves = np.array([1, 1.1, 0.9, 1.2])
    dates = pd.date_range("2020-01-01", periods=4)
    prices = pd.DataFrame({"Close": first * moves, "Volume": 3e10 * moves**2}, dates)
    env = wl.scaled(wl.Env("portfolio", data=prices, fields=["close", "volume"]))
    seen = [env.reset(seed=1)[0], env.step([0])[0], env.step([0])[0]]
    assert np.sinh(seen) == pytest.approx(np.column_stack([moves, moves**2])[:3], rel=1e-5)


def test_a_registered_game_renders_as_stable_baselines_asks():
    gymnasium.register("Wagerlab-v0", "wagerlab.gym:Env", kwargs={"scenario": "coin-flip"})
    env = wl.scaled(gymnasium.make("Wagerlab-v0", render_mode="rgb_array"), {"stake": 10})
    for made in [env, gymnasium.make(env.spec)]:
        made.reset(seed=1)
        flat = made.render()
        assert abs(made.step([1])[1]) == 10
        assert flat.dtype == np.uint8 and flat.shape[2] == 3 and (made.render() != flat).any()
    env = wl.Env("coin-flip", render_mode="ansi", fields=["cash"])
    env.reset()
    assert env.render() == "cash: 25\n"
    with pytest.raises(TypeError):
        wl.Env("coin-flip", render_mode="human")


WRAPPERS = (
    "ClipAction FlattenObservation NormalizeObservation NormalizeReward RecordEpisodeStatistics"
)


@pytest.mark.parametrize("scale", [lambda env: env, wl.scaled])
@pytest.mark.parametrize("wrapper", WRAPPERS.split())
def test_gymnasiums_wrappers_play_whole_episodes(wrapper, scale):
    single = getattr(gymnasium.wrappers, wrapper)(scale(wl.Env("risk", days=2)))
    vector = getattr(gymnasium.wrappers.vector, wrapper)(scale(wl.VectorEnv("risk", 3, days=2)))
    joined = gymnasium.vector.SyncVectorEnv([lambda: scale(wl.Env("risk", days=2))] * 3)
    for env in [single, vector, getattr(gymnasium.wrappers.vector, wrapper)(joined)]:
        env.reset(seed=1)
        action = np.zeros(env.action_space.shape, env.action_space.dtype)
        steps = [env.step(action) for _ in range(2)]
        assert not np.any(steps[0][2]) and np.all(steps[1][2])
        assert all(step[0] in env.observation_space for step in steps)
        env.close()


def test_a_step_of_blackjack_is_a_turn_and_meets_the_cards_of_its_run():
    finals = wl.run("blackjack", "flat:stake=10", runs=400, days=5, seed=3).runs["final"]
    envs = wl.VectorEnv("blackjack", num_envs=200, days=5, actions=["hand"])
    envs.reset(seed=3)
    gains, ended = np.zeros(200), []
    for _ in range(40):
        _, rewards, is_over, _, infos = envs.step(np.full((200, 1), 10.0))
        gains += rewards
        ended += zip(infos["run"][is_over], gains[is_over], strict=True)
        gains[is_over] = 0
    assert {run: 10_000 + gain for run, gain in ended if run < 400} == finals.to_dict()
