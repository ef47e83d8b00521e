"""A world as a gymnasium environment. Gymnasium is optional, so import this only on demand."""

from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec

from irl_engine.experts.simulation import Simulator
from irl_engine.experts.trajectories import ENDED
from irl_engine.formats.minari_dataset import OUR_ENVIRONMENT
from irl_engine.formats.world_file import parse_experiment


class GridEnvironment(gymnasium.Env[int, int]):
    """It is made from plain data, so that its ``spec`` can be saved and make it again."""

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["ansi"], "render_fps": 4}  # type: ignore[misc]

    def __init__(self, world: str, reward: list[float], render_mode: str | None = None) -> None:
        self.world, self.render_mode = parse_experiment(world).world, render_mode
        self.mdp, self.reward = self.world.mdp(), np.array(reward)
        self.observation_space = gymnasium.spaces.Discrete(self.mdp.n_states)  # type: ignore[assignment]
        self.action_space = gymnasium.spaces.Discrete(self.mdp.n_actions)  # type: ignore[assignment]
        arguments = {"world": world, "reward": reward, "render_mode": render_mode}
        self.spec = EnvSpec(OUR_ENVIRONMENT, f"{__name__}:GridEnvironment", kwargs=arguments)
        self._simulator, self._start = Simulator(self.mdp), self.world.start_distribution()
        self._state: int | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self._state = int(self.np_random.choice(len(self._start), p=self._start))
        return self._state, self._info(self._state)

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if (state := self._state) is None:
            raise gymnasium.error.ResetNeeded("call reset before step")
        if not self.action_space.contains(action):
            raise gymnasium.error.InvalidAction(f"there is no action {action!r}")
        following = state
        if self.mdp.allowed[state, action]:
            (following,) = self._simulator.step(
                np.array([state]), np.array([action]), self.np_random
            )
        if following == ENDED:
            return state, 0.0, True, False, self._info(state)
        self._state = state = int(following)
        return (
            state,
            float(self.reward[state]),
            bool(self.mdp.terminal[state]),
            False,
            self._info(state),
        )

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        tiles = self.world.tiles.copy()
        if self._state is not None:
            tiles[tuple(self.world.cells[self._state])] = ord("@")
        return "".join(row.tobytes().decode() + "\n" for row in tiles)

    def _info(self, state: int) -> dict[str, Any]:
        return {"action_mask": self.mdp.allowed[state].astype(np.int8)}
