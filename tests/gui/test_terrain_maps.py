from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

import irl_engine as irl
from irl_engine.worlds.terrain import PATTERNS, Terrain
from irl_gui.maps.figure import Figure
from irl_gui.maps.scales import Scale
from irl_gui.maps.state_maps import state_picture
from irl_gui.maps.terrain import terrain_swatch
from irl_gui.theme import DARK, LIGHT
from tests.gui.drawn import cell_pixels, drawn, labels, pixels_of, svg_pixels
from tests.gui.user import LEFT

RED = Terrain("r", "red", 0, "#ff0000", "rings")


def patch(side, scale, terrain=RED):
    """A flat map with terrain in a rectangle that is off centre and not square."""
    codes = np.full((side, side), ord("."), np.uint8)
    codes[side // 4 : side // 2, side // 4 : 3 * side // 4] = terrain.code
    unused = Terrain("u", "unused", 0)
    world = irl.GridWorld.blank(side, side, terrains=(terrain, unused), terrain_map=codes)
    return state_picture(world, np.zeros(side**2), scale)


@pytest.mark.parametrize("scale", [Scale(-1, 1, 0), Scale(0, 1)], ids=["reward", "value"])
@pytest.mark.parametrize("side", [8, 24, 40, 512])
def test_terrain_shows_where_it_lies_and_leaves_the_values_colours(qapp, side, scale):
    image, frame = drawn(picture := patch(side, scale))
    plain, _ = drawn(replace(picture, terrains=(), terrain_map=None), frame)
    changed = (np.abs(image - plain).max(axis=2) > 25)[: int(frame.window.bottom())]
    (top, left), (bottom, right) = np.argwhere(changed).min(0), np.argwhere(changed).max(0)
    first, last = frame.point(side // 4, side // 4), frame.point(side // 2, 3 * side // 4)
    assert (left, top, right, bottom) == pytest.approx((*first.toTuple(), *last.toTuple()), abs=6)
    assert 0.03 < changed[top + 9 : bottom - 9, left + 9 : right - 9].mean() < 0.5
    assert (image[..., 0] - image[..., 2] > 90)[top : top + 7, left:right].any(axis=0).mean() > 0.9


def test_every_pattern_has_its_own_shape(qapp):
    drawings = [drawn(patch(8, Scale(0, 1), replace(RED, pattern=each))) for each in PATTERNS]
    for first, second in combinations([cell_pixels(*each, 2, 3) for each in drawings], 2):
        assert (np.abs(first - second).max(axis=2) > 30).sum() > 20


@pytest.mark.parametrize("side", [8, 200])
def test_terrain_is_in_vector_figures_with_its_name_as_text(qapp, tmp_path, side):
    picture = patch(side, Scale(0, 1), replace(RED, name="<b>a&b</b>\x01"))
    Figure([picture]).save(path := tmp_path / "map.svg")
    assert "<image" not in path.read_text(encoding="utf-8")
    image = svg_pixels(path, QSize(1000, 1000))
    rows, columns = np.nonzero((image[..., 0] - image[..., 2] > 90)[:800])
    assert np.ptp(columns) > 1.5 * np.ptp(rows) > 200
    texts = [text.strip() for text in labels(picture, drawn(picture)[1])]
    assert "<b>a&b</b>" in texts
    assert "unused" not in texts


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_a_swatch_shows_the_pattern_even_in_the_floors_colour(qapp, theme):
    for colour in (RED.colour, theme.diverging[2]):
        image = terrain_swatch(replace(RED, colour=colour), theme, 24).toImage()
        assert (image.size(), image.pixelColor(0, 0)) == (QSize(24, 24), QColor(colour))
        assert np.ptp(pixels_of(image)[4:-4, 4:-4], axis=(0, 1)).max() > 100


def test_a_long_key_says_what_it_leaves_out(launch):
    terrains = [Terrain(chr(97 + n), f"a terrain with a long name {n}", 0) for n in range(12)]
    world = irl.GridWorld.from_rows(["." * 12], terrains=terrains, terrain_map=["abcdefghijkl"])
    view = launch(irl.Experiment(world)).settled().cards[0].view
    texts = labels(view.picture, view.frame)
    named = sum(terrain.name in texts for terrain in terrains)
    assert f"and {12 - named} more" in texts


def test_the_cells_stay_put_while_a_stroke_changes_the_key(launch):
    rows = ["r....", *["....."] * 11]
    world = irl.GridWorld.from_rows(["....."] * 12, terrains=[RED], terrain_map=rows)
    user = launch(irl.Experiment(world)).settled()
    view = user.cards[0].view
    before, point = view.frame.grid, user.point((0, 0))
    user.press("E")
    QTest.mousePress(view.viewport(), LEFT, pos=point)
    user.until(lambda: not view.picture.terrains)
    assert view.frame.grid == before
    QTest.mouseRelease(view.viewport(), LEFT, pos=point)
    assert view.frame.grid != before
