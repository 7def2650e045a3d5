"""Blackjack by the default rules as a Numba loop, with a shuffled array and Hi-Lo stakes."""

from typing import Any

import numpy as np
from numba import njit, prange
from numba import uint64 as u64

from peers import Results, advance

HANDS, SHOE, CUT = 1000, 312, 234
TAGS = np.array([0, -1, 1, 1, 1, 1, 1, 0, 0, 0, -1])


@njit(inline="always")
def score(low: Any, aces: Any) -> Any:
    return low + 10 * (aces and low < 12)


@njit(inline="always")
def wants_split(card: Any, up: Any) -> Any:
    if card == 9:
        return up < 10 and up != 7
    lowest, highest = (5, 6) if card == 4 else (2, 6 if card == 6 else 7)
    return card in (1, 8) or (card not in (5, 10) and lowest <= up <= highest)


@njit(inline="always")
def wants_double(low: Any, aces: Any, up: Any) -> Any:
    if aces and low < 12:
        return low < 9 and 5 - (low > 4) - (low > 6) <= up <= 6
    return (low == 9 and 3 <= up <= 6) or (low in (10, 11) and up < low)


@njit(inline="always")
def wants_card(low: Any, aces: Any, up: Any) -> Any:
    if aces and low < 12:
        return low < 8 + (up > 8)
    return low < (17 if up > 6 else 13 if up < 4 else 12)


@njit(inline="always")
def play_hands(shoe: Any, top: Any, totals: Any, stakes: Any) -> Any:
    """Plays the deal that ends before `top`. Gives the next card's place, and the hands."""
    card, other, up = shoe[top - 4], shoe[top - 2], 11 if shoe[top - 3] == 1 else shoe[top - 3]
    hands, finished = 1, 0
    while finished < hands:
        if hands > 1:
            other, top = shoe[top], top + 1
        is_closed = card == 1 and hands > 1
        if card == other and hands < 4 and not is_closed and wants_split(card, up):
            hands += 1
            continue
        low, aces = card + other, card == 1 or other == 1
        doubles = not is_closed and wants_double(low, aces, up)
        while doubles or (not is_closed and wants_card(low, aces, up)):
            low, aces, top = low + shoe[top], aces or shoe[top] == 1, top + 1
            if doubles:
                break
        totals[finished], stakes[finished] = score(low, aces) * (low < 22), 1 + doubles
        finished += 1
    return top, hands


@njit(inline="always")
def play_round(shoe: Any, top: Any, totals: Any, stakes: Any) -> Any:
    """Gives the next card's place, and what a stake of 2 gains."""
    own = score(shoe[top] + shoe[top + 2], shoe[top] == 1 or shoe[top + 2] == 1)
    low, aces = shoe[top + 1] + shoe[top + 3], shoe[top + 1] == 1 or shoe[top + 3] == 1
    if own == 21 or score(low, aces) == 21:
        return top + 4, 0 if own == score(low, aces) else 3 if own == 21 else -2
    top, hands = play_hands(shoe, top + 4, totals, stakes)
    is_alive, gain = False, 0
    for hand in range(hands):
        is_alive |= totals[hand] > 0
    while is_alive and score(low, aces) < 17:
        low, aces, top = low + shoe[top], aces or shoe[top] == 1, top + 1
    to_beat = 1 if low > 21 else score(low, aces)
    for hand in range(hands):
        gain += 2 * stakes[hand] * np.sign(totals[hand] - to_beat)
    return top, gain


@njit(parallel=True)
def blackjack(out: Results) -> None:
    for run in prange(len(out)):
        state = u64(run) * u64(0xD1342543DE82EF95)
        shoe = np.minimum(np.arange(SHOE) % 13 + 1, 10)
        totals, stakes = np.zeros(4, np.int64), np.zeros(4, np.int64)
        top, count, cash, peak, drawdown = SHOE, 0, 1_000_000, 1_000_000, 0
        for _ in range(HANDS):
            if top >= CUT:
                for place in range(SHOE - 1):
                    state, word = advance(state)
                    swap = place + np.int64((word >> u64(32)) * u64(SHOE - place) >> u64(32))
                    shoe[place], shoe[swap] = shoe[swap], shoe[place]
                top, count = 0, 0
            stake, first = 500 * min(max(count * 52 // (SHOE - top), 1), 8), top
            top, gain = play_round(shoe, top, totals, stakes)
            for place in range(first, top):
                count += TAGS[shoe[place]]
            cash += stake * gain
            peak = max(peak, cash)
            drawdown = max(drawdown, peak - cash)
        out[run, 0], out[run, 1], out[run, 2] = cash, drawdown, HANDS
