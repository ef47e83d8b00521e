"""Handing runs to an executor, and what a worker does with one."""

import itertools
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from threadpoolctl import threadpool_limits

from irl_engine.experiments.configuring import configure
from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.outcome import Summary
from irl_engine.experiments.running import run
from irl_engine.formats.tables import inert
from irl_engine.support.errors import IRLError, SolverError
from irl_engine.sweep.keys import Key

RESULT_COLUMNS = (*Summary._fields, "error")
_IN_FLIGHT = 512


@dataclass(frozen=True, eq=False)
class Run:
    key: Key
    experiment: Experiment
    settings: Mapping[str, Any]


def finished_rows(runs: Sequence[Run], executor: Executor) -> Iterator[list[Any]]:
    """A row for each run as it ends. If the executor fails, first those that it still delivers."""
    # The executor's owner stops what is in flight: Python 3.11's pool raises on cancelled futures.
    queue = iter(runs)
    running: set[Future[list[Any]]] = set()
    # A run's own error goes into its row, so any exception here is the executor's.
    failure: Exception | None = None
    while True:
        try:
            for each in itertools.islice(queue, 0 if failure else _IN_FLIGHT - len(running)):
                running.add(executor.submit(_row, each, os.getpid()))
        except Exception as error:
            failure = error
        if not running:
            break
        finished, running = wait(running, return_when=FIRST_COMPLETED)
        for future in finished:
            try:
                row = future.result()
            except Exception as error:
                failure = failure or error
            else:
                yield row
    if failure:
        raise SolverError(f"{_cause(failure)}; run the sweep again to resume") from failure


def _cause(failure: Exception) -> str:
    # Dask is optional, so its exception is known by name.
    if isinstance(failure, BrokenExecutor) or type(failure).__name__ == "KilledWorker":
        return "a worker ended, perhaps for lack of memory"
    return f"the workers could not finish a run ({failure!r})"


def _row(job: Run, caller: int) -> list[Any]:
    try:
        # The caller limits its own process: threads would undo each other's limits.
        with nullcontext() if os.getpid() == caller else threadpool_limits(1):
            summary = run(configure(job.experiment, job.settings)).summary()
    except Exception as error:
        # Otherwise one bad run would stop the sweep at every resume.
        cause = str(error) if isinstance(error, IRLError) else repr(error)
        return [*job.key, *[None] * len(Summary._fields), inert(cause)]
    weights = (
        json.dumps(summary.terrain_weights, ensure_ascii=False) if summary.terrain_weights else None
    )
    return [*job.key, *(summary._asdict() | {"terrain_weights": weights}).values(), None]
