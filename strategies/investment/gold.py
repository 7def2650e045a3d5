"""Keep a quarter of the spare money in gold, and sell it once that reaches the target.

wagerlab run investment -s "exec:python3 gold.py"
"""

import json
import sys

BAR = 100_000

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "decide":
        gold = message["gold"]
        if message["worth"] >= message["target"]:
            answer = {"sell_gold": gold}
        else:
            spare = message["cash"] - message["maintaining"] + gold * BAR
            answer = {"buy_gold": max(spare // 4 // BAR - gold, 0)}
        print(json.dumps(answer), flush=True)
