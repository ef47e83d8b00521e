"""Guess the reward: a person takes the place of the inverse method."""

from dataclasses import replace

import numpy as np

from irl_engine.experiments.experiment import Challenge, Experiment
from irl_engine.experiments.running import run_forward
from irl_engine.experts.kinds import Demonstrated, Painted
from irl_engine.experts.observation import Observation
from irl_engine.methods.models import RewardModel
from irl_engine.support.errors import InputError
from irl_engine.worlds.base import Tile
from irl_engine.worlds.grid import GridWorld
from irl_engine.worlds.terrain import named

_NAME = "Guess the reward"
_NOTES = (
    "The true reward is hidden. Paint one that would make an agent behave as the expert does. "
    "Pink corners show where your agent would do otherwise."
)
_ONLY_REWARDS = "while guessing, only rewards can be changed"


def challenge_of(experiment: Experiment) -> Experiment:
    """The layout, dynamics and behaviour of ``experiment``, and nothing of what it pays.

    Its name, notes and other settings stay behind too, since any of them may tell.
    """
    if experiment.challenge:
        arrows, episodes = experiment.arrows, experiment.demonstrations
    elif not (forward := run_forward(experiment)).has_truth:
        raise InputError("this world has no true reward to guess")
    elif not forward.evidence.shows_preference:
        raise InputError("this expert is never seen to prefer an action, so nothing can be guessed")
    elif experiment.observation.expert.uses_episodes:
        arrows = np.zeros_like(experiment.arrows)
        episodes = tuple(filter(experiment.observation.expert.heeds, experiment.demonstrations))
    else:
        seen = forward.evidence.choices & ~forward.mdp.terminal[:, None]
        bits = (seen @ (1 << np.arange(seen.shape[1]))).astype(np.uint16)
        arrows, episodes = experiment.world.to_grid(bits, 0), ()
    world = _grid(experiment)
    blank = replace(
        world,
        name=_NAME,
        notes=_NOTES,
        rewards=np.zeros(world.shape),
        step_reward=0.0,
        terrains=tuple(replace(each, reward=0.0) for each in world.terrains),
    )
    observation = Observation(Demonstrated() if episodes else Painted())
    return Experiment(
        blank, observation, arrows=arrows, demonstrations=episodes, challenge=Challenge()
    )


def hide_truth(experiment: Experiment) -> Experiment:
    """The challenge of ``experiment``, from which ``reveal_truth`` leads back."""
    if experiment.challenge:
        raise InputError("the true reward is hidden already")
    return replace(challenge_of(experiment), challenge=Challenge(experiment))


def reveal_truth(answer: Experiment) -> Experiment:
    """The hidden experiment, with the guess in ``answer`` as the reward to be scored."""
    if not (answer.challenge and answer.challenge.truth):
        raise InputError("this challenge holds no true reward: save your guess and hand it in")
    return with_guess(answer.challenge.truth, answer)


def with_guess(truth: Experiment, answer: Experiment) -> Experiment:
    """``truth``, set to score the reward that is painted in ``answer``."""
    world, guess = _grid(truth), _grid(answer)
    if not np.array_equal(world.tiles == Tile.WALL, guess.tiles == Tile.WALL):
        raise InputError("this answers another world: its size or its walls differ")
    # Once the truth is revealed it is what is painted, and the guess is the kept reward.
    if (kept := answer.kept_reward) and kept.guessed:
        return replace(truth, kept_reward=kept)
    model = RewardModel.of(guess.state_rewards(), None, world.features())
    return replace(truth, kept_reward=replace(model, guessed=True))


def within_rules(before: Experiment, after: Experiment) -> Experiment:
    """As much of an edit as a player may make: rewards change, and the puzzle does not."""
    if not before.challenge or after.challenge is not before.challenge or after == before:
        return after
    old, new = _grid(before), _grid(after)
    if new.shape != old.shape or ((new.tiles != old.tiles) & (new.tiles != Tile.FLOOR)).any():
        raise InputError(_ONLY_REWARDS)
    world = replace(
        old,
        name=new.name,
        notes=new.notes,
        rewards=np.where(old.tiles == Tile.WALL, 0, new.rewards),
        step_reward=new.step_reward,
        terrains=tuple(
            replace(each, reward=(named(new.terrains, each.name) or each).reward)
            for each in old.terrains
        ),
    )
    if world == old:
        raise InputError(_ONLY_REWARDS)
    return replace(before, world=world)


def _grid(experiment: Experiment) -> GridWorld:
    if not isinstance(experiment.world, GridWorld):
        raise InputError("a guess is painted, so it needs a gridworld")
    return experiment.world
