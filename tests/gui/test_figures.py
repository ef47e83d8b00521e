"""What the maps draw, read back from pixels and from SVG."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRectF

import irl_engine as irl
from irl_engine.worlds.base import Axis
from irl_gui.maps.figure import Figure
from irl_gui.maps.frame import Frame
from irl_gui.model.view_state import Camera
from tests.gui.drawn import drawn, floor, labels, pixels_of, svg_pixels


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
