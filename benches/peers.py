"""The rivals: each benchmark scenario as an expert's Numba loop.

Each is compiled, parallel, in whole cents, and knows one game and one strategy. Its generator is
an inlined SplitMix64, which costs less than ChaCha8. A row of `out` gets a run's final worth, its
largest drawdown and its length.
"""

import math
from typing import Any

import numpy as np
from numba import njit, prange
from numba import uint64 as u64

# Numba's integers are not Python's, so the kernels' arithmetic is left untyped.
Results = Any

START = 100_000
RED = 18 / 37


@njit(inline="always")
def advance(state: Any) -> Any:
    state += u64(0x9E3779B97F4A7C15)
    z = (state ^ (state >> u64(30))) * u64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> u64(27))) * u64(0x94D049BB133111EB)
    return state, z ^ (z >> u64(31))


@njit(inline="always")
def unit(word: Any) -> Any:
    return np.int64(word >> u64(11)) * 2.0**-53


@njit(parallel=True)
def fraction(
    out: Results,
    days: int = 1000,
    stake_bp: int = 200,
    reward_bp: int = 10_000,
    chance: float = 0.5,
) -> None:
    for run in prange(len(out)):
        state = advance(u64(run))[1]
        cash = peak = START
        drawdown = day = 0
        while day < days and cash > 0:
            stake = max(cash * stake_bp // 10_000, 1)
            state, word = advance(state)
            won = np.int64(unit(word) < chance)
            cash += won * (stake * reward_bp // 10_000 + stake) - stake
            peak = max(peak, cash)
            drawdown = max(drawdown, peak - cash)
            day += 1
        out[run, 0], out[run, 1], out[run, 2] = cash, drawdown, day


@njit(parallel=True)
def martingale(
    out: Results,
    days: int = 1000,
    base: int = 500,
    table_max: int = 50_000,
    target: int = 200_000,
    reward_bp: int = 10_000,
) -> None:
    for run in prange(len(out)):
        state = advance(u64(run))[1]
        cash = peak = START
        drawdown = day = 0
        wish = base
        while day < days and 100 <= cash < target:
            stake = min(wish, table_max, cash)
            state, word = advance(state)
            won = np.int64(unit(word) < RED)
            cash += won * (stake * reward_bp // 10_000 + stake) - stake
            wish = won * base + (1 - won) * 2 * stake
            peak = max(peak, cash)
            drawdown = max(drawdown, peak - cash)
            day += 1
        out[run, 0], out[run, 1], out[run, 2] = cash, drawdown, day


@njit(parallel=True)
def crossover(out: Results, days: int = 250, fast: int = 5, slow: int = 20) -> None:
    for run in prange(len(out)):
        state = advance(u64(run))[1]
        seen = np.empty(days, np.int64)
        cash = peak = worth = START
        price = 5000
        shares = drawdown = day = fast_sum = slow_sum = 0
        spare = 0.0
        while day < days and price > 0:
            seen[day] = price
            fast_sum += price - (seen[day - fast] if day >= fast else 0)
            slow_sum += price - (seen[day - slow] if day >= slow else 0)
            if day + 1 >= slow:
                if fast_sum * slow <= slow_sum * fast:
                    cash, shares = cash + shares * price, 0
                elif cash >= price:
                    shares, cash = shares + cash // price, cash % price
            if day % 2:
                z = spare
            else:
                x = y = r = 2.0
                while r >= 1.0 or r == 0.0:
                    state, a = advance(state)
                    state, b = advance(state)
                    x, y = 2 * unit(a) - 1, 2 * unit(b) - 1
                    r = x * x + y * y
                scale = math.sqrt(-2 * math.log(r) / r)
                z, spare = x * scale, y * scale
            price = max(price + np.int64(np.rint(100 + 500 * z)), 0)
            worth = cash + shares * price
            peak = max(peak, worth)
            drawdown = max(drawdown, peak - worth)
            day += 1
        out[run, 0], out[run, 1], out[run, 2] = worth, drawdown, day


@njit(parallel=True)
def craps(out: Results, days: int = 300, line: int = 1000, odds_times: int = 3) -> None:
    """The pass line with full odds. Tables stand in for the branches that a roll would defeat."""
    # By the point and the roll: the next point, and what the line and the odds pay, in tenths.
    points = np.zeros((11, 13), np.int64)
    line_pays, odds_pay = np.zeros((11, 13), np.int64), np.zeros((11, 13), np.int64)
    for point, tenths in ((4, 20), (5, 15), (6, 12), (8, 12), (9, 15), (10, 20)):
        points[point], points[0, point] = point, point
        points[point, point] = points[point, 7] = 0
        line_pays[point, point], odds_pay[point, point] = 1, tenths
        line_pays[point, 7], odds_pay[point, 7] = -1, -10
    for roll, pays in ((2, -1), (3, -1), (12, -1), (7, 1), (11, 1)):
        line_pays[0, roll] = pays
    for run in prange(len(out)):
        state = advance(u64(run))[1]
        worth = peak = START
        drawdown = day = point = 0
        while day < days and worth >= 100:
            # Worth does not change while a point stands, so neither do the stakes.
            stake = min(line, worth)
            odds = min(odds_times * stake, worth - stake)
            odds = odds if odds >= 100 else 0
            state, word = advance(state)
            first, second = word >> u64(32), word & u64(0xFFFFFFFF)
            roll = np.int64((first * u64(6) >> u64(32)) + (second * u64(6) >> u64(32))) + 2
            worth += stake * line_pays[point, roll] + odds * odds_pay[point, roll] // 10
            point = points[point, roll]
            peak = max(peak, worth)
            drawdown = max(drawdown, peak - worth)
            day += 1
        out[run, 0], out[run, 1], out[run, 2] = worth, drawdown, day


@njit(parallel=True, fastmath=True)
def coin_flip_value(days: int, cap: int = 25_000, start: int = 2500, chance: float = 0.6) -> Any:
    value = np.arange(cap + 1).astype(np.float64)
    for _ in range(days):
        up, down = chance * value, (1 - chance) * value[::-1].copy()
        best = value.copy()
        for cash in prange(1, cap):
            most = min(cash, cap - cash)
            wins, losses = up[cash : cash + most + 1], down[cap - cash : cap - cash + most + 1]
            top = 0  # positive floats order as their bits do, and an integer max vectorises
            for stake in range(most + 1):
                top = max(top, np.float64(wins[stake] + losses[stake]).view(np.int64))
            best[cash] = np.int64(top).view(np.float64)
        value = best
    return value[start] / 100
