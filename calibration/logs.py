"""Logs of bets, and the claim of a real edge.

Unless a row says otherwise the odds are fair, which is the hardest case with nothing to find.
"""

from collections.abc import Iterable
from datetime import date, timedelta

from .frame import Case, Row

BETS = "Date,Odds,Stake,Result"
TRADES = "Closed,Symbol,Risk,Net P&L"
EDGE = "any strategy has a real edge"

#: Bets only on odds from `low` to a quarter above it.
BAND = """game = "bets"
[params]
low = 1.5
[[rule]]
when = "odds >= low and odds < low + 0.25"
pick = 10
"""

#: Stakes much after a win, and next to nothing otherwise.
HOT = """game = "bets"
[[rule]]
when = "last_result > 0"
pick = 10
[[rule]]
pick = 0.01
"""

#: The same, but it tells a win by its cash.
RICHER = """game = "bets"
[memory]
before = 0
[[rule]]
when = "cash > before"
pick = 10
set = { before = "cash" }
[[rule]]
pick = 0.01
set = { before = "cash" }
"""


def day(number: int) -> date:
    return date(2015, 1, 1) + timedelta(days=number)


def result(is_won: bool) -> str:
    return "won" if is_won else "lost"


def has_edge(case: Case, headings: str, rows: Iterable[str], *flags: str) -> bool:
    """Whether any strategy is said to have an edge: `as-played`, `flat` or `kelly` by default."""
    log = case.write("log.csv", "\n".join([headings, *rows]))
    tests = case.wagerlab("run", "bets", "--data", log, *flags)["luck_test"]
    if not tests:
        raise RuntimeError("no strategy was tested")
    return any(test["edge"] for test in tests)


def small_wins_and_large_losses(case: Case) -> bool:
    """The $10 bets win 60% at even money, and the rare $1,000 bets 30%. Equal stakes do gain."""

    def bet(number: int) -> str:
        stake, chance = (1000, 0.3) if case.luck.random() < 0.01 else (10, 0.6)
        return f"{day(number)},2,{stake},{result(case.luck.random() < chance)}"

    return has_edge(case, BETS, map(bet, range(1000)), "--strategy=as-played")


def shared_results(case: Case) -> list[tuple[int, str]]:
    """The number of its event and the other cells, for five bets on each of 100 events."""
    bets = []
    for event in range(100):
        odds = case.luck.choice([1.5, 2, 3])
        ended = result(case.luck.random() < 1 / odds)
        bets += [(event, f"{odds},{case.luck.randint(5, 50)},{ended}") for _ in range(5)]
    return bets


def bets_on_one_event(case: Case) -> bool:
    """Each is placed on a day of its own, so only the event's name ties them."""
    rows = [
        f"{day(number)},{cells},Home{event} v Away{event}"
        for number, (event, cells) in enumerate(shared_results(case))
    ]
    return has_edge(case, f"{BETS},Event", rows)


def bets_on_one_date(case: Case) -> bool:
    return has_edge(case, BETS, (f"{day(event)},{cells}" for event, cells in shared_results(case)))


def stakes_that_follow_results(case: Case) -> bool:
    """A strategy that saw how an event's first bet ended would win the other four for certain."""
    bets = shared_results(case)
    if case.luck.random() < 0.5:
        headings, rows = BETS, [f"{day(event)},{cells}" for event, cells in bets]
    else:
        # The bets on neighbouring events are mixed.
        headings = f"{BETS},Event"
        rows = [
            f"{day(event + case.luck.randrange(3))},{cells},Home{event} v Away{event}"
            for event, cells in bets
        ]
    strategies = ["paroli", case.write("hot.toml", HOT), case.write("richer.toml", RICHER)]
    return has_edge(case, headings, rows, *(f"--strategy={name}" for name in strategies))


def ten_strategies(case: Case) -> bool:
    """No two share a bet, which gives luck the most tries."""

    def bet(number: int) -> str:
        odds = case.luck.randrange(150, 400) / 100
        return f"{day(number)},{odds},10,{result(case.luck.random() < 1 / odds)}"

    band = case.write("band.toml", BAND)
    strategies = [f"--strategy={band}:low={1.5 + step / 4}" for step in range(10)]
    return has_edge(case, BETS, map(bet, range(2000)), *strategies)


def trades_with_deep_losses(case: Case) -> bool:
    """One in 20 loses its risk times a Pareto number, whose mean is 3 and which has no limit."""

    def trade(number: int) -> str:
        risk = case.luck.choice([100, 200, 300])
        multiple = -case.luck.paretovariate(1.5) if case.luck.random() < 0.05 else 3 / 19
        return f"{day(number)},AAA,{risk},{risk * multiple:.2f}"

    return has_edge(case, TRADES, map(trade, range(case.luck.randint(30, 500))))


def chased_losses(case: Case) -> bool:
    """The stake doubles after each loss, and the log ends on a win, so it always shows a profit."""
    rows: list[str] = []
    stake = 1
    while len(rows) < 300 or stake > 1:
        is_won = case.luck.random() < 0.5
        rows.append(f"{day(len(rows))},2,{stake},{result(is_won)}")
        stake = 1 if is_won else 2 * stake
    return has_edge(case, BETS, rows, "--strategy=as-played")


def true_yield(case: Case) -> bool:
    rows = (f"{day(bet // 10)},2,10,{result(case.luck.random() < 0.54)}" for bet in range(3000))
    return has_edge(case, BETS, rows)


ROWS = [
    Row(
        "logs/stakes",
        "1,000 bets: many small ones that gain and a few large ones that lose more",
        "`as-played` has a real edge",
        small_wins_and_large_losses,
    ),
    Row("logs/event", "Five fair bets on each of 100 named events", EDGE, bets_on_one_event),
    Row("logs/date", "The same, with only a date to tie them", EDGE, bets_on_one_date),
    Row(
        "logs/results",
        "The same, tied by name or by date, for three strategies that stake more after a win",
        EDGE,
        stakes_that_follow_results,
    ),
    Row("logs/ten", "Ten strategies on one log of 2,000 fair bets", EDGE, ten_strategies),
    Row(
        "logs/trades",
        "30 to 500 fair trades, whose rare losses exceed the risk without limit",
        EDGE,
        trades_with_deep_losses,
    ),
    Row(
        "logs/chasing",
        "A further kind: 300 or more fair bets, doubled after each loss and ended on a win",
        "`as-played` has a real edge",
        chased_losses,
    ),
    Row(
        "logs/yield",
        "3,000 even-money bets with a true yield of 8%, ten a day",
        EDGE,
        true_yield,
        power=0.8,
    ),
]
