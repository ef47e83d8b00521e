"""What the maps draw, read back from pixels and from SVG."""

from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRectF

import irl_engine as irl
from irl_engine.worlds.base import Axis
from irl_gui.maps.figure import Figure
from irl_gui.maps.frame import Frame
from irl_gui.maps.layers import LAYERS, Scene
from irl_gui.model.view_state import Camera
from tests.gui.drawn import cell_pixels, drawn, floor, labels, pixels_of, placed_labels, svg_pixels


def test_a_vector_figure_looks_like_the_png_and_holds_no_bitmap(qapp, tmp_path):
    blocks = np.kron(np.random.default_rng(0).uniform(-1, 1, (9, 12)), np.ones((10, 10)))
    figure = Figure([floor(blocks)])
    figure.save(path := tmp_path / "map.svg")
    png = pixels_of(image := figure.image())
    assert "<image" not in path.read_text(encoding="utf-8")
    assert (np.abs(svg_pixels(path, image.size()) - png).max(axis=2) > 40).mean() < 0.015


def test_axes_follow_the_camera(qapp):
    picture = floor(np.zeros((20, 20)), axes=(Axis("<b>x</b>", 100, 200), Axis("y", 300, 400)))
    frame = Frame.fit(QRectF(0, 0, 400, 400), picture, Camera(2, 0.7, 0.3))
    texts = labels(picture, frame)
    assert texts["180"][0] == pytest.approx(frame.point(0, 16).x(), abs=2)
    assert texts["380"][1] == pytest.approx(frame.point(4, 0).y(), abs=3)
    assert not {"120", "320"} & texts.keys()
    assert "<b>x</b>" in texts


def assert_bar_tells_the_truth(picture, cells):
    """Beside each label, the bar has the colour of the cell with that value."""
    image, frame = drawn(picture)
    texts = labels(picture, frame)
    for text, (row, column) in cells.items():
        y = min(max(texts[text][1], frame.window.top() + 1), frame.window.bottom() - 1)
        on_bar = image[int(y), int(frame.window.right()) + 12]
        place = frame.point(row + 0.15, column + 0.15)
        assert np.abs(on_bar - image[int(place.y()), int(place.x())]).max() < 14, text


def test_the_colour_bar_tells_the_truth(qapp):
    values = np.zeros((30, 30))
    values[0, :3] = 1, 0.5, -0.5
    assert_bar_tells_the_truth(floor(values), {"1": (0, 0), "0.5": (0, 1), "−0.5": (0, 2)})


def test_the_screen_shows_what_a_figure_would(launch):
    view = launch(irl.load_experiment("courtyard")).settled().cards[2].view
    image, _ = drawn(view.picture, view.frame, view.size())
    corner = view.frame.window.bottomRight().toPoint() + QPoint(40, 0)
    differs = np.abs(pixels_of(view.grab().toImage()) - image).max(axis=2) > 60
    assert differs[: corner.y(), : corner.x()].mean() < 0.01


def true_map(world):
    return LAYERS["true-reward"].picture(Scene(irl.Experiment(world)))


def colours_at(picture, *cells):
    image, frame = drawn(picture)
    return [np.median(cell_pixels(image, frame, *cell), axis=(0, 1)) for cell in cells]


def test_roads_and_grass_show_beside_a_goal(qapp):
    world = irl.load_world(Path(__file__).parents[1] / "data" / "cases" / "campus.json")
    cells = [np.argwhere(world.rewards == value)[0] for value in (0, 0.015, -0.05)]
    bare, road, grass = colours_at(true_map(world), *cells)
    assert np.abs(road - bare).max() > 30 < np.abs(grass - bare).max()
    assert road[2] > road[0]
    assert grass[0] > grass[2]


def test_a_stretched_colour_bar_tells_the_truth(qapp):
    painted = [(0, 0, 2), (0, 1, 1.02), (0, 2, 0.12), (0, 3, -0.08), (0, 4, 0.015)]
    picture = true_map(irl.GridWorld.from_rows(["." * 30] * 30, painted, step_reward=-0.02))
    cells = {"1": (0, 1), "0.1": (0, 2), "−0.1": (0, 3), "−0.02": (5, 5)}
    assert_bar_tells_the_truth(picture, cells)


def test_a_step_cost_alone_leaves_the_floor_neutral(qapp):
    worlds = [irl.GridWorld.blank(20, 20, step_reward=cost) for cost in (0, -1)]
    free, costly = (colours_at(true_map(world), (3, 3))[0] for world in worlds)
    assert (free == costly).all()


def test_rulers_number_the_rows_and_columns_in_view(qapp):
    picture = floor(np.full((40, 60), np.nan))
    frame = Frame.fit(QRectF(0, 0, 500, 400), picture, Camera(3, 0.7, 0.3))
    rows, columns = [], []
    for text, (x, y) in placed_labels(picture, frame):
        row, column = frame.cell_at(QPoint(round(x), round(y)).toPointF())
        (rows if x < frame.window.left() - 4 else columns).append((int(text), row, column))
    assert len(rows) > 2 < len(columns)
    assert all(number == row for number, row, _ in rows)
    assert all(number == column for number, _, column in columns)
