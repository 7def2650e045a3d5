"""The Python package, beside what a user of Python would otherwise write.

All of it plays the scenario `martingale.toml`.
"""

from typing import Any

import gymnasium
import numpy as np
import wagerlab as wl

from timing import SCENARIOS, Work

SCENARIO = SCENARIOS / "martingale.toml"
START, TARGET, TABLE_MAX, BASE, DAYS, RED = 1000, 2000, 500, 5, 1000, 18 / 37
# The runs that hand-written NumPy takes at once. It is quickest about here.
WIDTH = 10_000


def martingale(today: wl.Today) -> dict[str, Any]:
    return {"stake": np.where(today["last_result"] < 0, 2 * today["last_stake"], BASE)}


def run(strategy: Any, runs: int, threads: int | None = None) -> Work:
    def work() -> int:
        result = wl.run(SCENARIO, [strategy], runs=runs, threads=threads)
        return int(result.summary.total_days[0])

    return work


def by_hand(runs: int) -> Work:
    """Vectorised across runs, with the ended ones dropped. It keeps three figures of each."""

    def work() -> int:
        generator, played = np.random.default_rng(1), 0
        for _ in range(runs // WIDTH):
            live, out = np.arange(WIDTH), np.zeros((3, WIDTH))
            cash, peak, drawdown, wish = (
                np.full(WIDTH, it, float) for it in (START, START, 0, BASE)
            )
            for day in range(1, DAYS + 1):
                stake = np.minimum(np.minimum(wish, TABLE_MAX), cash)
                won = generator.random(len(cash)) < RED
                cash += stake * (2.0 * won - 1)
                wish = np.where(won, BASE, 2 * stake)
                np.maximum(peak, cash, out=peak)
                np.maximum(drawdown, peak - cash, out=drawdown)
                is_over = (cash < 1) | (cash >= TARGET) | (day == DAYS)
                if is_over.any():
                    ended, stays = live[is_over], ~is_over
                    out[0, ended], out[1, ended], out[2, ended] = (
                        cash[is_over],
                        drawdown[is_over],
                        day,
                    )
                    live, cash, peak, drawdown, wish = (
                        it[stays] for it in (live, cash, peak, drawdown, wish)
                    )
            played += int(out[2].sum())
        return played

    return work


class Roulette(gymnasium.Env[Any, Any]):
    """The same game in plain Python, with the fields of `wl.Env`."""

    def __init__(self) -> None:
        self.observation_space = gymnasium.spaces.Box(-np.inf, np.inf, (len(self.start()),), float)
        self.action_space = gymnasium.spaces.Box(0, np.inf, (1,), float)

    def start(self) -> Any:
        self.day, self.cash, self.peak, self.streak = 1, float(START), float(START), 0
        return self.observe(0, 0)

    def observe(self, stake: float, result: float) -> Any:
        run = [self.day, DAYS + 1 - self.day, START, TARGET, self.cash, self.cash, self.peak]
        return np.array([*run, stake, result, self.streak, 1, TABLE_MAX, RED, 1, 0])

    def reset(self, *, seed: int | None = None, options: Any = None) -> Any:
        super().reset(seed=seed)
        return self.start(), {}

    def step(self, action: Any) -> Any:
        stake = round(min(max(float(action[0]), 1), TABLE_MAX, self.cash), 2)
        result = stake if self.np_random.random() < RED else -stake
        self.streak = max(self.streak, 0) + 1 if result > 0 else min(self.streak, 0) - 1
        self.day, self.cash = self.day + 1, self.cash + result
        self.peak = max(self.peak, self.cash)
        is_over = not 1 <= self.cash < TARGET or self.day > DAYS
        return self.observe(stake, result), result, is_over, False, {}


def stepping(envs: gymnasium.vector.VectorEnv[Any, Any, Any], steps: int) -> Work:
    """With stakes that end runs at all times, so that the slots are soon on different days."""
    envs.reset(seed=1)
    actions = np.full((envs.num_envs, 1), 50.0)

    def work() -> int:
        for _ in range(steps):
            envs.step(actions)
        return steps * envs.num_envs

    return work


def our_envs() -> Work:
    return stepping(wl.VectorEnv(SCENARIO, 4096), 1500)


def plain_envs() -> Work:
    return stepping(gymnasium.vector.SyncVectorEnv([Roulette] * 64), 1500)
