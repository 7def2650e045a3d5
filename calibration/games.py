"""Games with luck of their own, and the claims on a mean and on a lead."""

from .frame import Case, Row


def one_of_ten_equals_is_better(case: Case) -> bool:
    """Each stakes $5 a spin on a number of its own."""
    strategies = [f"--strategy=flat:stake=5,level=n{number}" for number in range(10)]
    answer = case.wagerlab("run", "wheel", *strategies, "--runs", "500", "--days", "50")
    return any(pair["verdict"] != "undecided" for pair in answer["comparisons"])


ROWS = [
    Row(
        "games/equals",
        "Ten equally good strategies, each on its own number of a wheel",
        "any is better or worse",
        one_of_ten_equals_is_better,
    ),
]
