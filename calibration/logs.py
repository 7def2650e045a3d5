"""Logs of bets, and the claim of a real edge."""

from .frame import Row

ROWS: list[Row] = []
