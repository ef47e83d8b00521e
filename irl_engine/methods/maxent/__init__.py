"""Maximum causal entropy IRL (Ziebart, 2010), discounted.

The expert is modelled as soft-optimal: π(a|s) ∝ exp Q(s, a), with Q = R + γPV and
V = log mean_a exp Q. The mean, rather than the sum, gives no bonus for staying alive.

The reward maximises the log-likelihood Σ n(s, a) log π(a|s) of the counted decisions, under a
Gaussian prior. Every decision counts once, however late in its episode, so more of them outweigh
the prior. ``per_state`` fits a reward for each state, and ``likelihood`` serves any other form.
"""
