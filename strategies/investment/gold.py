"""Put half of the spare cash into gold on day 1, and sell once that reaches the target.

wagerlab run investment -s "exec:python3 gold.py"
"""

import json
import sys

BAR = 100_000

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "decide":
        answer: dict[str, int] = {}
        if message["worth"] >= message["target"]:
            answer["sell_gold"] = message["gold"]
        elif message["day"] == 1:
            spare = max(message["cash"] - message["maintaining"], 0)
            answer["buy_gold"] = spare // 2 // BAR
        print(json.dumps(answer), flush=True)
