"""The Sparse Bayesian method's Markov chains draw from the posterior that they claim to."""

from itertools import combinations_with_replacement
from math import lgamma, log
from random import Random

import numpy as np
import pytest

import irl_engine as irl
from irl_engine.methods.sparse import prior as priors
from irl_engine.methods.sparse.amounts import Law
from irl_engine.methods.sparse.chains import Chains
from irl_engine.methods.sparse.painting import Painting
from irl_engine.methods.sparse.sampler import LEAST_NOISE, MOST_NOISE, rounds
from irl_engine.methods.sparse.shapes import Kind
from tests import oracles
from tests.samples import grid


def prior_of(mdp):
    return priors.Prior(mdp, np.zeros((mdp.n_states, 0)), np.zeros(mdp.n_states, bool))


def drawn_from(prior, rng):
    """The prior's story, told forwards: a rate for each kind, a count, and then each patch."""
    numbers, patches = np.random.default_rng(rng.getrandbits(32)), []
    for kind, mean, shape in zip(prior.kinds, prior.expected, prior.firmness, strict=True):
        places = numbers.choice(
            prior.canvas.paintable, numbers.poisson(numbers.gamma(shape, mean / shape))
        )
        patches += [prior.draw_patch(kind, place, rng) for place in places]
    return Painting(prior, patches, [level.law.draw(rng) for level in prior.levels])


def choice_chances(mdp, reward, noise, policy=None):
    chances, (epsilon, temperature, blur) = oracles.dense(mdp), noise
    if policy is None:
        values = oracles.optimal_values(chances, mdp.gamma, reward)
    else:
        values = oracles.policy_values(chances, mdp.gamma, np.eye(mdp.n_actions)[policy], reward)
    q = mdp.gamma * (chances @ values).T
    losses = (q.max(axis=1, keepdims=True) - q) / (temperature + blur * np.ptp(q, axis=1)[:, None])
    weights = np.exp(-losses) if policy is None else 1 / (1 + losses)
    return (1 - epsilon) * weights / weights.sum(axis=1, keepdims=True) + epsilon / mdp.n_actions


def spot_counts(n_states, mean, shape, most):
    """Every way to lay up to ``most`` equal spots, with its log prior."""
    for total in range(most + 1):
        for places in combinations_with_replacement(range(n_states), total):
            counts = np.bincount(places, minlength=n_states) if total else np.zeros(n_states)
            orders = -sum(lgamma(count + 1) for count in counts)
            yield (
                counts,
                lgamma(shape + total) + orders - total * log(n_states * (shape / mean + 1)),
            )


@pytest.mark.parametrize("optimal", [True, False])
def test_the_chains_agree_with_exact_enumeration(monkeypatch, optimal):
    """Without coordinates there are only spots. These pay ±1, so the paintings can be listed."""
    monkeypatch.setattr(priors, "LAWS", (Law((1, 1, 1e-4)), Law((1, -1, 1e-4))))
    monkeypatch.setattr(priors, "_EXPECTED", (0.8, 0.6, 1, 1, 1, 1))
    monkeypatch.setattr(priors, "_ROOMY", 1)
    monkeypatch.setattr(priors, "_FIRMNESS", (4, 3))
    mdp = irl.MDP(grid("...", slip=0.2, gamma=0.7).mdp().transitions[1::2], 0.7)
    counts = np.array([[1.0, 0], [0, 1], [0, 1]] if optimal else [[0, 0], [3.0, 1], [0, 2]])
    noise, policy = (0.1, 0.3, 0.2), counts.argmax(axis=1) if optimal else None

    mass = {}
    for goals, of_goals in spot_counts(3, 0.8, 4, 6):
        for pits, of_pits in spot_counts(3, 0.6, 3, 5):
            key = tuple((goals - pits).astype(int))
            mass[key] = mass.get(key, 0) + np.exp(of_goals + of_pits)
    rewards, before = np.array(list(mass), float), np.array(list(mass.values()))
    after = before * [(choice_chances(mdp, r, noise, policy) ** counts).prod() for r in rewards]
    exact = np.average(rewards, 0, after)
    assert np.abs(exact - np.average(rewards, 0, before)).max() > 0.25

    chains = Chains(mdp, counts, optimal, [Painting(prior_of(mdp), [], [])] * 16, 0)
    chains.set_noise(np.array(noise)[:, None])
    draws = []
    for _ in range(110):
        chains.attend()
        (chains.walk if optimal else chains.walk_and_plan)(30)
        draws += list(chains.rewards.round())
    assert np.mean(draws[160:], axis=0) == pytest.approx(exact, abs=0.08)
    empty = np.average(rewards == 0, 0, after)
    assert np.mean(np.equal(draws[160:], 0), axis=0) == pytest.approx(empty, abs=0.05)


def test_without_evidence_the_changes_keep_the_prior(monkeypatch):
    """A wrong ratio in any change would move some kind's number or size away from the prior's."""
    monkeypatch.setattr(priors, "_EXPECTED", (1,) * 6)
    monkeypatch.setattr(priors, "_ROOMY", 1)
    monkeypatch.setattr(priors, "_FIRMNESS", (4,) * 6)
    prior, rng = prior_of(grid("...#... ....... .#...T. ....... ...#...").mdp()), Random(0)

    def census(paintings):
        patches = [patch for painting in paintings for patch in painting.patches]
        numbers = np.bincount([patch.kind for patch in patches]) / len(paintings)
        strokes = [patch.shape for patch in patches if patch.kind is Kind.STROKE]
        return [*numbers, *np.mean([(len(each.path), each.width) for each in strokes], axis=0)]

    expected, seen = census([drawn_from(prior, rng) for _ in range(3000)]), []
    painting = drawn_from(prior, rng)
    painting.attend(np.linspace(1, 3, prior.n_states))
    for step in range(150_000):
        if (change := painting.propose(rng)) and log(rng.random()) < change.log_ratio:
            painting.accept(change)
        if step % 20 == 0:
            seen.append(painting.copy())
    assert census(seen) == pytest.approx(expected, rel=0.12)


def test_the_truth_ranks_like_a_draw_when_it_comes_from_the_prior():
    """Simulation-based calibration (Talts et al., 2018), with the noise inferred too."""
    mdp, rng, numbers = grid("... ... ...", slip=0.2).mdp(), Random(1), np.random.default_rng(1)
    prior, inside, pairs = prior_of(mdp), [], []
    for seed in range(16):
        truth = drawn_from(prior, rng).reward()
        noise = np.exp(numbers.uniform(np.log(LEAST_NOISE), np.log(MOST_NOISE)))[:, 0]
        counts = numbers.multinomial(2, choice_chances(mdp, truth, noise)).astype(float)
        chains = Chains(mdp, counts, False, [drawn_from(prior, rng) for _ in range(6)], seed)
        draws = np.vstack([chains.rewards.copy() for _, warm in rounds(chains, 900) if warm])
        blurred = draws + numbers.normal(0, 1e-3, draws.shape)
        ranks = (blurred < truth + numbers.normal(0, 1e-3, 9)).mean(axis=0)
        inside.append([np.abs(ranks - 0.5) < 0.25, np.abs(ranks - 0.5) < 0.45])
        pairs.append([each - each.mean() for each in (truth, draws.mean(axis=0))])
    assert np.mean(inside, axis=(0, 2)) == pytest.approx([0.5, 0.9], abs=0.13)
    # Draws from the prior would rank well too, but would not follow the truth.
    assert np.corrcoef(np.hstack(pairs))[0, 1] > 0.45
