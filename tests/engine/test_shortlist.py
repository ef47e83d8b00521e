from itertools import pairwise

import numpy as np
import pytest

import irl_engine as irl
from benchmarks.painted_worlds import painted_world
from irl_engine.core.margins import Margins
from irl_engine.methods.linear.shortlist import Shortlist
from tests import oracles
from tests.samples import solved


def painted(seed, side=12):
    world = painted_world("regions", seed, side, slip=0.3, slip_model="uniform")
    mdp, plan = solved(world)
    return mdp, plan, Margins.of(mdp, plan.optimal_actions)


def programs_solved(steps):
    return 1 + sum(before.fraction > 0 == after.fraction for before, after in pairwise(steps))


@pytest.mark.parametrize("seed", range(3))
def test_dominated_rivals_are_many_and_never_the_closest(seed):
    mdp, plan, margins = painted(seed)
    kept = Shortlist.undominated(margins).rivals
    assert kept.mean() < 0.8
    widest_spread = irl.linear_irl(mdp, plan.optimal_actions, lam=0).reward
    for values in (plan.values, margins.solver.values(widest_spread)):
        gaps = margins.rivals @ values
        for state in np.unique(margins.rival_states):
            own = margins.rival_states == state
            assert gaps[own & kept].min() <= gaps[own].min() + 1e-6


@pytest.mark.parametrize("left_out", ["rivals", "floors", "bounded"])
def test_a_shortlist_that_leaves_out_too_much_does_not_change_the_answer(left_out, monkeypatch):
    mdp, plan, margins = painted(1)
    whole = Shortlist.whole(margins)
    too_few = {
        "rivals": np.isin(np.arange(len(whole.rivals)), margins.first_rivals),
        "floors": ~whole.floors,
        "bounded": np.arange(mdp.n_states) % 12 != 5,
    }
    careless = whole._replace(**{left_out: too_few[left_out]})
    monkeypatch.setattr(Shortlist, "undominated", lambda _: careless)
    steps = []
    fit = irl.linear_irl(mdp, plan.optimal_actions, lam=0.5, progress=steps.append)
    assert programs_solved(steps) == 2
    assert fit.objective == pytest.approx(oracles.algorithm_1(mdp, plan.optimal_actions, 0.5))
    assert oracles.worst_violation(mdp, plan.optimal_actions, fit.reward) < 5e-6


@pytest.mark.parametrize("seed", range(3))
def test_the_program_near_the_critical_lambda_is_short_and_has_the_same_optimum(seed, monkeypatch):
    mdp, plan, _ = painted(seed, 18)
    near, lists = Shortlist.near, []
    monkeypatch.setattr(Shortlist, "near", lambda *given: lists.append(near(*given)) or lists[0])
    fit = irl.linear_irl(mdp, plan.optimal_actions)
    assert lists[0].bounded.mean() < 0.7
    assert fit.objective == pytest.approx(oracles.algorithm_1(mdp, plan.optimal_actions, fit.lam))
