"""Remakes the manual's pictures from the real window."""

import os
import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

import irl_engine as irl
from irl_engine.support.bundled import DOCS
from irl_gui.model.session import Session
from irl_gui.model.view_state import DEFAULT_LAYERS, ViewState
from irl_gui.startup import prepare
from irl_gui.window import MainWindow


def take(
    name: str,
    example: str,
    cell: tuple[int, int],
    scheme: str = "light",
    page: str | None = None,
    layers: tuple[str, ...] = DEFAULT_LAYERS,
) -> None:
    with tempfile.TemporaryDirectory() as home:
        session = Session(irl.load_experiment(example), Path(home))
        session.appearance.choose(scheme)
        window = MainWindow(session)
        window.resize(1500, 1000 if page else 860)
        window.show()
        window.workspace.show_view(ViewState(layers, page=page))
        session.editor.move_cursor(cell)
        idle_rounds = 0
        while idle_rounds < 3:
            QTimer.singleShot(100, (loop := QEventLoop()).quit)
            loop.exec()
            idle_rounds = 0 if session.results.busy else idle_rounds + 1
        window.grab().save(str(DOCS / "pictures" / f"{name}.png"))
        window.close()


if __name__ == "__main__":
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    prepare(QApplication([]))
    take("window", "courtyard", (4, 9))
    take("compare", "marsh", (5, 8), page="Compare")
    layers = ("true-reward", "recovered-reward", "true-q", "uncertainty")
    take("dark", "marsh", (5, 8), "dark", "How it works", layers)
