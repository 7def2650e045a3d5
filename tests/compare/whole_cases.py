"""Random games and rule files that keep to whole cents, and so can be played in 32-bit integers."""

from case import Case
from chooser import Chooser

CONSTANTS = ["0", "1", "2", "3", "7", "25", "1000"]
OF_BETS = ["day", "days_left", "cash", "worth", "peak", "last_stake", "last_result", "streak"]


class Writer(Chooser):
    def number(self, names, depth):
        if depth == 0:
            return self.one(names if self.luck.random() < 0.7 else CONSTANTS)
        a, b = (self.number(names, depth - 1) for _ in range(2))
        forms = [
            f"({a} + {b})",
            f"({a} - {b})",
            f"({a} * {self.one(CONSTANTS)})",
            f"{self.one(['floor', 'ceil'])}({a} / {self.one('2347')})",
            f"({a} % {self.one('2357')})",
            f"{self.one(['min', 'max'])}({a}, {b})",
            f"abs({a})",
            *2 * [f"if({self.condition(names, 0)}, {a}, {b})"],
        ]
        return self.one(forms)

    def condition(self, names, depth):
        a, b = (self.number(names, depth) for _ in range(2))
        return f"{a} {self.one(['<', '<=', '>', '>=', '!=', '=='])} {b}"

    def game(self):
        drawn = ["s", "hint", "die", "day"]
        return f"""
            [game]
            name = "made"
            shown = ["hint"]
            {self.sometimes('worth = "cash + s"', 0.3)}
            [rules]
            start = {self.one([30, 200, 5_000_000])}
            {self.sometimes("target = 260", 0.3)}
            {self.sometimes("max_stake = 50", 0.8)}
            {self.sometimes("stake_step = 0.25", 0.3)}
            [state]
            s = 1
            [luck]
            u = "uniform()"
            die = "integer({self.one("01")}, {self.one([2, 6, 36, 300])})"
            hint = "pick(1, 0, 0.35, 2)"
            [bets.first]
            pays = "if(one_of(die, 1, 2, 5, 33), {self.one(["1", "0.95", "3 / 2", "35"])}, -1)"
            {self.sometimes('stays = "die == 4"', 0.3)}
            [bets.second]
            pays = "if(u < 0.4, min(max({self.number(drawn, 1)}, 0), 3), -1)"
            {self.sometimes(f'open = "{self.condition(drawn[:2], 1)}"')}
            [[step]]
            cash = "min(max({self.number(drawn, 1)}, -2), 2)"
            set.s = "{self.number(drawn, 2)}"
            [figures]
            {self.sometimes('figure = "cash / s"')}
        """

    def rules(self, game, names, actions):
        names = [*names, "p", "m", "m"]
        text = f'game = "{game}"\n[params]\np = 2\n[memory]\nm = {self.one("01")}\n'
        for is_last in (False, False, True):
            # An order below 0 is an error, which both builds must report alike.
            least = self.one([1, 1, 1, 0, 0, 0, 0, 0, 0, -1])
            text += "[[rule]]\n"
            text += "" if is_last else f'when = "{self.condition(names, 1)}"\n'
            text += f'{self.one(actions)} = "max({self.number(names, 2)}, {least})"\n'
            text += self.sometimes(f'set.m = "{self.number(names, 1)}"\n')
            text += self.sometimes(f'quit = "day > 9 and {self.condition(names, 0)}"\n', 0.1)
        return text


def case(seed):
    writer, made = Writer(seed), Case(f"whole-{seed}")
    scenario = writer.one(["game.toml", "game.toml", "roulette", "risk", "craps"])
    if scenario == "game.toml":
        made.files[scenario] = writer.game()
        names = [*OF_BETS, "s", "hint"]
        made.files["rules.toml"] = writer.rules("made", names, ["first", "second"])
    else:
        names = OF_BETS
        made.files["rules.toml"] = writer.rules("risk", names, ["stake"])
    ending = f"--set 'rules.{writer.one(['lose_when', 'win_when'])}={writer.condition(names, 1)}'"
    job = f"{scenario} -s rules.toml --days {writer.one([60, 300])} {writer.sometimes(ending, 0.3)}"
    # Only a job of a million days gets a kernel in whole numbers.
    made.add(f"run {job} -s rules.toml:p=3 --runs 17000")
    made.add(f"sweep {job} --vary p=0,1,7 --runs 17000")
    return made
