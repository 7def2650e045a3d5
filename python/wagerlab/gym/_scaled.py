"""Observations and actions in the ranges that learners expect."""

import numbers
from collections.abc import Mapping
from typing import Any, TypeAlias, overload

import gymnasium
import numpy as np
from gymnasium.spaces import Box
from gymnasium.utils import RecordConstructorArgs
from gymnasium.vector import VectorWrapper
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from .._errors import error
from ._envs import Env, Info, Named, VectorEnv
from ._slots import Floats, Quantity, Slots

AnyVectorEnv: TypeAlias = "gymnasium.vector.VectorEnv[Any, Any, Any]"

# No finite amount of any game comes near it, since it stands for 10^43 units.
_LARGEST = 100.0
_USUAL_COUNT = 100.0
# The field whose value an action of 1 stands for.
_MEASURES = {"buy": "affordable", "sell": "shares", "stop_loss": "close", "take_profit": "close"}

_PRICES = [
    "close",
    "price",
    "open",
    "high",
    "low",
    "last_change",
    "entry_price",
    "stop_loss",
    "take_profit",
]
_HOLDINGS = ["units", "shares", "affordable"]


def _unit(field: Quantity, opening: Mapping[str, float]) -> float:
    """The value of `field` that counts as 1, given every field's value on the first morning."""
    asset, dot, kind = field.name.rpartition(".")
    start = max(opening["start"], 1)
    price = opening.get(f"{asset}{dot}close", opening.get("price", 0))
    if field.is_money:
        return start
    if field.low < field.high < 1e300:
        return max(field.high - field.low, 1)
    if kind in _PRICES and price > 0:
        return price
    if kind in _HOLDINGS and price > 0:
        return start / price
    return opening[field.name] if kind == "volume" and opening[field.name] > 0 else 1


class _Scale:
    def __init__(self, slots: Slots, most: Mapping[str, float]) -> None:
        if not isinstance(most, Mapping):
            raise error(f"`most` is {most!r}", 'give a dict, such as {"stake": 100}')
        for name in most.keys() - {action.name for action in slots.actions}:
            raise error(f"unknown action `{name}`", "name one of env.actions")
        for name, top in most.items():
            if not isinstance(top, numbers.Real) or not 0 < float(top) < np.inf:
                raise error(f"the most for `{name}` is {top!r}", "give a number above 0")
        self.slots, self.most = slots, most
        self.units = np.array([_unit(field, slots.opening) for field in slots.fields])
        self.observation_space = Box(-_LARGEST, _LARGEST, (len(slots.fields),), np.float32)
        self.action_space = Box(-1, 1, (len(slots.actions),), np.float32)

    def observations(self, raw: Floats) -> NDArray[np.float32]:
        return np.asarray(np.arcsinh(raw / self.units).clip(-_LARGEST, _LARGEST), np.float32)

    def actions(self, given: ArrayLike, shape: tuple[int, ...]) -> Floats:
        columns = self.slots.rows(given, shape).clip(-1, 1).T
        amounts = map(self._amounts, self.slots.actions, columns)
        return np.stack(list(amounts), axis=1).reshape(shape)

    def _amounts(self, action: Quantity, given: Floats) -> Floats:
        share, (asset, dot, kind) = (given + 1) / 2, action.name.rpartition(".")
        if action.name == self.slots.choice:
            return np.minimum(np.floor(share * (action.high + 1)), action.high)
        if kind == "weight" and not action.is_money:
            # Where nothing can be sold short, the lower half of the range holds nothing.
            weights = given if action.low < 0 else np.maximum(given, 0)
            return weights * self.most.get(action.name, 1)
        if action.name in self.most:
            return (given if action.low < 0 else share) * self.most[action.name]
        field = "cash" if action.is_money else asset + dot + _MEASURES.get(kind, "")
        measure = self.slots.read(field)
        if measure is None:
            return given if action.low < 0 else share * _USUAL_COUNT
        return (share + (kind == "take_profit")) * np.maximum(measure, 0)


def _inner(env: Any) -> Env | VectorEnv:
    """Beneath any wrappers that leave observations and actions alone, as `gymnasium.make` adds."""
    inner = getattr(env, "unwrapped", None)
    if isinstance(inner, Env | VectorEnv) and (
        (env.observation_space, env.action_space) == (inner.observation_space, inner.action_space)
    ):
        return inner
    raise error(f"cannot scale a {type(env).__name__}", "scale the Env first, then wrap it")


class _ScaledEnv(Named, gymnasium.Wrapper[Any, Any, Any, Any], RecordConstructorArgs):
    def __init__(self, env: gymnasium.Env[Any, Any], most: Mapping[str, float]) -> None:
        # So that Gymnasium can make it again from its `spec`.
        RecordConstructorArgs.__init__(self, most=most, _disable_deepcopy=True)
        super().__init__(env)
        self._slots = _inner(env)._slots
        self._scale = scale = _Scale(self._slots, most)
        self.observation_space, self.action_space = scale.observation_space, scale.action_space

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        observation, info = self.env.reset(seed=seed, options=options)
        return self._scale.observations(observation), info

    def step(self, action: ArrayLike) -> Any:
        observation, *rest = self.env.step(
            self._scale.actions(action, self._scale.action_space.shape)
        )
        return self._scale.observations(observation), *rest


class _ScaledVectorEnv(Named, VectorWrapper):
    def __init__(self, env: AnyVectorEnv, most: Mapping[str, float]) -> None:
        super().__init__(env)
        self._slots = _inner(env)._slots
        self._scale = scale = _Scale(self._slots, most)
        self.single_observation_space = scale.observation_space
        self.single_action_space = scale.action_space
        self.observation_space = batch_space(scale.observation_space, env.num_envs)
        self.action_space = batch_space(scale.action_space, env.num_envs)

    def reset(self, *, seed: Any = None, options: Info | None = None) -> Any:
        observations, info = self.env.reset(seed=seed, options=options)
        return self._scale.observations(observations), info

    def step(self, actions: Any) -> Any:
        shape = (self.num_envs, *self._scale.action_space.shape)
        observations, *rest = self.env.step(self._scale.actions(actions, shape))
        return self._scale.observations(observations), *rest


@overload
def scaled(
    env: gymnasium.Env[Any, Any], most: Mapping[str, float] | None = None
) -> gymnasium.Env[Any, Any]: ...
@overload
def scaled(env: AnyVectorEnv, most: Mapping[str, float] | None = None) -> VectorWrapper: ...
def scaled(env: Any, most: Mapping[str, float] | None = None) -> Any:
    """`env` with small `float32` observations, and with every action from -1 to 1.

    Money is seen in multiples of the start, and days as a share of the limit. An asset's prices and
    volume are multiples of its first, and its shares a multiple of what the start would buy.
    `arcsinh` then squeezes what is large. An action goes from nothing to all the cash, or to all
    the shares that can be bought or sold. A weight is itself, or nothing below 0 without
    `rules.short`. Any other count goes up to 100. `most` gives an action another top.
    """
    wrapper = _ScaledEnv if isinstance(_inner(env), Env) else _ScaledVectorEnv
    return wrapper(env, {} if most is None else most)
