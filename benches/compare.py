"""Times Wagerlab beside its rivals, and prints the ratios as Markdown tables."""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numba

import blackjack
import grid
import lanes
import peers
import universe
from timing import SCENARIOS, Limit, Wagerlab, Work, best_costs, peer

# Runs for about 200 million days each.
WORKLOADS = {"fraction": 200_000, "martingale": 350_000, "crossover": 800_000}
THREADS = (1, 2)
SWEEP = "martingale.toml --vary base=1..50:1"
# Against vectorised code, a job takes a third of a second or more on two threads with AVX-512.
# The first sweep is as short as that of `limit.c`, so setting up its 50 points counts too.
LONG_RUNS = {"fraction": 1_024_000, "martingale": 2_048_000}
SWEEPS = {"a sweep of 50 martingales": 20_480, "the same with 15 times the runs": 307_200}

Table = Iterator[list[str]]


def ns(seconds: float) -> str:
    return f"{seconds * 1e9:.2f}"


def against_numba(wagerlab: Wagerlab, rounds: int) -> Table:
    """Nanoseconds a day, and how many times as fast as the usual Numba loop"""
    paths = [path for path in ("avx2", "portable") if wagerlab.has_path(path)]
    yield ["workload", "threads", "Numba", "built in", "a user's file", *paths]
    for name, runs in WORKLOADS.items():
        for threads in THREADS:
            command = f"{name}.toml --threads {threads} --runs"
            ours = [wagerlab.days(f"{command} {runs} {own}") for own in ("", f"-s my-{name}.toml")]
            fewer = {"avx2": 2, "portable": 8}
            ours += [wagerlab.days(f"{command} {runs // fewer[path]}", path) for path in paths]
            rival, *costs = best_costs(rounds, peer(name, runs // 8, threads), *ours)
            cells = [f"{ns(cost)} (**{rival / cost:.1f}x**)" for cost in costs]
            yield [name, str(threads), ns(rival), *cells]
    for threads in THREADS:
        rolls = wagerlab.days(f"craps -s pass-odds --threads {threads} --runs 350000")
        rival, cost = best_costs(rounds, peer("craps", 100_000, threads), rolls)
        yield ["craps", str(threads), ns(rival), f"{ns(cost)} (**{rival / cost:.1f}x**)"]


def cards(wagerlab: Wagerlab, rounds: int) -> Table:
    """Nanoseconds a hand of blackjack, and how many times as fast as a Numba loop that counts"""
    yield ["threads", "Numba", "`hilo`", "`basic`"]
    for threads in THREADS:
        command = f"blackjack --threads {threads} --runs 20000 -s"
        ours = [wagerlab.days(f"{command} {name}") for name in ("hilo", "basic")]
        rival, *costs = best_costs(rounds, peer("blackjack", 20_000, threads, blackjack), *ours)
        yield [str(threads), ns(rival), *(f"{ns(it)} (**{rival / it:.2f}x**)" for it in costs)]


def fused_jobs(wagerlab: Wagerlab, threads: int) -> Iterator[tuple[str, str, int, Work]]:
    """Each job that `limit.c` has too: its title, its kernel there, its runs and our command."""
    for name, runs in LONG_RUNS.items():
        yield name, name, runs, wagerlab.days(f"{name}.toml --threads {threads} --runs {runs}")
    for title, runs in SWEEPS.items():
        command = f"{SWEEP} --threads {threads} --runs {runs}"
        yield title, "sweep", runs, wagerlab.swept_days(command)


def against_lanes(wagerlab: Wagerlab, rounds: int) -> Table:
    """Nanoseconds a day beside Numba vectorised across runs, and how many times as long we take"""
    yield ["workload", "threads", "`lanes.py`", "Wagerlab", "ratio"]
    for threads in THREADS:
        systems = wagerlab.days(f"roulette --threads {threads} --runs 900000")
        jobs = [(title, work) for title, _, _, work in fused_jobs(wagerlab, threads)]
        for title, work in [*jobs, ("five systems on `roulette`", systems)]:
            name = title if title in LONG_RUNS else "martingale"
            runs = LONG_RUNS[name] // lanes.RUNS_STEP * lanes.RUNS_STEP
            rival, cost = best_costs(rounds, peer(name, runs, threads, lanes), work)
            yield [title, str(threads), ns(rival), ns(cost), f"{cost / rival:.2f}"]


def against_limit(wagerlab: Wagerlab, rounds: int) -> Table:
    """Nanoseconds a day beside hand-written vector code, and our time over its"""
    yield ["workload", "threads", "`limit.c`", "Wagerlab", "ratio", "its own best", "ratio"]
    if not wagerlab.has_path("avx2"):
        return
    with tempfile.TemporaryDirectory() as scratch:
        source, binary = Path(__file__).with_name("limit.c"), Path(scratch, "limit")
        flags = ["-O2", "-march=native", "-ffp-contract=off"]
        subprocess.run(["cc", *flags, source, "-o", binary], check=True)
        for threads in THREADS:
            limit = Limit(binary, threads)
            own_best = limit.own_best()
            for title, kernel, runs, work in fused_jobs(wagerlab, threads):
                rival, cost = best_costs(rounds, limit.days(kernel, runs), work)
                best = own_best[kernel]
                ratios = [f"{cost / rival:.2f}", ns(best), f"{cost / best:.2f}"]
                yield [title, str(threads), ns(rival), ns(cost), *ratios]


def against_vectorbt(wagerlab: Wagerlab, rounds: int) -> Table:
    """Seconds for 50 by 50 crossovers on 2,148 rows, and how many times as fast as warm vectorbt"""
    yield ["workload", "threads", "vectorbt", "Wagerlab", "ratio"]
    with tempfile.TemporaryDirectory() as scratch:
        history = Path(scratch, "history.csv")
        grid.write_history(history)
        stock = f"stock-history --set rules.market.file={history}"
        portfolio = f"portfolio --data {history}"
        races = [("`stock`", stock, False), ("`portfolio`, with Sharpe ratios", portfolio, True)]
        for title, scenario, sharpe in races:
            rival = once(partial(grid.with_vectorbt, history, sharpe))
            rival()
            command = f"sweep {scenario} -s crossover {grid.VARY} --threads"
            ours = [once(partial(wagerlab.silently, f"{command} {it}")) for it in THREADS]
            theirs, *costs = best_costs(rounds, rival, *ours)
            for threads, cost in zip(THREADS, costs, strict=True):
                ratio = f"**{theirs / cost:.1f}x**"
                yield [title, str(threads), f"{theirs:.2f}", f"{cost:.3f}", ratio]


def many_assets(wagerlab: Wagerlab, rounds: int) -> Table:
    """Seconds for a monthly rotation over 500 files of 5,000 bars, and how many times as fast"""
    yield ["beside", "its seconds", "one thread", "two threads"]
    with tempfile.TemporaryDirectory() as scratch:
        many, few = Path(scratch, "many"), Path(scratch, "few")
        universe.write_folder(many, 500)
        universe.write_folder(few, 50)
        command = f"portfolio -s {universe.STRATEGY} --shuffles 0 --data"
        final = wagerlab.json(f"run {command} {many}")["strategies"][0]["mean_final"]
        rivals = {
            "bt": partial(universe.with_bt, many),
            "bt, with weights from pandas": partial(universe.with_bt_and_pandas, many),
            "vectorbt": partial(universe.with_vectorbt, many),
        }
        for title, rival in rivals.items():
            if abs(rival() / final - 1) > 1e-4:
                raise RuntimeError(f"{title} does not end with {final}")
        ours = [
            partial(wagerlab.silently, f"run {command} {folder} --threads {threads}")
            for folder in (many, few)
            for threads in THREADS
        ]
        costs = best_costs(rounds, *map(once, ours), *map(once, rivals.values()))
        for title, theirs in zip(rivals, costs[4:], strict=True):
            cells = [f"{cost:.2f} (**{theirs / cost:.1f}x**)" for cost in costs[:2]]
            yield [title, f"{theirs:.2f}", *cells]
        growth = [f"{costs[at] / costs[at + 2]:.1f}x as long" for at in (0, 1)]
        yield ["Wagerlab on 50 assets", f"{costs[2]:.3f}", *growth]
        yield ["memory", "", "", f"{wagerlab.peak_megabytes(f'{command} {many}'):.0f} MB"]


def long_backtests(wagerlab: Wagerlab, rounds: int) -> Table:
    """`portfolio` on two threads: a search repeated on shuffles, and long histories"""
    yield ["work", "seconds", "beside"]
    with tempfile.TemporaryDirectory() as scratch:
        history = Path(scratch, "history.csv")
        grid.write_history(history)
        scenario = f"portfolio --data {history} -s crossover --threads 2"
        rival = once(partial(grid.with_vectorbt, history, True))
        rival()
        search = once(partial(wagerlab.silently, f"tune {scenario} {grid.VARY} --shuffles 199"))
        theirs, ours = best_costs(1, rival, search)
        yield ["the grid and 199 shuffles", f"{ours:.1f}", f"{ours / theirs:.1f}x vectorbt's one"]
        for bars in (100_000, 1_000_000):
            grid.write_history(history, bars)
            command = f"{scenario} --shuffles 0"
            (seconds,) = best_costs(rounds, once(partial(wagerlab.silently, f"run {command}")))
            yield [f"{bars:,} bars", f"{seconds:.2f}", f"{wagerlab.peak_megabytes(command):.0f} MB"]


def other_days(wagerlab: Wagerlab, rounds: int) -> Table:
    """What other days cost, in nanoseconds, on one thread unless it says two"""
    yield ["a day of", "costs", "beside", "at", "ratio"]

    def play(name: str, like: str = "martingale", threads: int = 1) -> Callable[[], int]:
        return wagerlab.days(f"{name}.toml --runs {WORKLOADS[like]} --threads {threads}")

    pairs = [
        (f"`{twin}.toml`", play(twin), "`martingale`", play("martingale"))
        for twin in ("martingale-file", "martingale-wheel")
    ]
    twin, built_in = (play(name, threads=2) for name in ("martingale-file", "martingale"))
    pairs.append(("`martingale-file.toml`, on two", twin, "`martingale`", built_in))
    risk = wagerlab.days("risk --runs 500000 --threads 1")
    shocks = wagerlab.days("investment-shocks --runs 5000 --threads 1")
    pairs.append(("`risk`", risk, "`fraction`", play("fraction", "fraction")))
    pairs.append(("`investment-shocks`", shocks, "Numba's `fraction`", peer("fraction", 50_000, 1)))
    for name, work, other_name, other in pairs:
        cost, other_cost = best_costs(rounds, work, other)
        yield [name, ns(cost), other_name, ns(other_cost), f"{cost / other_cost:.2f}"]


def scaling(wagerlab: Wagerlab, rounds: int) -> Table:
    """Scaling: two threads against one, and ten times the work on two"""
    yield ["workload", "two threads", "10x the runs", "10x the days", "most memory"]
    for name, runs in WORKLOADS.items():
        long = LONG_RUNS.get(name, runs)
        one, two = (f"{name}.toml --threads {threads} --runs {long}" for threads in THREADS)
        short = f"{name}.toml --threads 2 --runs {runs // 2} --days 250"
        more_runs = f"{name}.toml --threads 2 --runs {runs * 5} --days 250"
        more_days = f"{name}.toml --threads 2 --runs {runs // 2} --days 2500"
        commands = [one, two, short, more_runs, more_days]
        times = best_costs(rounds, *(once(wagerlab.days(command)) for command in commands))
        memory = max(
            wagerlab.peak_megabytes(f"{command} --json") for command in (more_runs, more_days)
        )
        longer = [f"{seconds / times[2]:.1f}x as long" for seconds in times[3:]]
        yield [name, f"{times[0] / times[1]:.2f}x as fast", *longer, f"{memory:.0f} MB"]


def once(work: Callable[[], object]) -> Callable[[], int]:
    """The same work as one unit."""

    def whole() -> int:
        work()
        return 1

    return whole


def trace(wagerlab: Wagerlab, rounds: int) -> Table:
    """`--trace all`, playing included, against Polars' `write_csv` and a sync: ns a row"""
    yield ["workload", "rows", "Polars", "Wagerlab", "ratio", "memory"]
    os.environ["POLARS_MAX_THREADS"] = "2"
    import polars

    for name, runs in (("fraction", 5000), ("crossover", 20_000)):
        with tempfile.TemporaryDirectory() as scratch:
            out, copy = Path(scratch, "out"), Path(scratch, "copy.csv")
            command = f"{name}.toml --runs {runs} --threads 2 --trace all --out {out}"
            memory = wagerlab.peak_megabytes(command)
            table = polars.read_csv(out / "trace.csv", infer_schema_length=10_000)
            ours = theirs = float("inf")
            for _ in range(rounds):
                shutil.rmtree(out)
                copy.unlink(missing_ok=True)
                began = time.perf_counter()
                wagerlab.json(f"run {command}")
                between = time.perf_counter()
                with copy.open("wb") as file:
                    table.write_csv(file)
                    # Wagerlab does not end before its files are on the disk.
                    file.flush()
                    os.fsync(file.fileno())
                ours = min(ours, (between - began) / len(table))
                theirs = min(theirs, (time.perf_counter() - between) / len(table))
        ratio = f"**{theirs / ours:.1f}x**"
        yield [name, f"{len(table):,}", ns(theirs), ns(ours), ratio, f"{memory:.0f} MB"]


def solver(wagerlab: Wagerlab, rounds: int) -> Table:
    """Solving the 300-day `coin-flip`, in seconds"""
    yield ["threads", "Numba", "Wagerlab", "ratio"]
    peers.coin_flip_value(1)
    for threads in THREADS:
        values: list[float] = []

        def rival(threads: int = threads, values: list[float] = values) -> None:
            numba.set_num_threads(threads)
            values.append(peers.coin_flip_value(300))

        def solve(threads: int = threads, values: list[float] = values) -> None:
            values.append(wagerlab.json(f"solve coin-flip --threads {threads}")["value"])

        theirs, ours = best_costs(min(rounds, 2), once(rival), once(solve))
        if max(values) - min(values) > 1e-8:
            raise SystemExit(f"the solvers disagree: {values}")
        yield [str(threads), f"{theirs:.2f}", f"{ours:.2f}", f"**{theirs / ours:.1f}x**"]


def against_storm(wagerlab: Wagerlab, rounds: int) -> Table:
    """Exact answers in milliseconds, and how many times as fast as Storm"""
    import storm

    yield ["model", "Wagerlab", "Storm's first call", "ratio", "its later calls", "ratio"]
    for name in storm.MODELS:
        command = "solve pig" if name == "pig" else f"run roulette -s {name}:base=5 --exact"
        answer = wagerlab.json(command)
        value = answer["value"] if name == "pig" else answer["strategies"][0]["win_rate"]
        # Storm stops iterating at a change of one in a million.
        if abs(value - storm.win_rate(name)) > 1e-6:
            raise SystemExit(f"Storm disagrees on {name}")
        works = [once(partial(wagerlab.silently, command)), once(partial(storm.win_rate, name))]
        script = [sys.executable, storm.__file__, name]
        # A first call takes its turn too, but times itself.
        tries = [
            [*best_costs(1, *works), float(subprocess.check_output(script))] for _ in range(rounds)
        ]
        ours, later, first = map(min, zip(*tries, strict=True))
        cells = [[f"{cost * 1e3:.1f}", f"**{cost / ours:.1f}x**"] for cost in (first, later)]
        yield [name, f"{ours * 1e3:.1f}", *cells[0], *cells[1]]


def exact_scaling(wagerlab: Wagerlab, rounds: int) -> Table:
    """Holding at 20 in Pig, played to its end, with more and more states"""
    yield ["goal", "states", "seconds", "memory"]
    for goal in (58, 112, 265):
        command = f"pig -s hold-at --exact --days none --set rules.goal={goal}"
        states = wagerlab.json(f"run {command}")["strategies"][0]["states"]
        (seconds,) = best_costs(min(rounds, 2), once(partial(wagerlab.json, f"run {command}")))
        memory = wagerlab.peak_megabytes(f"{command} --json")
        yield [str(goal), f"{states:,}", f"{seconds:.2f}", f"{memory:.0f} MB"]


def python(wagerlab: Wagerlab, rounds: int) -> Table:
    """The Python package on `martingale`: nanoseconds a day, and how many times as fast it is"""
    import package

    yield ["the package", "ns", "beside", "ns", "ratio"]
    warnings.simplefilter("ignore")
    program = shlex.join([sys.executable, str(SCENARIOS / "../../strategies/risk/martingale.py")])
    function, runs = package.run(package.martingale, 100_000), WORKLOADS["martingale"]
    races = [
        ("a NumPy function", function, "NumPy by hand", package.by_hand(100_000)),
        ("a NumPy function", function, "a program", package.run(f"exec:{program}", 100, 1)),
        (
            "a rule file",
            package.run("martingale:base=5", runs, 2),
            "the command",
            wagerlab.days(f"martingale.toml --threads 2 --runs {runs}"),
        ),
        ("`VectorEnv`", package.our_envs(), "`SyncVectorEnv`", package.plain_envs()),
    ]
    for name, work, other_name, other in races:
        cost, rival = best_costs(rounds, work, other)
        yield [name, ns(cost), other_name, ns(rival), f"**{rival / cost:.2f}x**"]


def start_up(wagerlab: Wagerlab, rounds: int) -> Table:
    """A small job, from start to exit"""
    yield ["command", "milliseconds"]
    (seconds,) = best_costs(4 * rounds, once(wagerlab.days("risk --runs 1000")))
    yield ["`wagerlab run risk --runs 1000 --json`", f"{seconds * 1e3:.1f}"]


PARTS = {
    part.__name__: part
    for part in (
        against_numba,
        cards,
        against_lanes,
        against_limit,
        against_vectorbt,
        many_assets,
        long_backtests,
        other_days,
        scaling,
        trace,
        solver,
        against_storm,
        exact_scaling,
        python,
        start_up,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/run", description=__doc__)
    parser.add_argument("binary", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="parts to run")
    parser.add_argument("--rounds", type=int, default=5, help="the best of how many tries")
    arguments = parser.parse_args()
    wagerlab = Wagerlab(arguments.binary.resolve())
    for part in (PARTS[name] for name in arguments.only):
        print(f"\n{part.__doc__}:\n")
        for index, row in enumerate(part(wagerlab, arguments.rounds)):
            print("| " + " | ".join(row) + " |", flush=True)
            if index == 0:
                print("|---" * len(row) + "|")


if __name__ == "__main__":
    main()
