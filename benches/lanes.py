"""The strongest rival: Numba loops over many runs side by side, which the compiler vectorises.

Each knows one game and one strategy, draws from xoshiro128+, which costs far less than ChaCha8,
and fills `out` as the loops of `peers` do. Its rows must be a multiple of `RUNS_STEP`.
"""

from typing import Any

import numpy as np
from numba import int32 as i32
from numba import njit, prange
from numba import uint32 as u32
from numba import uint64 as u64

LANES = 256
RUNS_STEP = 80 * LANES
START = 100_000
RED = int(18 / 37 * 2**32)


@njit(inline="always")
def seeded(first: Any) -> Any:
    state = np.empty((4, LANES), np.uint32)
    for lane in range(LANES):
        for word in range(4):
            z = u64(4 * (first + lane) + word + 1) * u64(0x9E3779B97F4A7C15)
            z = (z ^ (z >> u64(30))) * u64(0xBF58476D1CE4E5B9)
            z = (z ^ (z >> u64(27))) * u64(0x94D049BB133111EB)
            state[word, lane] = z >> u64(32)
    return state[0].copy(), state[1].copy(), state[2].copy(), state[3].copy()


@njit
def draw(s0: Any, s1: Any, s2: Any, s3: Any, words: Any) -> None:
    for lane in range(LANES):
        a, b, c, d = s0[lane], s1[lane], s2[lane], s3[lane]
        words[lane] = u32(a + d)
        c, d = u32(c ^ a), u32(d ^ b)
        s0[lane], s1[lane] = u32(a ^ d), u32(b ^ c)
        s2[lane] = u32(c ^ u32(b << u32(9)))
        s3[lane] = u32(u32(d << u32(11)) | u32(d >> u32(21)))


@njit
def fraction_day(words: Any, cash: Any, peak: Any, drawdown: Any, played: Any) -> None:
    for lane in range(LANES):
        before = cash[lane]
        stake = np.rint(before * 0.02)
        stake = stake if stake > 1.0 else 1.0
        stake = stake if stake < before else before
        after = before + (stake if i32(words[lane]) < 0 else -stake)
        top = after if after > peak[lane] else peak[lane]
        fall = drawdown[lane]
        cash[lane], peak[lane] = after, top
        drawdown[lane] = top - after if top - after > fall else fall
        played[lane] += before > 0


@njit(parallel=True)
def fraction(out: Any, days: int = 1000) -> None:
    for tile in prange(len(out) // LANES):
        s0, s1, s2, s3 = seeded(tile * LANES)
        words = np.empty(LANES, np.uint32)
        cash, peak = np.full(LANES, float(START)), np.full(LANES, float(START))
        drawdown, played = np.zeros(LANES), np.zeros(LANES, np.int64)
        for _ in range(days):
            draw(s0, s1, s2, s3, words)
            fraction_day(words, cash, peak, drawdown, played)
        for lane in range(LANES):
            run = tile * LANES + lane
            out[run, 0], out[run, 1], out[run, 2] = cash[lane], drawdown[lane], played[lane]


@njit
def martingale_day(words: Any, cash: Any, wish: Any, peak: Any, drawdown: Any, played: Any) -> None:
    for lane in range(LANES):
        before = cash[lane]
        live = (before >= i32(100)) & (before < i32(200_000)) & (played[lane] < i32(1000))
        stake = min(min(wish[lane], i32(50_000)), before) if live else i32(0)
        won = words[lane] < u32(RED)
        after = i32(before + (stake if won else i32(-stake)))
        top = max(peak[lane], after)
        wish[lane] = i32(500) if won else i32(stake + stake)
        cash[lane], peak[lane] = after, top
        drawdown[lane] = max(drawdown[lane], i32(top - after))
        played[lane] += i32(live)


@njit(parallel=True)
def martingale(out: Any, share: int = 40 * LANES) -> None:
    """A lane whose run has ended gets the next one, every 16 days."""
    for part in prange(len(out) // share):
        s0, s1, s2, s3 = seeded(part * LANES)
        words = np.empty(LANES, np.uint32)
        cash, wish = np.zeros(LANES, np.int32), np.zeros(LANES, np.int32)
        peak, drawdown = np.zeros(LANES, np.int32), np.zeros(LANES, np.int32)
        played, runs = np.zeros(LANES, np.int32), np.full(LANES, -1)
        waiting, left = part * share, share
        while left:
            for lane in range(LANES):
                if 100 <= cash[lane] < 200_000 and played[lane] < 1000:
                    continue
                if runs[lane] >= 0:
                    run, runs[lane], left = runs[lane], -1, left - 1
                    out[run, 0], out[run, 1], out[run, 2] = cash[lane], drawdown[lane], played[lane]
                if waiting < (part + 1) * share:
                    runs[lane], waiting = waiting, waiting + 1
                    cash[lane] = peak[lane] = START
                    wish[lane], drawdown[lane], played[lane] = 500, 0, 0
            for _ in range(16):
                draw(s0, s1, s2, s3, words)
                martingale_day(words, cash, wish, peak, drawdown, played)
