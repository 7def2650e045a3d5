"""The `wagerlab` command."""

import signal
import sys

from . import _native


def main() -> int:
    # The command has its own way with Ctrl-C, and Python's handler would only note it.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command(["wagerlab", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
