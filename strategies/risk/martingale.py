"""Double the stake after a loss; back to the base after a win.

wagerlab run roulette -s "exec:python3 martingale.py"
"""

import json
import sys

BASE = 5

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "decide":
        result, last = message["last_result"], message["last_stake"]
        # After a push, the stake is made again.
        stake = 2 * last if result < 0 else BASE if result > 0 else max(BASE, last)
        if message["stake_to_cap"] is not None:
            stake = min(stake, message["stake_to_cap"])
        sys.stdout.write(f'{{"stake": {stake}}}\n')
        sys.stdout.flush()
