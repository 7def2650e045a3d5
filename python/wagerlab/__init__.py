"""Wagerlab: a deterministic batch simulator and strategy tester for money games.

`run`, `sweep`, `tune`, `solve` and `analyze` are the commands of those names, and give DataFrames.
A strategy may be a function of a `Today`. `Env` and `VectorEnv` are the games for Gymnasium.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from ._errors import Error, Warning

if TYPE_CHECKING:
    from ._bots import Today
    from ._commands import analyze, load, run, solve, sweep, tune
    from ._results import Analysis, Result, Solution, Sweep, Tune
    from ._scalar import ScalarToday, scalar
    from .gym import Env as Env
    from .gym import VectorEnv as VectorEnv
    from .gym import scaled as scaled

# Imported on first use, so that the command starts without NumPy and pandas.
_MODULES = {
    "._bots": ["Today"],
    "._commands": ["analyze", "load", "run", "solve", "sweep", "tune"],
    "._results": ["Analysis", "Result", "Solution", "Sweep", "Tune"],
    "._scalar": ["ScalarToday", "scalar"],
    ".gym": ["Env", "VectorEnv", "scaled"],
}
# Without Gymnasium, `import *` must still work.
__all__ = [
    "Analysis",
    "Error",
    "Result",
    "ScalarToday",
    "Solution",
    "Sweep",
    "Today",
    "Tune",
    "Warning",
    "analyze",
    "load",
    "run",
    "scalar",
    "solve",
    "sweep",
    "tune",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name == "__version__":
            return import_module("importlib.metadata").version(__name__)
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(module, __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    # `help` and completion fetch every name that is listed here.
    return __all__ + (_MODULES[".gym"] if find_spec("gymnasium") else [])
