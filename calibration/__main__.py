"""Prints the table of false claims and of power in docs/statistics.md.

It fails if a false claim is made significantly more often than 5 times in 100, or if a true one is
made less often than promised.
"""

import argparse
import os
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from . import games, logs, prices
from .frame import ALLOWED, FULL, Row

#: The false claims first, then the true ones.
ROWS = sorted([*games.ROWS, *logs.ROWS, *prices.ROWS], key=lambda row: row.power is not None)


def play(program: str, place: int, seed: int) -> bool:
    """A worker finds the row by its place, since a row's function cannot be sent to it."""
    return ROWS[place].play(program, seed)


def line(row: Row, claimed: int, cases: int) -> str:
    """The row as Markdown."""
    promise = f"at most {ALLOWED:.0%}" if row.power is None else f"at least {row.power:.0%}"
    truth = "false" if row.power is None else "true"
    made = f"{claimed} of {cases} ({claimed / cases:.1%})"
    return f"| {row.data} | {row.claim} | {truth} | {made} | {promise} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m calibration", description=__doc__)
    names = ", ".join(row.name for row in ROWS)
    parser.add_argument("rows", nargs="*", help=f"the beginnings of names among: {names}")
    parser.add_argument(
        "--wagerlab",
        default=os.environ.get("WAGERLAB", "wagerlab"),
        help="the program to test (default: $WAGERLAB, or else `wagerlab`)",
    )
    size = parser.add_mutually_exclusive_group()
    size.add_argument("--cases", type=int, default=FULL, help=f"cases a row (default: {FULL})")
    size.add_argument("--quick", action="store_true", help="play only a few cases a row")
    parser.add_argument("--seed", type=int, default=1, help="that of the first case (default: 1)")
    parser.add_argument("--jobs", type=int, help="cases played at once (default: one a core)")
    options = parser.parse_args()

    program = shutil.which(options.wagerlab)
    if program is None:
        parser.error(f"there is no program `{options.wagerlab}`: name it with --wagerlab")
    if options.cases < 1 or (options.jobs is not None and options.jobs < 1):
        parser.error("--cases and --jobs must be 1 or more")
    for start in options.rows:
        if not any(row.name.startswith(start) for row in ROWS):
            parser.error(f"no row's name begins with `{start}`: the rows are {names}")

    print("| Data | Claim | It is | Made in | Promise |\n|---|---|---|---|---|", flush=True)
    broken = []
    with ProcessPoolExecutor(options.jobs) as workers:
        for place, row in enumerate(ROWS):
            cases = row.quick if options.quick else options.cases
            if cases == 0 or not row.name.startswith(tuple(options.rows) or ""):
                continue
            seeds = range(options.seed, options.seed + cases)
            claimed = sum(workers.map(partial(play, os.path.abspath(program), place), seeds))
            print(line(row, claimed, cases), flush=True)
            if not row.holds(claimed, cases):
                broken.append(row.name)
    if broken:
        sys.exit(f"These rows break their promise: {', '.join(broken)}")


if __name__ == "__main__":
    main()
