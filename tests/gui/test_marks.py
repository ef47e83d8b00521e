"""Numbers, arrows, badges and episodes, read back from what is drawn."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QRectF

import irl_engine as irl
from irl_engine.analysis.footsteps import footsteps
from irl_engine.experts.demonstrations import Demonstration
from irl_engine.worlds.actions import MOVES, STAY, Action
from irl_engine.worlds.base import Tile
from irl_gui.maps.badges import Badge
from irl_gui.maps.frame import Frame
from irl_gui.maps.glyphs import Glyph
from irl_gui.maps.layers import LAYERS, Scene
from irl_gui.maps.scales import Scale
from tests.gui.drawn import cell_pixels, drawn, floor, pixels_of, placed_labels
from tests.samples import grid

NINE = (*MOVES, STAY, *(Action("", down, right) for down in (-1, 1) for right in (-1, 1)))
PALE = Scale(-1e9, 1e9, 0)
"""It colours no cell, so all that is dark is ink."""


def frame_with_cell(picture, cell):
    rows, columns = picture.tiles.shape
    return Frame.fit(QRectF(0, 0, columns * cell + 84.5, rows * cell + 300), picture, density=1)


def ink(picture, cell):
    """Of the middle cell of 3×3."""
    image, frame = drawn(picture, frame_with_cell(picture, cell))
    return cell_pixels(image, frame, 1, 1).max(axis=2) < 150


@pytest.mark.parametrize("cell", [20, 27, 30, 34, 41, 60, 90])
@pytest.mark.parametrize("value", [-0.46, -88.8, 1e-7])
def test_arrows_overprint_neither_numbers_nor_the_start_ring(qapp, monkeypatch, cell, value):
    arrows = np.full((3, 3), 0b111101111, np.uint16)
    scale = PALE if value < 0 else Scale(-1e-5, 1e-5, 0)
    picture = floor(np.full((3, 3), value), scale, actions=NINE, arrows=arrows)
    picture.tiles[1, 1] = Tile.START
    with monkeypatch.context() as patch:
        patch.setattr("irl_gui.maps.marks.draw_arrows", lambda *_: None)
        others = ink(picture, cell)
    # Without a ring or numbers, but with arrows of the same form.
    monkeypatch.setattr("irl_gui.maps.marks.print_numbers", lambda *_: None)
    monkeypatch.setattr("irl_gui.maps.marks.Glyph", lambda *_: Glyph("indifferent"))
    alone = ink(picture, cell) & ~ink(replace(picture, arrows=arrows * 0), cell)
    assert alone.sum() > 0 < others.sum()
    assert not (alone & others).any()


@pytest.mark.parametrize("number", [n for n, action in enumerate(NINE) if action != STAY])
def test_arrows_and_wedges_point_along_their_actions_step(qapp, number):
    def direction(mask):
        offset = np.argwhere(mask).mean(axis=0) - (len(mask) - 1) / 2
        return offset / np.hypot(*offset)

    wanted = np.array(NINE[number].step) / np.hypot(*NINE[number].step)
    arrows = np.full((3, 3), 1 << number, np.uint16)
    pointed = floor(np.zeros((3, 3)), PALE, actions=NINE, arrows=arrows)
    assert direction(ink(pointed, 90)) @ wanted > 0.95
    wedges = np.tile(np.eye(9)[number] * -1, (3, 3, 1))
    wedged = floor(np.zeros((3, 3)), Scale(-1, 0), actions=NINE, wedges=wedges)
    assert direction(ink(wedged, 30)) @ wanted > 0.95


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ([1, 0.5, -0.456], ["1.00", ".50", "−.46"]),
        ([10, -1, 2], ["10", "−1", "2"]),
        ([92.54, 2.5, 1], ["92.5", "2.5", "1.0"]),
        ([2e6, 3e5, -4e4], ["2e6", "3e5", "−4e4"]),
    ],
)
def test_a_map_has_one_number_format(qapp, values, texts):
    frame = frame_with_cell(picture := floor([values]), 80)
    inside = [(x, t) for t, (x, y) in placed_labels(picture, frame) if frame.window.contains(x, y)]
    assert [text for _, text in sorted(inside)] == texts


def value_maps(experiment):
    scene = Scene(experiment, *[irl.run(experiment)] * 2)
    return [LAYERS[name].picture(scene) for name in ("true-value", "recovered-value")]


def test_the_value_maps_give_a_number_one_colour():
    true, recovered = value_maps(irl.load_experiment("courtyard"))
    assert np.nanmin(true.values) < 0 < np.nanmin(recovered.values)
    alike = np.abs(true.values - recovered.values) < 0.02
    assert alike.sum() > 10
    assert np.abs(true.levels.astype(int) - recovered.levels)[alike].max() < 6


def test_the_value_maps_gain_their_numbers_at_the_same_size(qapp):
    pictures = value_maps(irl.load_experiment("courtyard"))
    numbered = [
        ["1.00" in dict(placed_labels(each, frame_with_cell(each, cell))) for cell in range(22, 32)]
        for each in pictures
    ]
    assert numbered[0] == numbered[1] != [numbered[0][0]] * 10


def test_values_of_another_size_get_their_own_colours_and_say_so():
    _, recovered = value_maps(irl.Experiment(grid("...T ....", (0, 3, 1000))))
    assert np.ptp(recovered.levels) > 200
    assert "own colour scale" in recovered.note


@pytest.mark.parametrize("shape", [(25, 35), (100, 140)])
def test_departures_everywhere_leave_most_of_the_map_to_be_seen(qapp, shape):
    plain = floor(np.zeros(shape))
    image, frame = drawn(replace(plain, badges={Badge.DEPARTS: np.ones(shape, bool)}))
    pink = (image[..., 0] - image[..., 1]).clip(0).sum() / (0xFF - 0x3D)
    share = pink / frame.window.width() / frame.window.height()
    assert 0.02 < share < (0.055 if frame.cell > 7 else 0.3)


def episode(*cells):
    return Demonstration(np.array([[*cell, -1] for cell in cells]))


def test_footsteps_are_counted_and_timed():
    walks = [
        episode((0, 0), (0, 1), (0, 2), (1, 2)),
        episode((0, 1), (0, 2)),
        episode((9, 9), (0, 0)),
    ]
    steps = footsteps(walks, (2, 3))
    assert np.hstack(steps[:2]).tolist() == [[0, 0, 0, 1], [0, 1, 0, 2], [0, 2, 1, 2]]
    assert (steps.counts.tolist(), steps.lateness.tolist()) == ([1, 2, 1], [0, 0.25, 1])


def test_an_episode_shows_its_direction_by_shape_and_by_colour(qapp):
    cells = [(0, column) for column in range(5)]
    there, back = (
        drawn(floor(np.zeros((1, 5)), footsteps=footsteps([episode(*way)], (1, 5))))
        for way in (cells, cells[::-1])
    )

    def at(drawing, column):
        image, frame = drawing
        strip = image[int(frame.grid.top()) + 2 : int(frame.grid.bottom()) - 2]
        strip = strip[:, int(frame.point(0, column).x())]
        return strip[np.ptp(strip, axis=1) > 60]

    assert len(at(there, 1.1)) > len(at(there, 0.9))
    assert len(at(back, 1.1)) < len(at(back, 0.9))
    assert np.median(at(there, 1.1), axis=0).argmax() != np.median(at(there, 4.1), axis=0).argmax()


def test_no_example_has_a_blank_thumbnail_or_a_name_for_a_shortcut(user):
    colours = []

    def look(gallery):
        for row in range(gallery.list.count()):
            image = pixels_of(gallery.list.item(row).icon().pixmap(150, 100).toImage())
            colours.append(len(np.unique(image[10:-10, 35:-35].reshape(-1, 3), axis=0)))
        gallery.reject()

    with user.answering(look):
        user.press("Ctrl+L")
    assert min(colours) > 1
    assert "Mountain car: hilltop" in user.window.commands.actions


@pytest.mark.parametrize("side", [6, 60])
def test_an_unknown_reward_looks_different_from_a_known_zero(qapp, side):
    world = irl.GridWorld.from_rows(["." * side] * side, [(0, 0, 1)])
    outcome = irl.run(irl.Experiment(world))
    reward, spread = np.zeros((side, side)), np.full((side, side), 0.01)
    reward[0, 0], spread[0, 0], spread[:, side // 2 :] = 1, 0.3, 0.3
    fit = replace(outcome.fit, reward=reward.ravel(), uncertainty=spread.ravel())
    outcome = replace(outcome, fit=fit, contradictions=np.zeros(side**2, bool))
    picture = LAYERS["recovered-reward"].picture(Scene(outcome.experiment, outcome, outcome))
    image, frame = drawn(picture)
    left, top, right, bottom = frame.grid.toRect().getCoords()
    dark = image[(top + bottom) // 2 : bottom, left + 1 : right].max(axis=2) < 190
    known, unknown = np.array_split(dark, 2, axis=1)
    assert known[:, :-8].sum() == 0 < unknown.sum()
    assert f"the reward is unknown ({side**2 // 2:,})" in dict(placed_labels(picture, frame))
