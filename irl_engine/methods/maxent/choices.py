"""The likelihood of counted decisions, given the values V: a multinomial logit model.

    π(a) = (1 − ε) softmax_a (γ P V + habits) + ε / A

The lapse rate ε keeps one random step into the mud from arguing that mud is cheap.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from irl_engine.core.features import Features
from irl_engine.core.mdp import MDP
from irl_engine.experts.habits import Moves
from irl_engine.methods.maxent.likelihood import log_softmax
from irl_engine.support.arrays import Bools, Floats, Sparse


@dataclass(frozen=True, eq=False)
class Choices:
    """C situations in which the expert was seen to choose among A actions."""

    design: Sparse
    """(A·C)×n: the logits are design · x, where x is V and then the strength of each habit."""
    counts: Floats
    """A×C."""
    allowed: Bools
    """A×C."""
    habits: tuple[str, ...] = ()
    lapse: float = 0.0

    @classmethod
    def in_states(cls, mdp: MDP, counts: Floats) -> Self:
        """From S×A ``counts``, without habits."""
        seen = np.flatnonzero(counts.any(axis=1))
        rows = (np.arange(mdp.n_actions)[:, None] * mdp.n_states + seen).ravel()
        return cls(mdp.gamma * mdp.stacked[rows], counts[seen].T, mdp.allowed[seen].T)

    @classmethod
    def with_habits(cls, mdp: MDP, moves: Moves, features: Features) -> Self:
        situations, counts = moves.counted()
        states, habits = situations.states, situations.habits(features)
        rows = (np.arange(mdp.n_actions)[:, None] * mdp.n_states + states).ravel()
        cues = sparse.csr_array(np.column_stack([each.T.ravel() for each in habits.values()]))
        design = sparse.hstack([mdp.gamma * mdp.stacked[rows], cues], format="csr", dtype=float)
        return cls(design, counts.T, mdp.allowed[states].T, tuple(habits))

    def log_chances(self, x: Floats) -> Floats:
        """A×C: log π."""
        deliberate = self._deliberate(x)
        if not self.lapse:
            return deliberate
        at_random = np.log(self.lapse / self.allowed.sum(axis=0))
        mixed = np.logaddexp(np.log1p(-self.lapse) + deliberate, at_random)
        return np.where(self.allowed, mixed, deliberate)

    def log_likelihood(self, x: Floats) -> float:
        return float((self.counts * self.log_chances(x)).sum())

    def derivatives(self, x: Floats) -> tuple[Floats, Sparse]:
        """The gradient of −log-likelihood, and the information in the deliberate decisions."""
        policy, counts = np.exp(self._deliberate(x)), self._deliberate_counts(x)
        totals, size = counts.sum(axis=0), counts.shape[1]
        expected = (policy * totals).ravel()
        mixture = sparse.csr_array(
            (policy.ravel(), (np.arange(policy.size) % size, np.arange(policy.size)))
        )
        # The covariance of the design's rows under the policy.
        information = gram(self.design, expected) - gram(mixture @ self.design, totals)
        return (expected - counts.ravel()) @ self.design, information

    def likeliest_lapse(self, x: Floats, rates: Floats) -> float:
        """Which of ``rates`` explains the decisions best."""
        policy = np.exp(self._deliberate(x))
        at_random = 1 / self.allowed.sum(axis=0)
        fits = [(self.counts * np.log(policy + e * (at_random - policy))).sum() for e in rates]
        return float(rates[np.argmax(fits)])

    def _deliberate(self, x: Floats) -> Floats:
        return log_softmax((self.design @ x).reshape(self.counts.shape), self.allowed)[0]

    def _deliberate_counts(self, x: Floats) -> Floats:
        """The counts, less the share of each that is probably a lapse."""
        if not self.lapse:
            return self.counts
        return self.counts * (1 - self.lapse) * np.exp(self._deliberate(x) - self.log_chances(x))


def gram(rows: Sparse, weights: Floats) -> Sparse:
    """rowsᵀ · diag(weights) · rows."""
    weighted = rows.copy()
    weighted.data *= np.repeat(weights, np.diff(rows.indptr))
    return rows.T.tocsr() @ weighted
