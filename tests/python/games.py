"""The three classroom games as a student might write them, sharing nothing with Wagerlab.

`python games.py GAME SEED [MISTAKE]` prints a ledger. A mistake makes the game break one rule.
"""

import csv
import random
import sys
from collections.abc import Iterator

Row = dict[str, object]

LEVELS = {"C": (0.66, 20), "A": (0.45, 60), "S": (0.05, 110)}


def dollars(cents: int) -> str:
    return f"{cents // 100}.{cents % 100:02}"


def risk(luck: random.Random, mistake: str) -> Iterator[Row]:
    cash = 100_000
    for day in range(1, 2001):
        level = luck.choice("CCCCAS")
        stake = min(cash, luck.randrange(100))
        if mistake == "overdraft" and day == 7:
            stake = cash + 2
        chance, percent = LEVELS[level]
        if mistake == "lucky" and level == "C":
            chance = 0.75
        if luck.random() < chance:
            cash += (stake * percent + (50 if mistake == "rounding" else 0)) // 100
        else:
            cash -= stake
        yield {"day": day, "level": level, "stake": dollars(stake), "cash": dollars(cash)}
        if cash <= 0:
            return


def stock(luck: random.Random, mistake: str) -> Iterator[Row]:
    """Keeps its money in floating point, noise and all."""
    for run in range(8):
        cash, shares, price = 1000.0, 0, 50.0
        for day in range(1, 101):
            traded = luck.randint(-5, 5)
            if traded * price > cash + 1e-6 or (shares + traded < 0 and mistake != "short"):
                traded = 0
            move = round(luck.gauss(1, 8 if mistake == "wild" else 5), 2)
            after = max(price + move, 0.0)
            cash -= traded * (after if mistake == "late" else price)
            shares, price = shares + traded, after
            yield {"run": run, "day": day, "traded": traded, "price": price, "cash": cash}
            if price < 0.005:
                break


def shown(amount: float, habit: str) -> str:
    return f"{amount:.2f}" if habit == "printed" else repr(amount)


def unrounded_risk(luck: random.Random, habit: str) -> Iterator[Row]:
    """Never rounds its money. With the habit `printed`, it shows it to the cent."""
    for run in range(30):
        cash = 1000.0
        for day in range(1, 41):
            level, stake = luck.choice("CCCCAS"), cash * luck.choice([1 / 7, 1 / 3, 0.01])
            chance, percent = LEVELS[level]
            cash += stake * percent / 100 if luck.random() < chance else -stake
            money = {"stake": shown(stake, habit), "cash": shown(cash, habit)}
            yield {"run": run, "day": day, "level": level, **money}


def unrounded_stock(luck: random.Random, habit: str) -> Iterator[Row]:
    """The same, with a fee of 0.3% and a target of $3,000. It often buys all that it can."""
    for run in range(40):
        cash, shares, price = 1000.0, 0, 50.0
        for day in range(1, 61):
            traded = luck.choice([int(cash / (price * 1.003)), -shares, -(shares // 2), 0])
            fee = abs(traded) * price * 0.003
            cash, shares = cash - traded * price - fee, shares + traded
            price = max(price + luck.gauss(1, 5), 0.0)
            money = {"fee": fee, "price": price, "cash": cash, "worth": cash + shares * price}
            row = {name: shown(amount, habit) for name, amount in money.items()}
            yield {"run": run, "day": day, "traded": traded, **row}
            if price < 0.005 or money["worth"] >= 3000:
                break


def up_to_ten(numerator: int, denominator: int) -> int:
    return -(-numerator // (denominator * 10)) * 10


def investment(luck: random.Random, mistake: str) -> Iterator[Row]:
    """Starts with 7,000,000, has to keep 100,000, and spends what would make it too rich."""
    cash, units, bars, payments = 7_000_000, 0, 0, 0
    for day in range(1, 451):
        if not 100_000 < cash < 1_000_000_000:
            return
        cash += 1000 * (day % 60 == 0) + 55_000 * (day % 40 == 0 and units > 0)
        cash *= 2 if day % 200 == 0 else 1
        cash += 5869 * (set(str(day)) <= set("2357"))
        units -= day % 50 == 0 and units >= 2
        cash -= 100 * (day % 13 == 0 and cash > 50_000)
        if payments and cash < 1_000_000:
            cash, payments = cash + 2_000_000, 0
        elif payments:
            cash, payments = cash - 1_000_000, payments - 1
            units += payments == 0

        moves = dict.fromkeys(["loan", "buy_real_estate", "buy_gold", "sell_gold"], 0)
        if cash > 5_000_000 and not payments and luck.random() < 0.1:
            moves["loan"], payments = -2_000_000, 3
        elif cash > 5_000_000:
            moves["buy_real_estate"], units = -4_000_000, units + 1
        spare = (cash + sum(moves.values()) - 3_000_000) // 100_000
        if spare > 0 and (day % 3 == 0 or spare > 30):
            moves["buy_gold"], bars = -100_000 * spare, bars + spare
        if bars and luck.random() < 0.2:
            sold = luck.randint(1, min(bars, 5))
            moves["sell_gold"], bars = 75_000 * sold, bars - sold
        cash += sum(moves.values())

        cash += 5000 * (cash < 50_000)
        events = ["wealth", "interest"] if mistake == "order" else ["interest", "wealth"]
        for event in events:
            percent = 1 if event == "interest" else cash // 500_000
            cash += up_to_ten(cash * percent, 100) if cash > 0 else 0
        if day % 30 == 0:
            cash += units * (40_000 if day % 90 == 0 else 100_000)
        if day % 10 == 0:
            cash += bars * (5000 if day % 30 == 0 else 10_000)
        cash -= 1000 * (units > 0) + 2000 * units + 500 * bars
        if day % 100 == 0 and cash > 0:
            cash -= up_to_ten(cash, 2)
        yield {"day": day, **moves, "cash": cash}


def main() -> None:
    game, seed, mistake = [*sys.argv[1:], ""][:3]
    games = [risk, stock, unrounded_risk, unrounded_stock, investment]
    play = {known.__name__.replace("_", "-"): known for known in games}[game]
    rows = list(play(random.Random(int(seed)), mistake))
    writer = csv.DictWriter(sys.stdout, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)


if __name__ == "__main__":
    main()
