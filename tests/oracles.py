"""The textbook versions: dense, slow, and sharing no code with the engine."""

import numpy as np
from scipy.optimize import linprog

STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1), (0, 0)]


def dense(mdp):
    return np.array([matrix.toarray() for matrix in mdp.transitions])


def grid_transitions(rows, slip, slip_model, stay_action):
    cells = [(r, c) for r, row in enumerate(rows) for c, tile in enumerate(row) if tile != "#"]
    n_actions = 4 + stay_action
    chances = np.zeros((n_actions, len(cells), len(cells)))
    for action in range(n_actions):
        slips = [action] if action == 4 else [(action + 1) % 4, (action - 1) % 4]
        slips = range(n_actions) if slip_model == "uniform" else slips
        for state, (r, c) in enumerate(cells):
            for taken, chance in [(action, 1 - slip), *((s, slip / len(slips)) for s in slips)]:
                target = (r + STEPS[taken][0], c + STEPS[taken][1])
                arrival = cells.index(target) if target in cells else state
                chances[action, state, arrival] += chance * (rows[r][c] != "T")
    return chances


def policy_values(chances, gamma, policy, reward):
    """``policy`` is S×A weights."""
    followed = np.einsum("sa,ast->st", policy / policy.sum(axis=1, keepdims=True), chances)
    return np.linalg.solve(np.eye(len(reward)) - gamma * followed, reward)


def optimal_values(chances, gamma, reward):
    """Howard's policy iteration."""
    values = np.zeros(len(reward))
    for _ in range(4 * len(reward) + 10):
        policy = np.eye(len(chances))[(chances @ values).argmax(axis=0)]
        values = policy_values(chances, gamma, policy, reward)
    return values


def margin_rows(chances, gamma, mask):
    """The rivals' margins as rows that act on R, the state of each, and the ties' rows."""
    size, lead = len(mask), mask.argmax(axis=1)
    inverse = np.linalg.inv(np.eye(size) - gamma * chances[lead, range(size)])
    rivals, owners, ties = [], [], []
    for state in range(size):
        own = chances[mask[state], state]
        ties += list((own[0] - own[1:]) @ inverse)
        for row in chances[~mask[state], state]:
            if np.abs(own - row).sum(axis=1).min() > 1e-12:
                rivals.append((own[0] - row) @ inverse)
                owners.append(state)
    return np.reshape(rivals, (-1, size)), np.array(owners, int), np.reshape(ties, (-1, size))


def worst_violation(mdp, mask, reward):
    rivals, _, ties = margin_rows(dense(mdp), mdp.gamma, mask)
    return max(-(rivals @ reward).min(initial=0), np.abs(ties @ reward).max(initial=0))


def algorithm_1(mdp, mask, lam, soft=False):
    """The paper's LP over (R, u, t), on HiGHS. With ``lam=None`` its optimum is λ₀."""
    rivals, owners, ties = margin_rows(dense(mdp), mdp.gamma, mask)
    size, contested = mdp.n_states, np.unique(owners)
    own, eye = owners[:, None] == contested, np.eye(size)
    none = np.zeros((size, len(contested)))
    rows = [
        np.hstack([-rivals, 0 * rivals, own]),
        np.hstack([-2 * rivals, 0 * rivals, own * soft]),
        np.hstack([eye, -eye, none]),
        np.hstack([-eye, -eye, none]),
        [np.repeat([0, lam is None, 0], [size, size, len(contested)])],
    ]
    limits = np.append(np.zeros(2 * len(rivals) + 2 * size), 1)
    equal = np.pad(ties[: 0 if soft else None], ((0, 0), (0, size + len(contested))))
    cost = np.repeat([0, lam or 0, -1], [size, size, len(contested)])
    bounds = [(-1, 1)] * (2 * size) + [(None, None)] * len(contested)
    return -linprog(cost, np.vstack(rows), limits, equal, np.zeros(len(equal)), bounds).fun


def algorithm_2(mdp, mask, features):
    rivals, owners, _ = margin_rows(dense(mdp), mdp.gamma, mask)
    gaps, own = rivals @ features, owners[:, None] == np.unique(owners)
    rows = np.block([[-gaps, own], [-2 * gaps, own]])
    cost = np.repeat([0, -1], [gaps.shape[1], own.shape[1]])
    bounds = [(-1, 1)] * gaps.shape[1] + [(None, None)] * own.shape[1]
    return -linprog(cost, rows, np.zeros(len(rows)), bounds=bounds).fun


def soft_policy(mdp, reward):
    chances, values = dense(mdp), np.zeros(mdp.n_states)
    for _ in range(1000):
        q = reward + mdp.gamma * chances @ values
        values = np.log(np.exp(q).mean(axis=0))
    return (np.exp(q) / np.exp(q).sum(axis=0)).T
