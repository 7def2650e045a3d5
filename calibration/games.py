"""Games with luck of their own, and the claims on a mean and on a lead."""

from collections.abc import Callable

from .frame import Case, Row

Trial = Callable[[Case], bool]

#: With this line in its `[game]`, no edge is worked out, and the runs must decide.
LEFT_TO_RUNS = 'worth = "cash"'

SYSTEMS = ["flat", "martingale", "fibonacci", "dalembert", "paroli", "oscar", "labouchere"]
TEN_SYSTEMS = [*SYSTEMS, "fraction", "flat:stake=50", "martingale:base=1"]

#: Each side wins on five of the ten faces, and no two sides on the same five.
FAIR_SIDES = "[luck]\nface = 'integer(0, 9)'\n[bets]\n" + "".join(
    f"side{side} = 'if(one_of(face, 0, 1, {2 + side % 2}, {4 + side // 2}, 9), 1, -1)'\n"
    for side in range(10)
)
FAIR_COIN = """
[luck]
coin = "integer(0, 1)"
[bets]
heads = { pays = "if(coin == 1, 1, -1)", chance = 0.5, reward = 1 }
"""
#: A ticket of $1 is worth $2.
LOTTERY = """
[luck]
ticket = "integer(1, 10000000)"
[bets]
play = "if(ticket == 1, 19999999, -1)"
"""
#: A day earns $1, and costs $2 on average.
RARE_DEBT = """
[luck]
fate = "uniform()"
[[step]]
cash = "if(fate < 0.0000002, -10000000, 1)"
"""
#: Most days lose a little, and a lognormal windfall makes up for that exactly.
WINDFALLS = """
[luck]
size = "normal()"
[[step]]
cash = "exp(2 * size) - exp(2)"
"""


def of_file(tables: str, *arguments: str, game: str = "") -> Callable[[Case], list[str]]:
    """What is said of each strategy on average, in a game file with these tables."""

    def claims(case: Case) -> list[str]:
        file = case.write("game.toml", f"[game]\nname = 'trial'\n{game}\n{tables}")
        return of_scenario(file, *arguments)(case)

    return claims


def of_scenario(*arguments: str) -> Callable[[Case], list[str]]:
    """The same, for the arguments of `run`."""
    return lambda case: [
        row["on_average"] for row in case.wagerlab("run", *arguments)["strategies"]
    ]


def any_says(claims: Callable[[Case], list[str]], *words: str) -> Trial:
    return lambda case: any(claim in words for claim in claims(case))


def all_say(claims: Callable[[Case], list[str]], word: str) -> Trial:
    return lambda case: set(claims(case)) == {word}


def playing(strategies: list[str]) -> list[str]:
    return [f"--strategy={strategy}" for strategy in strategies]


def one_of_ten_equals_is_better(case: Case) -> bool:
    """Each stakes $5 a spin on a number of its own."""
    strategies = playing([f"flat:stake=5,level=n{number}" for number in range(10)])
    answer = case.wagerlab("run", "wheel", *strategies, "--runs=2000", "--days=50")
    return any(pair["verdict"] != "undecided" for pair in answer["comparisons"])


def a_coin_of_55_percent(case: Case) -> list[str]:
    level = "[[rules.levels]]\nname = 'heads'\nchance = 0.55\nreward = 1"
    file = case.write("coin.toml", f"game = 'risk'\n[rules]\nstart = 100000\n{level}")
    return of_scenario(file, "--strategy=flat:stake=1")(case)


TEN_ON_A_COIN = [*playing(TEN_SYSTEMS), "--runs=2000"]
TEN_SIDES = [*playing([f"flat:stake=50,level=side{side}" for side in range(10)]), "--runs=2000"]
UNCAPPED = ["coin-flip", "--set=rules.cap=none", "--days=30", "--strategy=optimal"]

ROWS = [
    Row(
        "games/fair-systems",
        "Ten betting systems on one fair coin",
        "any makes or loses money",
        any_says(of_file(FAIR_COIN, *TEN_ON_A_COIN), "gains", "loses"),
        quick=5,
    ),
    Row(
        "games/fair-systems-runs",
        "The same, left to the runs",
        "any makes or loses money",
        any_says(of_file(FAIR_COIN, *TEN_ON_A_COIN, game=LEFT_TO_RUNS), "gains", "loses"),
    ),
    Row(
        "games/fair-sides-runs",
        "Ten different fair bets, left to the runs",
        "any makes or loses money",
        any_says(of_file(FAIR_SIDES, *TEN_SIDES, game=LEFT_TO_RUNS), "gains", "loses"),
    ),
    Row(
        "games/equals",
        "Ten equally good strategies, each on its own number of a wheel",
        "any is better or worse",
        one_of_ten_equals_is_better,
    ),
    Row(
        "games/lottery",
        "A lottery with an edge, whose prize most samples miss",
        "loses money",
        any_says(of_file(LOTTERY, "--strategy=flat:stake=1"), "loses"),
        quick=5,
    ),
    Row(
        "games/lottery-runs",
        "The same, left to the runs",
        "loses money",
        any_says(of_file(LOTTERY, "--strategy=flat:stake=1", game=LEFT_TO_RUNS), "loses"),
        quick=5,
    ),
    Row(
        "games/optimal",
        "`optimal` on a 60% coin for 30 days, without a cap",
        "loses money",
        any_says(of_scenario(*UNCAPPED), "loses"),
        quick=2,
    ),
    Row(
        "games/debt",
        "A steady income that loses through a rare debt",
        "makes money",
        any_says(of_file(RARE_DEBT), "gains"),
        quick=5,
    ),
    Row(
        "games/debt-runs",
        "The same, left to the runs",
        "makes money",
        any_says(of_file(RARE_DEBT, game=LEFT_TO_RUNS), "gains"),
        quick=5,
    ),
    Row(
        "games/windfalls",
        "A further kind: a fair game of lognormal windfalls, which have no bound",
        "makes or loses money",
        any_says(of_file(WINDFALLS, "--days=10"), "gains", "loses"),
    ),
    Row(
        "games/roulette",
        "Ten betting systems at roulette",
        "every one loses money",
        all_say(of_scenario("wheel", *playing(TEN_SYSTEMS), "--runs=1000"), "loses"),
        power=1,
        quick=3,
    ),
    Row(
        "games/stock",
        "Holding a stock whose price falls by 10 cents a day on average",
        "loses money",
        all_say(of_scenario("stock", "--strategy=hold", "--set=rules.market.mean=-0.1"), "loses"),
        power=0.99,
        quick=3,
    ),
    Row(
        "games/coin",
        "Bets of $1 on a 55% coin, with $100,000",
        "makes money",
        all_say(a_coin_of_55_percent, "gains"),
        power=1,
        quick=3,
    ),
]
