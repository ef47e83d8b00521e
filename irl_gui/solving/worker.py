"""The one background thread. It runs a job at a time, and the newest of each kind wins."""

import math
import threading
import time
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QThread, Signal

from irl_engine.experiments.experiment import Experiment
from irl_engine.methods.base import Ability
from irl_engine.support.errors import Cancelled
from irl_engine.support.memo import Memo
from irl_engine.support.progress import Step
from irl_engine.worlds.grid import GridWorld
from irl_gui.solving.child import Child, Work, do_nothing

_REPORT_SECONDS = 0.08
"""Work that ends sooner reports no progress, so the window has nothing to redraw twice."""
_LARGEST_IN_THREAD = 3000


def is_light(experiment: Experiment) -> bool:
    """Whether solving it never holds the GIL for longer than a frame."""
    world = experiment.world
    small_grid = isinstance(world, GridWorld) and world.n_states <= _LARGEST_IN_THREAD
    return small_grid and Ability.QUICK in experiment.method.abilities


@dataclass(frozen=True, eq=False)
class Job:
    kind: str
    work: Work
    isolated: bool
    """Run it in the child process."""


class Worker(QThread):
    progressed = Signal(object, object)
    """A job and its ``Step``."""
    ended = Signal(object, object)
    """A job and its result, or the exception that ended it. Every job that begins, ends."""

    def __init__(self) -> None:
        super().__init__()
        self._changed = threading.Condition()
        self._waiting: dict[str, Job] = {}
        self._running: Job | None = None
        self._began = 0.0
        self._cancel_at = math.inf
        self._stopping = False
        self._memo = Memo()
        self._child = Child()

    def submit(self, job: Job) -> None:
        with self._changed:
            self.cancel(job.kind)
            self._waiting[job.kind] = job
            self._changed.notify()

    def warm_up(self) -> None:
        """Start the child process before it is needed."""
        self.submit(Job("warm up", do_nothing, isolated=True))

    def replace_all(self, job: Job, grace: float = 0) -> None:
        """A running job of the same kind may still finish within ``grace`` of its beginning."""
        with self._changed:
            same_kind = self._running is not None and self._running.kind == job.kind
            self._cancel_at = min(self._cancel_at, self._began + grace * same_kind)
            self._waiting = {job.kind: job}
            self._changed.notify()

    def cancel(self, kind: str | None = None) -> None:
        """Cancel the job of one kind, or all of them."""
        with self._changed:
            self._waiting = {k: job for k, job in self._waiting.items() if kind not in (None, k)}
            if self._running and kind in (None, self._running.kind):
                self._cancel_at = 0

    def stop(self) -> None:
        with self._changed:
            self._stopping = True
            self.cancel()
            self._changed.notify()
        self.wait()

    def run(self) -> None:
        while job := self._next():
            self.ended.emit(job, self._perform(job))
        self._child.stop()

    def _next(self) -> Job | None:
        with self._changed:
            self._running = None
            self._changed.wait_for(lambda: self._waiting or self._stopping)
            if not self._stopping:
                self._running = self._waiting.pop(next(iter(self._waiting)))
                self._began, self._cancel_at = time.monotonic(), math.inf
            return self._running

    def _perform(self, job: Job) -> Any:
        reported, unreported = self._began, None

        def progress(step: Step) -> None:
            nonlocal reported, unreported
            now = time.monotonic()
            if now >= self._cancel_at:
                raise Cancelled
            unreported = unreported if step.preview is None else step.preview
            if now - reported >= _REPORT_SECONDS:
                self.progressed.emit(job, replace(step, preview=unreported))
                reported, unreported = now, None

        try:
            if job.isolated:
                return self._child.run(job.work, progress)
            return job.work(memo=self._memo, progress=progress)
        except Cancelled as cancelled:
            return cancelled.with_traceback(None)
        except Exception as error:
            if unreported is not None:
                self.progressed.emit(job, Step("Solving", preview=unreported))
            return error
