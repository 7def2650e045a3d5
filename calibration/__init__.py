"""Counts Wagerlab's false claims and its true ones, on data whose truth is known.

`frame` says what a row of the table is, each area has a file of rows, and `__main__` is the
command.
"""
