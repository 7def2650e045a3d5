"""Exact answers by the model checker Storm, which works out one figure of each model.

`martingale` and `dalembert` are the scenario `roulette` with a base of 5, and `pig` is the best
play of that game. As a script it prints the seconds that parsing, building and checking one of them
took, without the time that Python takes to start and to import Storm.
"""

import sys
import tempfile
import time
from pathlib import Path

import stormpy

ROULETTE = """dtmc
formula stake = min(wish, 500, cash);
module table
  cash: [0..2500] init 1000;
  wish: [0..1000] init 5;
  [] cash > 0 & cash < 2000 -> 18/37: (cash' = cash + stake) & (wish' = {won})
                             + 19/37: (cash' = cash - stake) & (wish' = {lost});
endmodule
"""
FACES = " + ".join(f"1/6: (turn' = turn + {face})" for face in range(2, 7))
PIG = f"""mdp
formula on = me < 100 & rival < 100;
formula holds = turn >= 20 | rival + turn >= 100;
module pig
  me: [0..105]; rival: [0..105]; turn: [0..105]; mine: bool init true;
  [] on & mine & turn > 0 -> (me' = me + turn) & (turn' = 0) & (mine' = false);
  [] on & (mine & me + turn < 100 | !mine & !holds)
    -> 1/6: (turn' = 0) & (mine' = !mine) + {FACES};
  [] on & !mine & holds -> (rival' = rival + turn) & (turn' = 0) & (mine' = true);
endmodule
"""
DOUBLES = "P=? [F<=1000 cash >= 2000]"
MODELS = {
    "martingale": (ROULETTE.format(won="5", lost="2 * stake"), DOUBLES),
    "dalembert": (ROULETTE.format(won="max(5, stake - 5)", lost="stake + 5"), DOUBLES),
    "pig": (PIG, "Pmax=? [F me >= 100]"),
}


def win_rate(name: str) -> float:
    text, question = MODELS[name]
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "model.prism")
        file.write_text(text)
        program = stormpy.parse_prism_program(str(file))
    asked = stormpy.parse_properties(question, program)
    model = stormpy.build_model(program, asked)
    return float(stormpy.model_checking(model, asked[0]).get_value(model.initial_states[0]))


if __name__ == "__main__":
    began = time.perf_counter()
    win_rate(sys.argv[1])
    print(time.perf_counter() - began)
