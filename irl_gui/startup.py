"""Setting up the application, and what happens when something unforeseen goes wrong."""

import gc
import os
import platform
import signal
import sys
import traceback
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QStandardPaths, Qt, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox
from threadpoolctl import threadpool_limits

from irl_engine import __version__
from irl_engine.experiments.experiment import Experiment
from irl_engine.formats.loading import load_experiment
from irl_engine.support.bundled import example_files
from irl_engine.support.errors import IRLError
from irl_gui.model.session import Session
from irl_gui.theme import application_icon
from irl_gui.widgets.dialogs import run_dialog
from irl_gui.window import MainWindow

_SETTLING_MS = 800
_SCREEN_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


def run_window(source: str | None, adjusted: Experiment | None) -> None:
    """Open on the ``adjusted`` experiment, or else on ``source``, or else on the first example."""
    if sys.platform == "linux" and not any(map(os.environ.get, _SCREEN_VARIABLES)):
        raise IRLError("there is no screen to open a window on; --export and irl-engine need none")
    app = QApplication(sys.argv[:1])
    prepare(app)
    first = adjusted or load_experiment(next(iter(example_files())))
    window = MainWindow(Session(first, _home()))
    sys.excepthook = ErrorReporter(window)
    # Ctrl+C ends the program as a kill does, and the next start offers any unsaved work.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window.show()

    def begin() -> None:
        if source and not adjusted:
            window.files.open(Path(source))
        window.files.offer_recovery()

    QTimer.singleShot(0, window, begin)
    QTimer.singleShot(_SETTLING_MS, window, window.session.results.warm_up)
    app.exec()
    window.session.results.shut_down()


def prepare(app: QApplication) -> None:
    app.setApplicationName("IRL Workbench")
    app.setDesktopFileName("irl-workbench")
    app.setWindowIcon(application_icon())
    app.setStyle("Fusion")
    # The window must get the GIL back from the worker well within a frame, and keep a core.
    sys.setswitchinterval(0.001)
    threadpool_limits(1)
    # A collection on the worker's thread could destroy widgets there, so collect on this one.
    gc.disable()
    gc.freeze()
    collector = QTimer(app, interval=2000)
    collector.timeout.connect(_collect)
    collector.start()


def _collect() -> None:
    if QApplication.mouseButtons() == Qt.MouseButton.NoButton and gc.get_count()[0] > 500:
        gc.collect()


def _home() -> Path:
    standard = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    return Path(os.environ.get("IRL_WORKBENCH_HOME", standard))


class ErrorReporter:
    """An ``excepthook`` that shows the details and carries on."""

    def __init__(self, window: MainWindow) -> None:
        self._window = window
        self._showing = False

    def __call__(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        sys.__excepthook__(kind, error, trace)
        if not self._showing:
            self._showing = True
            details = (
                f"IRL Workbench {__version__}, Python {platform.python_version()}, "
                f"{platform.platform()}\n\n{''.join(traceback.format_exception(error))}"
            )
            # The error may have come from painting, during which no dialog can open.
            QTimer.singleShot(0, self._window, lambda: self._show(details))

    def _show(self, details: str) -> None:
        self._window.session.autosave.write()
        box = QMessageBox(self._window)
        box.setWindowTitle("Unexpected Error")
        box.setText("Something went wrong in IRL Workbench. Your work is still there.")
        box.setDetailedText(details)
        copy = box.addButton("Copy Details", QMessageBox.ButtonRole.ActionRole)
        box.addButton(QMessageBox.StandardButton.Close)
        run_dialog(box)
        if box.clickedButton() is copy:
            QApplication.clipboard().setText(details)
        self._showing = False
