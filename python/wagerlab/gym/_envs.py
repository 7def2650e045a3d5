"""One run at a time, and thousands at once."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from .._errors import error
from .._scenario import ScenarioLike
from ._slots import Floats, Slots, check_seed

if TYPE_CHECKING:
    from typing_extensions import Unpack

Info = dict[str, Any]


class Options(TypedDict, total=False):
    """What both kinds of environment take."""

    rules: Mapping[str, Any] | None
    data: object
    days: int | None
    reward: Literal["worth", "win"]
    fields: Sequence[str] | None
    actions: Sequence[str] | None


class Named:
    _slots: Slots

    @property
    def fields(self) -> list[str]:
        """The name of each number of an observation. Money is in dollars, and NaN is 0."""
        return [field.name for field in self._slots.fields]

    @property
    def actions(self) -> list[str]:
        """The name of each number of an action."""
        return [action.name for action in self._slots.actions]

    @property
    def levels(self) -> list[str]:
        """What each number of the action `level` stands for."""
        return self._slots.options


class Env(Named, gymnasium.Env[Any, Any]):
    """A game, one run to an episode. `rules`, `data` and `days` are as in `run`.

    `reset(seed=s)` starts run 0 of that seed, and each later `reset()` the next run. The reward is
    the day's change in worth, or with `reward="win"` 1 for a win. `fields` and `actions` pick some
    of the game's names, in the order given.
    """

    def __init__(self, scenario: ScenarioLike, **options: "Unpack[Options]") -> None:
        self._slots, self._is_over = Slots(scenario, 1, **options), False
        self.observation_space = self._slots.observation_space
        self.action_space = self._slots.action_space

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        super().reset(seed=(seed := check_seed(seed)))
        self._slots.reset(seed, self.np_random)
        self._is_over = False
        observations, runs = self._slots.observe()
        return observations[0], {"seed": self._slots.seed, "run": int(runs[0])}

    def step(self, action: ArrayLike) -> tuple[Floats, float, bool, bool, Info]:
        if self._is_over:
            raise error("the episode has ended", "call reset() to start the next run")
        rewards, ended = self._slots.step(self._slots.rows(action, self._slots.action_space.shape))
        observations, runs = self._slots.observe()
        info: Info = {"run": int(runs[0])}
        for _, outcome, end in ended:
            info |= {"outcome": outcome, "end": end}
        self._is_over = bool(ended)
        return observations[0], float(rewards[0]), self._is_over, False, info


class VectorEnv(Named, gymnasium.vector.VectorEnv[Floats, Floats, NDArray[Any]]):
    """So many runs of a game at once. The options are those of `Env`.

    `reset(seed=s)` starts the first runs of that seed. On the step after its run has ended, a slot
    ignores its action and takes the next run.
    """

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self, scenario: ScenarioLike, num_envs: int = 4096, **options: "Unpack[Options]"
    ) -> None:
        self._slots, self.num_envs = Slots(scenario, num_envs, **options), num_envs
        self.single_observation_space = self._slots.observation_space
        self.single_action_space = self._slots.action_space
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        if options and "reset_mask" in options:
            raise error("a slot cannot be reset alone", "each takes a new run as its own ends")
        super().reset(seed=(seed := check_seed(seed)))
        self._slots.reset(seed, self.np_random)
        observations, runs = self._slots.observe()
        return observations, {"run": runs, "_run": np.ones(self.num_envs, bool)}

    def step(
        self, actions: ArrayLike
    ) -> tuple[Floats, Floats, NDArray[np.bool_], NDArray[np.bool_], Info]:
        shape = (self.num_envs, len(self._slots.actions))
        rewards, ended = self._slots.step(self._slots.rows(actions, shape))
        observations, runs = self._slots.observe()
        terminated, truncated, won = np.zeros((3, self.num_envs), bool)
        terminated[[slot for slot, _, _ in ended]] = True
        won[[slot for slot, outcome, _ in ended if outcome == "won"]] = True
        info = {"run": runs, "_run": ~truncated, "won": won, "_won": terminated.copy()}
        return observations, rewards, terminated, truncated, info
