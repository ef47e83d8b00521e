"""A method and a kind of expert from outside the package."""

from dataclasses import dataclass

import irl_engine as irl


@irl.register_method
@dataclass(frozen=True)
class Popularity(irl.Method):
    name = "popularity"
    title = "Popularity"

    gamma: float = irl.setting(2.0, "Power", "A name that the world has too", high=10)

    def recover(self, evidence, memo, progress):
        return irl.Fit(evidence.visits(evidence.mdp) ** self.gamma)


@irl.register_expert
@dataclass(frozen=True)
class Stubborn(irl.NoisyExpert):
    name = "stubborn"
    title = "Stubborn"

    favourite: int = irl.setting(0, "Favourite", "The only action that it takes", high=3)

    def policy(self, situation):
        chances = 0 * situation.decisions
        chances[:, self.favourite] = 1
        return chances
