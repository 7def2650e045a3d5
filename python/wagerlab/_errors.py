"""What goes wrong, and what a reader must know."""

import os
from collections.abc import Collection, Iterable


class Error(Exception):
    """Bad input, or a failure while playing. It names the place, the cause and the remedy."""

    __module__ = "wagerlab"


class Warning(UserWarning):
    """Something that a reader must know before believing the figures."""

    __module__ = "wagerlab"


def error(cause: str, remedy: str) -> Error:
    """In the form of the library's own errors."""
    return Error(f"{cause}\n  |\n  = help: {remedy}")


def checked_flag(name: str, value: object) -> bool:
    """A text such as "no" must not pass for true."""
    if value not in (True, False, None):
        raise error(f"`{name}` is {value!r}", "give True or False")
    return bool(value)


def checked_path(name: str, value: object) -> str:
    if not isinstance(value, str | os.PathLike):
        raise error(f"`{name}` is a {type(value).__name__}", "give a path")
    return os.fsdecode(value)


def refuse_unknown(given: Iterable[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            raise error(
                f"unknown argument `{name}`",
                f'a key of the game goes in rules={{"{name}": ...}}; '
                f"the other arguments are {', '.join(known)}",
            )
