"""How often automatic Algorithm 1 brings the goal back: ``python -m benchmarks.goals``."""

import numpy as np

import irl_engine as irl
from benchmarks.painted_worlds import KINDS, painted_world

SEEDS = range(10_000, 10_060)


def trial(world):
    outcome = irl.run(irl.Experiment(world))
    reward, goals = outcome.fit.reward, outcome.reward > 0.5
    shows = reward[goals].max() >= 0.3 * np.abs(reward).max() > 0
    return shows, outcome.scores.agreement or 0, outcome.scores.correlation or 0


if __name__ == "__main__":
    print("| worlds | a goal shows | agreement | correlation |\n" + "|---" * 4 + "|")
    for kind in KINDS:
        shows, agreement, correlation = np.mean([trial(painted_world(kind, s)) for s in SEEDS], 0)
        print(f"| {kind} | {shows:.0%} | {agreement:.3f} | {correlation:.2f} |", flush=True)
