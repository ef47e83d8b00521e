"""A copy of unsaved work that outlives a killed process.

Each window has a file for its world and one for its lesson, and holds a lock beside them.
A file whose lock can be taken has lost its window. A lock from another computer, or a blank one,
leaves that in doubt.
"""

import time
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QLockFile, QObject, QSysInfo, QTimer

from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.lesson import Lesson
from irl_engine.formats.lesson_file import EXTENSION, is_lesson, load_lesson, save_lesson
from irl_engine.formats.loading import load_experiment, save_experiment
from irl_engine.support.errors import InputError
from irl_gui.model.document import Document
from irl_gui.model.open_lesson import OpenLesson, slots_of

Work = Experiment | Lesson
W = TypeVar("W", Experiment, Lesson)

_PATH_KEY = "autosaved_from"
_DELAY_MS = 1000
_MOST_BUSY = 0.02
"""Copies of a huge world are spaced out to take at most this share of the time."""


@dataclass(frozen=True)
class Orphan:
    """Unsaved work that a window left behind."""

    file: Path
    written: datetime
    doubt: str = ""
    """Why its window may still be open, if it may."""

    def load(self) -> tuple[Work, Path | None]:
        """The work, and the file that it came from."""
        work = load_lesson(self.file) if is_lesson(self.file) else load_experiment(self.file)
        if isinstance(work, Lesson):
            slots_of(work)
        extras = dict(work.extras)
        origin = extras.pop(_PATH_KEY, None)
        return replace(work, extras=extras), Path(origin) if origin else None


class Autosave(QObject):
    def __init__(self, document: Document, lesson: OpenLesson, folder: Path) -> None:
        super().__init__()
        self._document, self._lesson, self._folder = document, lesson, folder
        self._file = folder / f"{uuid.uuid4().hex}.json"
        self._lesson_file = self._file.with_suffix(EXTENSION)
        self._lock = _lock_of(self._file)
        self._last_cost_ms, self._last_size = 0.0, 1
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.write)
        document.changed.connect(self._schedule)
        document.saved.connect(self.write)
        lesson.changed.connect(self._schedule)

    def write(self) -> bool:
        """Bring the copies up to date, and say whether that worked."""
        lesson, desk = self._lesson, self._lesson.desk
        copies = {self._file: lesson.desk_unsaved, self._lesson_file: lesson.unsaved}
        try:
            if any(copies.values()):
                self._folder.mkdir(parents=True, exist_ok=True)
                if not self._lock.isLocked():
                    self._lock.tryLock(0)
                began = time.perf_counter()
                if copies[self._file]:
                    save_experiment(_tagged(desk.experiment, desk.path), self._file)
                if copies[self._lesson_file]:
                    drafted = lesson.lesson(with_drafts=True)
                    save_lesson(_tagged(drafted, lesson.path), self._lesson_file)
                self._last_cost_ms = 1000 * (time.perf_counter() - began)
                self._last_size = _size(self._document.experiment)
            # Last, as the work may just have moved from one copy to the other.
            for file, needed in copies.items():
                if not needed:
                    file.unlink(missing_ok=True)
        except (OSError, InputError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            self._document.remarked.emit(f"No recovery copy could be kept: {cause}.")
            return False
        return True

    def close(self) -> None:
        self._timer.stop()
        for file in (self._file, self._lesson_file):
            if file.exists():
                file.unlink()
        self._lock.unlock()

    def orphans(self) -> Iterator[Orphan]:
        """Newest first. Each is locked against other windows while the caller deals with it."""
        files = {*self._folder.glob("*.json"), *self._folder.glob(f"*{EXTENSION}")}
        for file in sorted(files - {self._file, self._lesson_file}, key=_written)[::-1]:
            lock = _lock_of(file)
            try:
                doubt = "" if lock.tryLock(0) else _doubt(lock)
                if doubt is not None and file.exists():
                    yield Orphan(file, datetime.fromtimestamp(_written(file)), doubt)
            finally:
                lock.unlock()

    def _schedule(self) -> None:
        # What a huge world cost must not hold up the copy of a smaller one.
        share = min(1, _size(self._document.experiment) / self._last_size)
        delay = max(_DELAY_MS, round(share * self._last_cost_ms / _MOST_BUSY))
        # Qt may lengthen a wait by 5%, so without a margin every edit would restart it.
        if not self._timer.isActive() or self._timer.remainingTime() > 1.1 * delay:
            self._timer.start(delay)


def _tagged(work: W, origin: Path | None) -> W:
    return replace(work, extras={**work.extras, _PATH_KEY: origin and str(origin)})


def _size(experiment: Experiment) -> int:
    return experiment.world.tiles.size + sum(map(len, experiment.demonstrations))


def _written(file: Path) -> float:
    try:
        return file.stat().st_mtime
    except FileNotFoundError:
        return 0


def _lock_of(file: Path) -> QLockFile:
    lock = QLockFile(str(file.with_suffix(".lock")))
    # A lock is stale when its process is gone, never because it is old.
    lock.setStaleLockTime(0)
    return lock


def _doubt(lock: QLockFile) -> str | None:
    """Why a lock that cannot be taken may have no window behind it. None if it surely has one."""
    process, host, _ = lock.getLockInfo()
    if not process:
        return "its lock cannot be read"
    # Qt has looked for the process only if the lock is from here. Names of hosts are not unique.
    try:
        lines = Path(lock.fileName()).read_bytes().splitlines()
    except OSError:
        return None
    here = QSysInfo.machineUniqueId().data() or QSysInfo.machineHostName().encode()
    return None if here in lines else f"it is from another computer, “{host[:80]}”"
