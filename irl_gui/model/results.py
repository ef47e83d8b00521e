"""What the worker has found, and whether it still describes the open experiment."""

import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.outcome import Forward, Outcome
from irl_engine.experiments.running import run, run_forward
from irl_engine.support.errors import Cancelled, IRLError, TooLarge
from irl_engine.support.memo import Memo
from irl_engine.support.progress import Progress, Step, relabelled
from irl_gui.model.document import Document
from irl_gui.model.solve_status import Reached, SolveStatus
from irl_gui.solving.child import Work
from irl_gui.solving.worker import Job, Worker, is_light
from irl_gui.text import sentence

_SOLVE = "solve"
_DRAG_GRACE_SECONDS = 0.25
"""In a drag, cancelling every solve for the next would leave the maps standing still."""


class _Question(NamedTuple):
    job: Job
    receive: Callable[[Any], None]
    previews: bool


class Results(QObject):
    changed = Signal()
    solved = Signal()
    """The solve of the open experiment has ended. Questions about it can now be asked."""
    cancelled = Signal()
    activity_changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.forward: Forward | None = None
        self.outcome: Outcome | None = None
        self.status = SolveStatus()
        """Says whether ``forward`` and ``outcome``, the latest found, are still current."""
        self.step = Step("Solving")
        self._document = document
        self._solving: Job | None = None
        self._asked_at = 0.0
        self._questions: dict[str, _Question] = {}
        self._worker = Worker()
        self._worker.progressed.connect(self._on_progress)
        self._worker.ended.connect(self._on_end)
        self._worker.start()
        document.replaced.connect(self._forget)
        document.changed.connect(self.solve)

    @property
    def final(self) -> Outcome | None:
        """The outcome, only if it is the finished one of the open experiment."""
        return self.outcome if self.status.reached is Reached.FINAL_OUTCOME else None

    @property
    def busy(self) -> bool:
        return self._solving is not None or bool(self._questions)

    def solve(self) -> None:
        self._questions.clear()
        self.status, self.step, self._asked_at = SolveStatus(), Step("Solving"), time.perf_counter()
        self._solving = self._job(_SOLVE, partial(_solve, self._document.experiment))
        grace = _DRAG_GRACE_SECONDS if self._document.gesture is not None else 0
        self._worker.replace_all(self._solving, grace)
        self._announce()

    def ask(
        self,
        kind: str,
        work: Work,
        receive: Callable[[Any], None],
        slow: bool = False,
        previews: bool = True,
    ) -> None:
        """Hand the ``previews`` and the result of ``work`` to ``receive``, until the next edit."""
        self._questions[kind] = _Question(self._job(kind, work, slow), receive, previews)
        self._worker.submit(self._questions[kind].job)
        self.activity_changed.emit()

    def warm_up(self) -> None:
        self._worker.warm_up()

    def withdraw(self, kind: str) -> None:
        if self._questions.pop(kind, None):
            self._worker.cancel(kind)
            self.activity_changed.emit()

    def cancel(self) -> None:
        self._worker.cancel()
        self._questions.clear()
        if self._solving:
            self._solving, self.status = None, self.status.failed("Cancelled.")
        self._announce()
        self.cancelled.emit()

    def shut_down(self) -> None:
        self._solving = None
        self._questions.clear()
        self._worker.stop()

    def _job(self, kind: str, work: Work, slow: bool = False) -> Job:
        return Job(kind, work, isolated=slow or not is_light(self._document.experiment))

    def _forget(self) -> None:
        self.forward = self.outcome = None

    def _on_progress(self, job: Job, step: Step) -> None:
        if job is self._solving:
            if step.preview is not None:
                self._take(step.preview)
                recovered = isinstance(step.preview, Outcome)
                reached = Reached.PROVISIONAL_OUTCOME if recovered else Reached.FORWARD
                self.status = SolveStatus(reached)
                self.changed.emit()
        elif not (question := self._question(job)):
            return
        elif step.preview is not None and question.previews:
            question.receive(step.preview)
        self.step = step
        self.activity_changed.emit()

    def _on_end(self, job: Job, answer: Any) -> None:
        if isinstance(answer, Cancelled):
            return
        if job is self._solving:
            self._finish_solve(answer)
        elif question := self._question(job):
            del self._questions[job.kind]
            if isinstance(answer, Exception):
                self._document.remarked.emit(_explain(answer))
            else:
                question.receive(answer)
            self.activity_changed.emit()
        elif isinstance(answer, Outcome) and self._solving and self._document.gesture is not None:
            # Overtaken in a drag: newer than what is on screen, but still out of date.
            self._take(answer)
            self.changed.emit()

    def _finish_solve(self, answer: Outcome | Exception) -> None:
        self._solving = None
        if isinstance(answer, Exception):
            self.status = self.status.failed(_explain(answer), isinstance(answer, TooLarge))
        else:
            self._take(answer)
            seconds = time.perf_counter() - self._asked_at
            self.status = SolveStatus(Reached.FINAL_OUTCOME, seconds=seconds)
        self._announce()
        self.solved.emit()

    def _question(self, job: Job) -> _Question | None:
        question = self._questions.get(job.kind)
        return question if question and question.job is job else None

    def _take(self, result: Forward) -> None:
        self.forward = result
        if isinstance(result, Outcome):
            self.outcome = result

    def _announce(self) -> None:
        self.changed.emit()
        self.activity_changed.emit()


def _solve(experiment: Experiment, memo: Memo, progress: Progress) -> Outcome:
    """The true maps are shown even where the method cannot run."""
    if obstacle := experiment.obstacle():
        waiting = Step(sentence(str(obstacle)).removesuffix(".") + ". Planning")
        progress(waiting)
        progress(
            replace(waiting, preview=run_forward(experiment, memo, relabelled(progress, waiting)))
        )
    return run(experiment, memo, progress)


def _explain(error: Exception) -> str:
    if isinstance(error, IRLError):
        return sentence(str(error))
    if isinstance(error, MemoryError):
        return "There is not enough memory for this. Try a smaller world, or Algorithm 2."
    sys.excepthook(type(error), error, error.__traceback__)
    return f"The solver failed unexpectedly ({type(error).__name__})."
