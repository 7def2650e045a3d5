"""Every game as an environment of Gymnasium: an `Env`, a `VectorEnv`, and `scaled` for learners."""

from importlib.util import find_spec

if find_spec("gymnasium") is None:
    raise ImportError("the environments need Gymnasium: pip install gymnasium")

from ._envs import Env, VectorEnv
from ._scaled import scaled

__all__ = ["Env", "VectorEnv", "scaled"]
