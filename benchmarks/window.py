"""How quickly the real window answers the mouse and keys: ``python -m benchmarks.window``."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from time import perf_counter

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from scipy.ndimage import gaussian_filter

import irl_engine as irl
from benchmarks.painted_worlds import painted_world
from irl_engine.worlds.terrain import Terrain
from irl_gui.model.session import Session
from irl_gui.startup import prepare
from irl_gui.window import MainWindow

_BUTTON = Qt.MouseButton


@cache
def _application() -> QApplication:
    if not os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    prepare(app := QApplication([]))
    return app


def _until(condition: Callable[[], object]) -> None:
    """Then until the screen shows it."""
    while not condition():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    QApplication.processEvents()


@contextmanager
def _window(world: irl.GridWorld) -> Iterator[MainWindow]:
    _application()
    with tempfile.TemporaryDirectory() as home:
        window = MainWindow(Session(irl.Experiment(world), Path(home)))
        window.resize(1500, 940)
        window.show()
        _until(lambda: window.session.results.forward)
        yield window
        window.session.close()
        window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def _pause(milliseconds: int) -> None:
    # QTest.qWait would keep the GIL from the worker.
    QTimer.singleShot(milliseconds, (loop := QEventLoop()).quit)
    loop.exec()


def stroke_to_screen(world: irl.GridWorld) -> tuple[float, float]:
    """Mean seconds from a click to the repainted recovered maps, and for the engine alone."""
    times, memo = [], irl.Memo()
    with _window(world) as window:
        session, view = window.session, window.workspace.board.cards[0].view
        irl.run(session.document.experiment, memo)
        empty = world.cells[world.state_rewards() == 0]
        for cell in np.random.default_rng(0).permutation(empty)[:8]:
            _until(lambda: not session.results.busy)
            _pause(300)
            began = perf_counter()
            QTest.mouseClick(
                view.viewport(), _BUTTON.LeftButton, pos=view.frame.point(*cell + 0.5).toPoint()
            )
            _until(lambda: session.results.final)
            shown = perf_counter()
            irl.run(session.document.experiment, memo)
            times.append((shown - began, perf_counter() - shown))
    on_screen, engine = np.mean(times, axis=0)
    return on_screen, engine


def _milliseconds(act: Callable[[], object]) -> float:
    began = perf_counter()
    act()
    QApplication.processEvents()
    return 1000 * (perf_counter() - began)


def _frames(window: MainWindow, button: Qt.MouseButton) -> str:
    """A drag in a circle: the median and the 95th percentile of the time per mouse move."""
    view = window.workspace.board.cards[0].view
    centre, turns = view.frame.window.center().toPoint(), np.linspace(0, 6, 120)
    points = [centre + QPoint(round(120 * np.cos(t)), round(120 * np.sin(t))) for t in turns]
    QTest.mousePress(view.viewport(), button, pos=points[0])
    times = []
    for point in points:
        times.append(_milliseconds(partial(QTest.mouseMove, view.viewport(), point)))
        _pause(max(round(16 - times[-1]), 0))
    QTest.mouseRelease(view.viewport(), button, pos=points[-1])
    return "{:.1f} ({:.1f})".format(*np.percentile(times, [50, 95]))


def _with_terrain(world: irl.GridWorld) -> irl.GridWorld:
    """Four terrains in ragged patches, which cover four fifths of the grid."""
    noise = np.random.default_rng(0).normal(size=world.shape)
    ranks = gaussian_filter(noise, world.shape[0] / 30).argsort(None).argsort().reshape(world.shape)
    names = ("grass", "mud", "road", "water")
    terrains = tuple(Terrain(name[0], name, -0.01 * n) for n, name in enumerate(names, 1))
    codes = np.frombuffer(b"gm.rw", np.uint8)[5 * ranks // ranks.size]
    return replace(world, terrains=terrains, terrain_map=codes)


def _interactions(world: irl.GridWorld) -> dict[str, str]:
    with _window(world) as window:
        actions, view = window.commands.actions, window.workspace.board.cards[0].view

        def command(name: str) -> str:
            return f"{_milliseconds(actions[name].trigger):.1f}"

        times = {"brush, per move": _frames(window, _BUTTON.LeftButton)}
        times["zoom in"] = max((command("Zoom In") for _ in range(2)), key=float)
        times["pan, per move"] = _frames(window, _BUTTON.MiddleButton)
        for _ in range(4):
            command("Zoom In")
        times["pan at 11× zoom"] = _frames(window, _BUTTON.MiddleButton)
        command("Fit"), command("Fill")
        fill = partial(QTest.mouseClick, view.viewport(), _BUTTON.LeftButton)
        times["fill"] = f"{_milliseconds(fill):.1f}"
        times["undo"] = command("Undo")
        times["cancel"] = f"{_milliseconds(window.session.results.cancel):.1f}"
    return times


def _start_up() -> float:
    """Seconds from starting Python to the first example's result on screen."""
    script = "import irl_engine as irl, benchmarks.window as w\n"
    script += "with w._window(irl.load_world('courtyard')): print(flush=True)"
    began = perf_counter()
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        return perf_counter() - began


def main() -> None:
    worlds = {f"{side}×{side}": painted_world("spots", 0, side) for side in (20, 64, 256, 512)}
    worlds |= {f"{name}, terrain": _with_terrain(worlds[name]) for name in ("20×20", "512×512")}
    columns = {name: _interactions(world) for name, world in worlds.items()}
    print(f"| milliseconds | {' | '.join(columns)} |\n" + "|---" * (len(columns) + 1) + "|")
    for name in columns["20×20"]:
        print(f"| {name} | {' | '.join(column[name] for column in columns.values())} |")
    print(f"\nStart-up: {_start_up():.2f} s")


if __name__ == "__main__":
    main()
