"""Inverse reinforcement learning on sparse MDPs.

>>> import irl_engine as irl
>>> world = irl.load_world("paper-5x5")
>>> plan = irl.value_iteration(world.mdp(), world.state_rewards())
>>> fit = irl.linear_irl(world.mdp(), plan.optimal_actions)
"""

from irl_engine.analysis.comparison import compare_methods
from irl_engine.analysis.forecast import forecast
from irl_engine.analysis.lambda_path import lambda_path
from irl_engine.analysis.learning_curve import learning_curve
from irl_engine.analysis.leeway import idle_cells, reward_range
from irl_engine.analysis.next_start import advise
from irl_engine.core.features import Features
from irl_engine.core.margins import action_margins
from irl_engine.core.mdp import MDP
from irl_engine.core.planning import Plan, value_iteration
from irl_engine.core.scores import Scores, score
from irl_engine.editing.generators import Generator
from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.observing import sample_demonstrations, with_demonstrations, with_tracks
from irl_engine.experiments.outcome import Outcome
from irl_engine.experiments.prediction import action_chances
from irl_engine.experiments.running import keep_reward, run
from irl_engine.experts.demonstrations import Demonstration, to_trajectories
from irl_engine.experts.estimation import estimate_by_sampling, estimate_from_trajectories
from irl_engine.experts.evidence import Evidence
from irl_engine.experts.kinds import Expert, NoisyExpert, Situation, register_expert
from irl_engine.experts.observation import Sampling
from irl_engine.experts.simulation import sample_trajectories
from irl_engine.experts.trajectories import Trajectories
from irl_engine.formats.demonstration_table import load_demonstrations, save_demonstrations
from irl_engine.formats.floor_plan import load_floor_plan
from irl_engine.formats.loading import load_experiment, load_world, save_experiment, save_world
from irl_engine.formats.numbers import export_numbers, transitions_with_sink
from irl_engine.formats.toy_text import mdp_from_gymnasium, rewards_from_gymnasium, to_gymnasium
from irl_engine.formats.track_table import load_tracks
from irl_engine.methods import register_method
from irl_engine.methods.base import Ability, Fit, Method
from irl_engine.methods.basis import basis_irl
from irl_engine.methods.features import basis_features
from irl_engine.methods.linear.method import critical_lambda, linear_irl
from irl_engine.methods.maxent.method import maxent_irl
from irl_engine.methods.sparse.method import sparse_irl
from irl_engine.methods.trajectory import trajectory_irl
from irl_engine.support.errors import Cancelled, InputError, IRLError, SolverError
from irl_engine.support.memo import Memo
from irl_engine.support.progress import Step
from irl_engine.support.registry import load_plugins
from irl_engine.support.settings import setting
from irl_engine.worlds.continuous import MountainCar, UnitSquare
from irl_engine.worlds.grid import GridWorld
from irl_engine.worlds.terrain import Terrain

__version__ = "1.0.0"

__all__ = [
    "MDP",
    "Ability",
    "Cancelled",
    "Demonstration",
    "Evidence",
    "Experiment",
    "Expert",
    "Features",
    "Fit",
    "Generator",
    "GridWorld",
    "IRLError",
    "InputError",
    "Memo",
    "Method",
    "MountainCar",
    "NoisyExpert",
    "Outcome",
    "Plan",
    "Sampling",
    "Scores",
    "Situation",
    "SolverError",
    "Step",
    "Terrain",
    "Trajectories",
    "UnitSquare",
    "action_chances",
    "action_margins",
    "advise",
    "basis_features",
    "basis_irl",
    "compare_methods",
    "critical_lambda",
    "estimate_by_sampling",
    "estimate_from_trajectories",
    "export_numbers",
    "forecast",
    "idle_cells",
    "keep_reward",
    "lambda_path",
    "learning_curve",
    "linear_irl",
    "load_demonstrations",
    "load_experiment",
    "load_floor_plan",
    "load_tracks",
    "load_world",
    "maxent_irl",
    "mdp_from_gymnasium",
    "register_expert",
    "register_method",
    "reward_range",
    "rewards_from_gymnasium",
    "run",
    "sample_demonstrations",
    "sample_trajectories",
    "save_demonstrations",
    "save_experiment",
    "save_world",
    "score",
    "setting",
    "sparse_irl",
    "to_gymnasium",
    "to_trajectories",
    "trajectory_irl",
    "transitions_with_sink",
    "value_iteration",
    "with_demonstrations",
    "with_tracks",
]

# Last, so that a plugin can import all of the above.
load_plugins()
