"""A random rule file in a random game file or a built-in game: run, swept, and cut into shards."""

from case import Case
from chooser import Chooser

COMMON = ["day", "days_left", "cash", "worth", "peak"]
OF_BETS = ["last_stake", "last_result", "streak"]
CONSTANTS = ["1", "2", "3", "7", "0.5", "0.1", "0.35", "25", "(1 / 3)"]
WINDOWS = ["lag", "sum", "sma", "ema", "stdev", "highest", "lowest"]
# Each scenario's game, with what a rule can read and order there.
BUILT_IN = {
    "risk": ("risk", OF_BETS, ["stake"]),
    "roulette": ("risk", OF_BETS, ["stake"]),
    "craps": ("risk", OF_BETS, ["stake"]),
    "stock": ("stock", ["price", "shares", "last_change"], ["buy", "sell"]),
    "stock-history": ("stock", ["price", "shares"], ["buy", "sell"]),
    "portfolio": ("portfolio", ["close", "units"], ["buy", "sell"]),
    "investment-shocks": ("investment", ["gold", "real_estate"], ["buy_gold", "sell_gold"]),
}


class Writer(Chooser):
    """Writes expressions that are always finite numbers."""

    def number(self, names, depth, lengths=()):
        """With `lengths`, it may have windows of those."""
        if depth == 0:
            return self.one(names if self.luck.random() < 0.7 else CONSTANTS)
        a, b = (self.number(names, depth - 1, lengths) for _ in range(2))
        forms = [
            f"({a} + {b})",
            f"({a} - {b})",
            f"({a} * {self.number(names, 0)})",
            f"({a} / {self.one(CONSTANTS)})",
            f"({a} % {self.one(CONSTANTS)})",
            f"{self.one(['min', 'max'])}({a}, {b})",
            f"{self.one(['abs', 'floor', 'ceil', 'round'])}({a})",
            f"sqrt(abs({a}))",
            f"if({self.condition(names, 0)}, {a}, {b})",
        ]
        if lengths:
            window = f"{self.one(WINDOWS)}({a}, {self.one(lengths)})"
            forms += 2 * [f"if({window} == {window}, {window}, {b})"]
        return self.one(forms)

    def condition(self, names, depth, lengths=()):
        a, b = (self.number(names, depth, lengths) for _ in range(2))
        return f"{a} {self.one(['<', '<=', '>', '>=', '!='])} {b}"

    def between(self, low, high, names, lengths=()):
        return f"min(max({self.number(names, 2, lengths)}, {low}), {high})"

    def game(self):
        """A game file, with what a rule can read and order in it."""
        lengths = ["2", "5"] if self.luck.random() < 0.3 else []
        known = [*COMMON, "s", "hint", "k"]
        drawn = [*known, "h", "die", "u", "z"]
        text = f"""
            [game]
            name = "made"
            shown = ["hint"]
            {self.sometimes('worth = "cash + s * k"')}
            [rules]
            k = 0.35
            start = {self.one([30, 200])}
            {self.sometimes("target = 260")}
            [state]
            s = 1
            [hidden]
            h = 0.5
            [luck]
            u = "uniform()"
            z = "normal()"
            die = "integer(1, 6)"
            hint = "pick(1, 0, k, 2)"
            [actions]
            make = {{ kind = "count", most = "{self.between(0, 9, drawn)}" }}
            [bets.first]
            pays = "if(die > 3, {self.one(["1", "0.95", "k * 3"])}, -1)"
            {self.sometimes('stays = "die == 4"', 0.3)}
            [bets.second]
            pays = "if(u < 0.4, {self.between(0, 3, drawn)}, -1)"
            {self.sometimes(f'open = "{self.condition(known, 1)}"')}
            [[step]]
            {self.sometimes(f'when = "{self.condition(drawn, 1)}"')}
            cash = "{self.between(-9, 9, [*drawn, "make"], lengths)}"
            set.s = "floor({self.between(-20, 20, drawn)} * 10) / 10"
            set.h = "{self.between(-20, 20, drawn, lengths)}"
            [figures]
            figure = "{self.number(["s", "h", "cash"], 1)}"
        """
        return text, ("made", ["s", "hint", "k", *OF_BETS], ["first", "second", "make"])

    def rules(self, game, fields, actions):
        names = [*COMMON, *fields, "p", "p", "n", "m"]
        names += ["random()"] if self.luck.random() < 0.2 else []
        lengths = ["n", "3"] if self.luck.random() < 0.5 else []
        text = f'game = "{game}"\n[params]\np = 0.25\nn = 4\n[memory]\nm = {self.one("01")}\n'
        for is_last in (False, False, True):
            text += "[[rule]]\n"
            text += "" if is_last else f'when = "{self.condition(names, 1, lengths)}"\n'
            text += f'{self.one(actions)} = "{self.between(0, 40, names, lengths)}"\n'
            text += self.sometimes(f'set.m = "{self.between(-50, 50, names)}"\n')
            text += self.sometimes(f'quit = "day > 9 and {self.condition(names, 0)}"\n', 0.1)
        return text

    def endings(self, fields):
        names = [*COMMON, *fields]
        ends = (
            f"--set 'rules.{key}=day > {self.one('0059')} and {self.condition(names, 2, '36')}'"
            for key in ("lose_when", "win_when")
        )
        return " ".join(self.sometimes(end, 0.25) for end in ends)


def case(seed):
    writer, made = Writer(seed), Case(f"random-{seed}")
    if seed % 2:
        scenario = writer.one(list(BUILT_IN))
        game, fields, actions = BUILT_IN[scenario]
    else:
        scenario = "game.toml"
        made.files[scenario], (game, fields, actions) = writer.game()
    made.files["rules.toml"] = writer.rules(game, fields, actions)
    job = f"{scenario} -s rules.toml --days {writer.one([7, 40, 70])} {writer.endings(fields)}"
    # The few runs are interpreted and share their tiles, and the many are compiled.
    few, many = writer.one([1, 9]), writer.one([300, 3000])
    made.add(f"run {job} -s rules.toml:p=3 --runs {many} --trace 9")
    made.add(f"sweep {job} --vary p=0,0.1,0.25,2,7 --vary n=2,3,8 --runs {few}")
    made.add(f"sweep {job} --vary p=0.1,0.5,2 --runs 200")
    shards = [made.add(f"run {job} --runs 50 --trace 30 --shard {part}/2") for part in "12"]
    made.add(f"merge {' '.join(shards)}")
    return made
