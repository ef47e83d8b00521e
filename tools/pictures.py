"""Remakes the manual's pictures from the real window."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QEventLoop, QSize, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

import irl_engine as irl
from irl_engine.editing.painting import Ink, Material
from irl_engine.support.bundled import DOCS, LESSON
from irl_gui.figures.gif import save_gif
from irl_gui.model.session import Session
from irl_gui.model.view_state import DEFAULT_LAYERS, ViewState
from irl_gui.startup import prepare
from irl_gui.window import MainWindow

PICTURES = DOCS / "pictures"


@contextmanager
def opened(example: str, size: QSize, scheme: str = "light") -> Iterator[MainWindow]:
    with tempfile.TemporaryDirectory() as home:
        session = Session(irl.load_experiment(example), Path(home))
        session.appearance.choose(scheme)
        window = MainWindow(session)
        window.resize(size)
        window.show()
        yield window
        session.close()
        window.hide()


def settled(window: MainWindow) -> QImage:
    idle_rounds = 0
    while idle_rounds < 3:
        QTimer.singleShot(100, (loop := QEventLoop()).quit)
        loop.exec()
        idle_rounds = 0 if window.session.results.busy else idle_rounds + 1
    return window.grab().toImage()


def take(
    name: str,
    example: str,
    cell: tuple[int, int],
    scheme: str = "light",
    page: str | None = None,
    layers: tuple[str, ...] = DEFAULT_LAYERS,
) -> None:
    with opened(example, QSize(1500, 1000 if page else 860), scheme) as window:
        window.workspace.show_view(ViewState(layers, page=page))
        window.session.editor.move_cursor(cell)
        settled(window).save(str(PICTURES / f"{name}.png"))


def take_scene(name: str, number: int) -> None:
    with opened("courtyard", screen := QSize(1280, 720)) as window:
        window.files.open(LESSON)
        lesson = window.session.lesson
        lesson.go_to(lesson.slots[number - 1])
        window.session.appearance.present(True, screen)
        window.showNormal()
        window.resize(screen)
        settled(window).save(str(PICTURES / f"{name}.png"))


def painting(window: MainWindow) -> Iterator[QImage]:
    """A wall, a new goal and a strip of cost, with a frame for each cell of each stroke."""
    editor = window.session.editor
    strokes = (
        (Ink(Material.WALL), [(3, 8), (3, 9), (3, 10), (3, 11)]),
        (Ink(Material.TERMINAL), [(0, 0)]),
        (Ink(value=-0.5), [(5, 3), (6, 3), (7, 3)]),
    )
    yield from [settled(window)] * 2
    for ink, cells in strokes:
        editor.choose(ink=ink)
        editor.press(cells[0])
        for cell in cells:
            editor.drag(cell)
            editor.point_at(cell)
            yield (frame := settled(window))
        editor.release()
        yield from [frame] * 2


if __name__ == "__main__":
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    prepare(QApplication([]))
    take("window", "courtyard", (4, 9))
    take("compare", "marsh", (5, 8), page="Compare")
    layers = ("true-reward", "recovered-reward", "true-q", "uncertainty")
    take("dark", "marsh", (5, 8), "dark", "How it works", layers)
    take_scene("lesson", 5)
    with opened("courtyard", QSize(1240, 680)) as window:
        save_gif(painting(window), 400, PICTURES / "painting.gif")
