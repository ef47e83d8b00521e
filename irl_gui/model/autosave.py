"""A copy of unsaved work that outlives a killed process.

Each window has its own file and holds a lock beside it. A file whose lock can be taken has lost
its window.
"""

import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from irl_engine.experiments.experiment import Experiment
from irl_engine.formats.loading import load_experiment, save_experiment
from irl_gui.model.document import Document

_PATH_KEY = "autosaved_from"
_DELAY_MS = 1000
_MOST_BUSY = 0.02
"""Copies of a huge world are spaced out to take at most this share of the time."""


@dataclass(frozen=True)
class Orphan:
    """Unsaved work that a window left behind."""

    file: Path

    def load(self) -> tuple[Experiment, Path | None]:
        """The work, and the file that it came from."""
        experiment = load_experiment(self.file)
        extras = dict(experiment.extras)
        origin = extras.pop(_PATH_KEY, None)
        return replace(experiment, extras=extras), Path(origin) if origin else None


class Autosave(QObject):
    def __init__(self, document: Document, folder: Path) -> None:
        super().__init__()
        self._document, self._folder = document, folder
        self._file = folder / f"{uuid.uuid4().hex}.json"
        self._lock = _lock_of(self._file)
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self.write)
        document.changed.connect(self._schedule)
        document.saved.connect(self.write)

    def write(self) -> bool:
        """Bring the copy up to date, and say whether that worked."""
        experiment, path = self._document.experiment, self._document.path
        try:
            if not self._document.modified:
                self._file.unlink(missing_ok=True)
                return True
            self._folder.mkdir(parents=True, exist_ok=True)
            if not self._lock.isLocked():
                self._lock.tryLock(0)
            extras = {**experiment.extras, _PATH_KEY: path and str(path)}
            began = time.perf_counter()
            save_experiment(replace(experiment, extras=extras), self._file)
            spent_ms = 1000 * (time.perf_counter() - began)
            self._timer.setInterval(max(_DELAY_MS, round(spent_ms / _MOST_BUSY)))
        except OSError as error:
            self._document.remarked.emit(f"No recovery copy could be kept: {error.strerror}.")
            return False
        return True

    def close(self) -> None:
        self._timer.stop()
        if self._file.exists():
            self._file.unlink()
        self._lock.unlock()

    def orphans(self) -> Iterator[Orphan]:
        """Newest first. Each is locked against other windows while the caller deals with it."""
        files = sorted(self._folder.glob("*.json"), key=_age)
        for file in files:
            with _claimed(file) as ours:
                if ours and file != self._file and file.exists():
                    yield Orphan(file)

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()


def _age(file: Path) -> float:
    try:
        return -file.stat().st_mtime
    except FileNotFoundError:
        return 0


def _lock_of(file: Path) -> QLockFile:
    lock = QLockFile(str(file.with_suffix(".lock")))
    # A lock is stale when its process is gone, never because it is old.
    lock.setStaleLockTime(0)
    return lock


@contextmanager
def _claimed(file: Path) -> Iterator[bool]:
    lock = _lock_of(file)
    try:
        yield lock.tryLock(0)
    finally:
        lock.unlock()
