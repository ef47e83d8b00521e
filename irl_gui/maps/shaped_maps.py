"""Pictures of the true reward after potential shaping."""

import numpy as np

from irl_engine.analysis.shaping import Shaped
from irl_gui.maps.picture import Picture
from irl_gui.maps.scales import Scale, value_scale
from irl_gui.maps.state_maps import arrows_of, state_picture, without_truth


def shaped_reward(shaped: Shaped) -> Picture:
    """It depends on the action, so each has a wedge."""
    forward, reward = shaped.forward, shaped.reward
    if not forward.has_truth:
        return without_truth(forward)
    world, scale = forward.experiment.world, Scale.around(0, reward)
    # In small cells only this shows: what the best action pays.
    paid = np.take_along_axis(reward, shaped.plan.policy[:, None], axis=1)[:, 0]
    wedges = world.to_grid(reward)
    return state_picture(world, paid, scale, wedges=wedges, note="a wedge for each action")


def shaped_value(shaped: Shaped) -> Picture:
    forward, plan = shaped.forward, shaped.plan
    if not forward.has_truth:
        return without_truth(forward)
    arrows = arrows_of(forward, plan.optimal_actions)
    return state_picture(
        forward.experiment.world, plan.values, value_scale(plan.values), arrows=arrows
    )
