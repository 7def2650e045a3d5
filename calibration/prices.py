"""Histories of prices, and the claim of real timing."""

from .frame import Row

ROWS: list[Row] = []
