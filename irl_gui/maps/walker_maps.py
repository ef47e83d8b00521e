"""Pictures about real walkers: where one will go, and how two groups differ."""

from irl_engine.analysis.derived import scaled_difference
from irl_engine.experiments.outcome import Outcome
from irl_gui.maps.picture import Picture
from irl_gui.maps.scales import Scale
from irl_gui.maps.state_maps import empty_picture, state_picture
from irl_gui.model.forecasts import Forecast


def forecast_map(outcome: Outcome, forecast: Forecast | None) -> Picture:
    world = outcome.experiment.world
    if forecast is None:
        return empty_picture(world, "", note="click a cell to start a walker there")
    note = f"the chance of passing each cell, from {forecast.start}"
    return state_picture(world, forecast.passes, Scale.log(0.01, 1), note=note)


def change_from_pinned(outcome: Outcome, pinned: Outcome | None) -> Picture:
    world = outcome.experiment.world
    if pinned is None or not pinned.features.same_layout(outcome.features):
        return empty_picture(
            world, "Pin a result in this world, then change the subjects or the method."
        )
    change = scaled_difference(outcome.fit.reward, pinned.fit.reward)
    return state_picture(world, change, Scale.around(0, change))
