"""One run at a time, and thousands at once."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from .._errors import Error, error
from .._scenario import ScenarioLike
from ._chart import chart
from ._slots import Floats, Slots, check_seed

if TYPE_CHECKING:
    from typing_extensions import Unpack

Info = dict[str, Any]


class Options(TypedDict, total=False):
    """What both kinds of environment take."""

    rules: Mapping[str, Any] | None
    data: object
    assets: str | Sequence[str] | None
    days: int | None
    reward: Literal["worth", "win"]
    fields: Sequence[str] | None
    actions: Sequence[str] | None


class UnknownRenderMode(Error, TypeError):
    """Callers such as Stable-Baselines3 go on without a mode after a TypeError."""


def _checked_mode(mode: object, known: Sequence[str]) -> str | None:
    if mode is None or isinstance(mode, str) and mode in known:
        return mode
    choices = " or ".join(map(repr, [*known, None]))
    raise UnknownRenderMode(*error(f"`render_mode` is {mode!r}", f"give {choices}").args)


def _checked_options(options: object) -> Mapping[str, object]:
    if not isinstance(options, Mapping | None):
        raise error(f"`options` is a {type(options).__name__}", "give a dict, or leave it out")
    return options or {}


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
    """A game, one run to an episode. `rules`, `data`, `assets` and `days` are as in `run`.

    `reset(seed=s)` starts run 0 of that seed, and each later `reset()` the next run; on rolling
    data, the seed shuffles the runs. The reward is the day's change in worth, or with
    `reward="win"` 1 for a win. `fields` and `actions` pick some of the game's names, in the order
    given. `render_mode` may be "ansi" for the fields as text, or "rgb_array" for a chart of worth.
    """

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 10}

    def __init__(
        self,
        scenario: ScenarioLike,
        *,
        render_mode: str | None = None,
        **options: "Unpack[Options]",
    ) -> None:
        self.render_mode = _checked_mode(render_mode, self.metadata["render_modes"])
        self._slots, self._is_over = Slots(scenario, 1, **options), False
        self._worths: list[float] = []
        self.observation_space = self._slots.observation_space
        self.action_space = self._slots.action_space

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        super().reset(seed=(seed := check_seed(seed)))
        self._slots.reset(seed, self.np_random)
        self._is_over, self._worths = False, []
        observations, runs = self._observe()
        return observations[0], {"seed": self._slots.seed, "run": int(runs[0])}

    def step(self, action: ArrayLike) -> tuple[Floats, float, bool, bool, Info]:
        if self._is_over:
            raise error("the episode has ended", "call reset() to start the next run")
        rewards, ended = self._slots.step(self._slots.rows(action, self._slots.action_space.shape))
        observations, runs = self._observe()
        info: Info = {"run": int(runs[0])}
        for _, outcome, end in ended:
            info |= {"outcome": outcome, "end": end}
        self._is_over = bool(ended)
        return observations[0], float(rewards[0]), self._is_over, False, info

    def _observe(self) -> tuple[Floats, NDArray[np.int64]]:
        if self.render_mode and (worths := self._slots.read("worth")) is not None:
            self._worths.append(float(worths[0]))
        return self._slots.observe()

    def render(self) -> Any:
        """The episode so far, as `render_mode` says, or None without one."""
        if self.render_mode is None:
            return None
        if not self._worths:
            raise error("the environment has not been reset", "call reset() before render()")
        if self.render_mode == "rgb_array":
            return chart(self._worths)
        values = zip(self.fields, self._slots.observe()[0][0], strict=True)
        return "".join(f"{name}: {value:.15g}\n" for name, value in values)


class VectorEnv(Named, gymnasium.vector.VectorEnv[Floats, Floats, NDArray[Any]]):
    """So many runs of a game at once. The options are those of `Env`, but it renders nothing.

    `reset(seed=s)` starts the first runs of that seed. On the step after its run has ended, a slot
    ignores its action and takes the next run.
    """

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        scenario: ScenarioLike,
        num_envs: int = 4096,
        *,
        render_mode: None = None,
        **options: "Unpack[Options]",
    ) -> None:
        _checked_mode(render_mode, [])
        self._slots = Slots(scenario, num_envs, **options)
        self.num_envs = num_envs = int(num_envs)
        self.single_observation_space = self._slots.observation_space
        self.single_action_space = self._slots.action_space
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        if "reset_mask" in _checked_options(options):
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
