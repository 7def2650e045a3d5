"""Every built-in scenario, the stored folders, and each command once."""

import shlex
from pathlib import Path

from case import Case

ROOT = Path(__file__).resolve().parents[2]
PRICES = shlex.quote(str(ROOT / "scenarios/synthetic-prices.csv"))
ENDINGS = (
    "--set 'rules.lose_when=worth < 0.9 * highest(worth, 7) or stdev(worth / 3, 5) > start' "
    "--set 'rules.win_when=sma(worth / 7, 4) * 7 > 1.05 * start'"
)
COMMANDS = [
    "sweep coin-flip -s fraction -s kelly --vary fraction=0.1,0.2,0.25,0.4 --runs 500 --days 40",
    "sweep roulette -s martingale --vary base=1..9:1 --vary quit_up=10,50 --runs 20 --json",
    "sweep risk -s flat --vary rules.start=50,200 --vary days=5,40 --precision 5%",
    "sweep stock-history -s crossover --vary fast=2..9:1 --vary slow=10..19:1",
    f"sweep stock-history -s crossover --vary fast=2..5:1 --vary slow=10..14:1 {ENDINGS}",
    f"sweep portfolio --data {PRICES} -s crossover --vary fast=2,5,9 --vary slow=10..19:1"
    f" {ENDINGS}",
    "tune coin-flip -s fraction --vary fraction=0..1 --runs 300 --days 30",
    "tune roulette -s flat --vary rules.start=10..500 --goal ruin_rate=20% --runs 500",
    f"tune portfolio --data {PRICES} -s crossover --vary fast=2..9 --folds 3",
    f"tune portfolio --data {PRICES} -s crossover --vary fast=2..9 --shuffles 19",
    "run gamblers-ruin -s optimal -s bold --runs 500",
    "run roulette -s labouchere -s flat --precision 5%",
    "solve gamblers-ruin",
    "solve investment --days 12",
]
PEOPLE = {
    "risk": "i\np\n10%\nc\np\n0\np\nlots\n7\na\nd\ns\nq\n",
    "stock": "buy half\n\nsell 9999\nhelp\nsell all\nstop\n",
    "portfolio": "weight 60%\nhold 3\nsell half\nnonsense\nstop\n",
    "craps": "pass 5\n\nagain\nfield 2, place6 6\nhelp\nquit\n",
    "lemonade": "help\n\nquit\n",
}


def built_in(scenario):
    case = Case(f"scenario-{scenario}")
    results = case.add(f"run {scenario} --runs 500 --days 50 --trace 20")
    case.add(f"analyze {results}")
    case.add(f"check {results}/scenario.toml {results}")
    case.add(f"run {scenario} --runs 200 --days 50 --trace 20 {ENDINGS}")
    case.commands += [["run", scenario, "--runs", "200"], ["replay", results, "--run", "0"]]
    return case


def stored(release):
    case = Case(f"stored-{release.name}")
    for results in sorted((release / "results").iterdir()):
        case.add(f"run {shlex.quote(str(results))}")
        case.add(f"analyze {shlex.quote(str(results))}")
        if shards := sorted((release / "shards").glob(f"{results.name}-[0-9]*")):
            case.add(f"merge {shlex.join(map(str, shards))}")
    return case


def single(name, line, typed=""):
    case = Case(name, typed=typed)
    case.add(line)
    return case


def all_cases():
    yield from (built_in(path.stem) for path in sorted((ROOT / "scenarios").glob("*.toml")))
    yield from map(stored, sorted((ROOT / "tests/stored").glob("[0-9]*")))
    yield from (single(f"command-{number}", line) for number, line in enumerate(COMMANDS))
    for game, typed in PEOPLE.items():
        yield single(f"person-{game}", f"run {game} -s human --seed 5", typed)
        yield single(f"person-ends-{game}", f"run {game} -s human --seed 5 {ENDINGS}", typed)
