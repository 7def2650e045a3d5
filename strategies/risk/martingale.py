"""Double the stake after a loss; back to the base after a win.

wagerlab run roulette -s "exec:python3 martingale.py"
"""

import json
import sys

BASE = 5

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "decide":
        lost = message["last_result"] < 0
        stake = 2 * message["last_stake"] if lost else BASE
        sys.stdout.write(f'{{"stake": {stake}}}\n')
        sys.stdout.flush()
