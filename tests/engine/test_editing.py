import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import irl_engine as irl
from irl_engine.editing import arranging, painting, shapes
from irl_engine.editing.canvas import Canvas
from irl_engine.editing.shapes import Region
from irl_engine.editing.turns import Turn
from tests.samples import grid, rows_of, solved, worlds

CELLS = st.tuples(st.integers(0, 30), st.integers(0, 30))


def with_episodes(world):
    experiment = irl.Experiment(world)
    episodes = irl.sample_demonstrations(experiment, irl.Sampling(3, 6))
    return irl.with_demonstrations(experiment, episodes)


@given(CELLS, CELLS)
def test_a_line_has_no_gaps(first, last):
    cells = shapes.path(first, last)
    assert (tuple(cells[0]), tuple(cells[-1])) == (first, last)
    assert (np.abs(np.diff(cells, axis=0)).sum(axis=1) == 1).all()


def test_a_fill_stops_at_walls_and_other_values():
    experiment = irl.Experiment(grid("..#. .#..", (0, 1, 5)))
    cells = painting.patch(experiment, (0, 0), painting.Ink())
    assert np.argwhere(cells).tolist() == [[0, 0], [1, 0]]


@given(worlds(), st.sampled_from(Turn))
def test_turning_a_world_turns_its_values_and_episodes_with_it(world, turn):
    experiment = with_episodes(world)
    turned = arranging.turn_world(experiment, turn)
    before, after = (each.to_grid(solved(each)[1].values, 0) for each in (world, turned.world))
    assert after == pytest.approx(turn.grid(before))
    assert not irl.run(turned).faults
    for _ in range(3):
        turned = arranging.turn_world(turned, turn)
    assert turned == experiment


def test_rotating_right_is_clockwise():
    turned = arranging.turn_world(irl.Experiment(grid("S.T #..")), Turn.ROTATE_RIGHT)
    assert rows_of(turned.world) == ["#S", "..", ".T"]


@given(worlds())
def test_growing_and_cropping_back_loses_nothing(world):
    experiment = with_episodes(world)
    grown = arranging.reframe(experiment, Region(-2, -1, 12, 12))
    assert arranging.reframe(grown, Region(2, 1, *world.shape)) == experiment


def test_a_paste_grows_the_world_rather_than_losing_cells():
    piece = Canvas.of(irl.Experiment(grid("#T S.")))
    pasted = arranging.paste(irl.Experiment(grid("..")), piece, 0, 1)
    assert rows_of(pasted.world) == [".#T", ".S."]


@pytest.mark.parametrize("pattern", ["maze", "rooms", "obstacles"])
@given(st.integers(4, 25), st.integers(4, 25), st.integers(0, 99))
def test_a_generated_goal_can_be_reached(pattern, rows, columns, seed):
    generator = irl.Generator(rows, columns, pattern, seed=seed)
    world = generator.world()
    assert world == generator.world()
    assert world.shape == (rows, columns)
    assert world.start_distribution() @ solved(world)[1].values > 0
