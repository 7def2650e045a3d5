"""What goes wrong, and what a reader must know."""

import numbers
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
    is_plain = value is None or isinstance(value, numbers.Real) or getattr(value, "ndim", 1) == 0
    if not is_plain or value not in (True, False, None):
        raise error(f"`{name}` is {value!r}", "give True or False")
    return bool(value)


def checked_text(name: str, value: object) -> str:
    """The library takes only a text that UTF-8 can hold."""
    if not isinstance(value, str):
        raise error(f"`{name}` is a {type(value).__name__}", "give a text")
    try:
        value.encode()
    except UnicodeEncodeError as cause:
        raise error(
            f"`{name}` has {value[cause.start]!r}, which is no letter", "remove it"
        ) from None
    return value


def checked_path(name: str, value: object) -> str:
    if not isinstance(value, str | os.PathLike):
        raise error(f"`{name}` is a {type(value).__name__}", "give a path")
    path = os.fsdecode(value)
    try:
        is_possible = b"\0" not in os.fsencode(path)
    except UnicodeEncodeError:
        is_possible = False
    if not is_possible:
        raise error(f"`{name}` is {path!r}, which no file can be called", "give a path")
    return path


def refuse_unknown(given: Iterable[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            raise error(
                f"unknown argument `{name}`",
                f'a key of the game goes in rules={{"{name}": ...}}; '
                f"the other arguments are {', '.join(known)}",
            )
