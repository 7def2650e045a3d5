"""What goes wrong, and what a reader must know."""


class Error(Exception):
    """Bad input, or a failure while playing. It names the place, the cause and the remedy."""

    __module__ = "wagerlab"


class Warning(UserWarning):
    """Something that a reader must know before believing the figures."""

    __module__ = "wagerlab"


def error(cause: str, remedy: str) -> Error:
    """In the form of the library's own errors."""
    return Error(f"{cause}\n  |\n  = help: {remedy}")
