"""Held-out log loss on real walkers: ``python -m benchmarks.walkers WORLD EPISODES [...]``.

Give a world and its CSV of episodes for each maze. Each third of the subjects is held out in turn.
"""

import sys

import numpy as np

import irl_engine as irl


def losses(world, table):
    experiment = irl.load_experiment(world).with_settings(method="maxent")
    episodes = irl.load_demonstrations(table, experiment.world)
    subjects = list(dict.fromkeys(each.subject for each in episodes))
    for shift in range(3):
        places = {name: (number + shift) % len(subjects) for number, name in enumerate(subjects)}
        rotated = sorted(episodes, key=lambda each, places=places: places[each.subject])
        scores = irl.run(irl.with_demonstrations(experiment, rotated)).scores
        yield scores.log_loss, scores.counting_loss, scores.chance_loss


if __name__ == "__main__":
    pairs = list(zip(sys.argv[1::2], sys.argv[2::2], strict=True)) or sys.exit(__doc__)
    means = np.mean([each for pair in pairs for each in losses(*pair)], axis=0)
    print("log loss {:.3f}, counting {:.3f}, chance {:.3f}".format(*means))
