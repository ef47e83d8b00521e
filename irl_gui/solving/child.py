"""A child process for work that would hold the GIL or could not be interrupted. No Qt here."""

import multiprocessing
import time
import traceback
from collections.abc import Callable
from typing import Any

from threadpoolctl import threadpool_limits

from irl_engine.support.errors import Cancelled, IRLError, SolverError
from irl_engine.support.memo import Memo
from irl_engine.support.processes import end_with_parent
from irl_engine.support.progress import Progress, Step

Work = Callable[..., Any]
"""Called with ``memo`` and ``progress``. It must be picklable."""

_POLL_SECONDS = 0.02
_PATIENCE_SECONDS = 0.4
"""How long cancelled work may take to stop by itself, which keeps the child's memo."""


class Child:
    def __init__(self) -> None:
        self._process: Any = None
        self._pipe: Any = None
        self._ready = False

    def start(self) -> None:
        if self._process is None:
            context = multiprocessing.get_context("spawn")
            self._pipe, far_end = context.Pipe()
            self._process = context.Process(target=_serve, args=(far_end,), daemon=True)
            self._process.start()
            far_end.close()

    def stop(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.join()
            self._process.close()
            self._pipe.close()
        self._process, self._ready = None, False

    def run(self, work: Work, progress: Progress) -> Any:
        """Like ``work(memo, progress)``, but ``progress`` is called on time whatever happens."""
        try:
            self._await_ready(progress)
            self._pipe.send(work)
            answer = self._await_answer(progress)
        except (EOFError, OSError):
            self.stop()
            raise SolverError("the solver's process ended, perhaps for lack of memory") from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _await_ready(self, progress: Progress) -> None:
        if self._process is not None and not self._process.is_alive():
            self.stop()
        self.start()
        while not self._ready:
            progress(Step("Starting the solver"))
            self._ready = self._pipe.poll(_POLL_SECONDS) and self._pipe.recv()

    def _await_answer(self, progress: Progress) -> Any:
        step = Step("Solving")
        while True:
            if self._pipe.poll(_POLL_SECONDS):
                step = self._pipe.recv()
                if not isinstance(step, Step):
                    return step
            try:
                progress(step)
            except Cancelled:
                self._abandon()
                raise
            step = Step(step.stage, step.fraction)

    def _abandon(self) -> None:
        self._pipe.send(None)
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while (left := deadline - time.monotonic()) > 0 and self._pipe.poll(left):
            if not isinstance(self._pipe.recv(), Step):
                return
        self.stop()


def do_nothing(memo: Memo, progress: Progress) -> None:
    """Work that only makes the child start."""


def _serve(pipe: Any) -> None:
    end_with_parent()
    # The window needs a core of its own.
    threadpool_limits(1)
    memo, last_sent = Memo(), 0.0

    def progress(step: Step) -> None:
        nonlocal last_sent
        if step.preview is not None or time.monotonic() - last_sent > _POLL_SECONDS:
            if pipe.poll():
                raise Cancelled
            pipe.send(step)
            last_sent = time.monotonic()

    try:
        pipe.send(True)
        while True:
            # None asks for a cancellation, which has happened by the time it is read here.
            if (work := pipe.recv()) is not None:
                pipe.send(_answer(work, memo, progress))
    except (EOFError, OSError):
        return


def _answer(work: Work, memo: Memo, progress: Progress) -> Any:
    try:
        return work(memo=memo, progress=progress)
    except (Cancelled, IRLError, MemoryError) as error:
        return error
    except Exception:
        return RuntimeError(f"in the solver's process:\n{traceback.format_exc()}")
