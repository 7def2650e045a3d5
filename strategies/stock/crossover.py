"""All in while the fast average of the price is above the slow one, else all out.

wagerlab run stock -s "exec:python3 crossover.py"
"""

import json
import sys

FAST, SLOW = 5, 20

prices: list[int] = []  # in cents, so that equal averages compare equal
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        prices = []
    elif message["type"] == "decide":
        prices = [*prices, round(100 * message["price"])][-SLOW:]
        if len(prices) == SLOW and sum(prices[-FAST:]) * SLOW > sum(prices) * FAST:
            answer = {"buy": message["affordable"]}
        else:
            answer = {"sell": message["shares"]}
        print(json.dumps(answer), flush=True)
