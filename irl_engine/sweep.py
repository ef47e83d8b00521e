"""Worlds × methods × settings × seeds, on any executor, into one CSV that can be resumed."""

import csv
import hashlib
import itertools
import math
import os
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits

from irl_engine.experiments.configuring import (
    ALL_SETTINGS,
    METHOD_SETTINGS,
    check_effect,
    configure,
)
from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.outcome import Summary
from irl_engine.experiments.running import run
from irl_engine.formats.files import write_atomically
from irl_engine.formats.tables import format_rows, inert
from irl_engine.formats.world_file import format_experiment
from irl_engine.methods import METHODS
from irl_engine.support.errors import InputError, IRLError, SolverError
from irl_engine.support.progress import Progress, Step, silent
from irl_engine.support.settings import AUTOMATIC

MAX_RUNS = 1_000_000
_IN_FLIGHT = 512


@dataclass(frozen=True, eq=False)
class _Run:
    key: tuple[str, ...]
    experiment: Experiment
    settings: Mapping[str, Any]


class Tally(NamedTuple):
    added: int
    remarked: int
    """The rows of the whole table that have a message."""
    failed: int


def sweep(
    worlds: Mapping[str, Experiment],
    settings: Mapping[str, Sequence[Any]],
    output: str | os.PathLike[str],
    executor: Executor,
    progress: Progress = silent,
) -> Tally:
    """Append a row for each combination that ``output`` lacks. In the end, put them in order."""
    if unknown := settings.keys() - ALL_SETTINGS.keys():
        raise InputError(f"there is no setting {min(unknown)}")
    if len(worlds) * math.prod(map(len, settings.values())) > MAX_RUNS:
        raise InputError(f"a sweep is limited to {MAX_RUNS:,} runs")
    grid = {
        name: [spec.checked(name, value) for value in settings[name]]
        for name, spec in ALL_SETTINGS.items()
        if name in settings
    }
    varied = ["method", *(name for name in grid if name != "method")]
    header = ["world", "world_digest", *varied, *Summary._fields, "error"]
    runs = {each.key: each for each in _runs(worlds, grid, varied)}
    check_effect((each.experiment, each.settings) for each in runs.values())
    path, key_length = Path(output), 2 + len(varied)
    finished = {tuple(row[:key_length]) for row in _resume(path, header)}
    waiting = [each for key, each in runs.items() if key not in finished]
    with path.open("a", encoding="utf-8", newline="") as table:
        for done, row in enumerate(_results(waiting, executor), len(runs) - len(waiting) + 1):
            table.write(format_rows([row]))
            table.flush()
            progress(Step(f"{done:,} of {len(runs):,} runs", done / len(runs)))
    order = {key: place for place, key in enumerate(runs)}
    rows = sorted(_resume(path, header), key=lambda row: order.get(tuple(row[:key_length]), -1))
    write_atomically(path, format_rows([header, *rows]))
    return Tally(len(waiting), *(sum(bool(row[place]) for row in rows) for place in (-2, -1)))


def _runs(
    worlds: Mapping[str, Experiment], grid: Mapping[str, Sequence[Any]], varied: Sequence[str]
) -> Iterator[_Run]:
    for name, experiment in worlds.items():
        # The digest keeps a resumed sweep from taking an edited world's old rows as done.
        text = format_experiment(experiment).encode(errors="replace")
        digest = "w" + hashlib.sha256(text).hexdigest()[:12]
        for values in itertools.product(*grid.values()):
            chosen = {"method": experiment.method.name} | dict(zip(grid, values, strict=True))
            foreign = METHOD_SETTINGS.keys() - METHODS[chosen["method"]].specs().keys()
            own = {key: value for key, value in chosen.items() if key not in foreign}
            cells = (
                str(AUTOMATIC if own.get(key, "") is None else own.get(key, "")) for key in varied
            )
            yield _Run((inert(name), digest, *cells), experiment, own)


def _resume(output: Path, header: list[str]) -> list[list[str]]:
    """The rows that are there, after dropping a last one that was cut short."""
    first_line = format_rows([header]).encode()
    content = output.read_bytes() if output.exists() else b""
    if first_line.startswith(content):
        output.write_bytes(first_line)
        return []
    whole = content[: content.rfind(b"\n") + 1]
    rows = list(filter(None, csv.reader(whole.decode("utf-8-sig", "replace").splitlines())))
    if rows[:1] != [header] or {len(row) for row in rows} != {len(header)}:
        raise InputError(f"{output} is not from a sweep over the same settings; name another file")
    os.truncate(output, len(whole))
    return rows[1:]


def _results(runs: Sequence[_Run], executor: Executor) -> Iterator[list[Any]]:
    # The executor's owner stops what is in flight: Python 3.11's pool raises on cancelled futures.
    queue = iter(runs)
    running: set[Future[list[Any]]] = set()
    try:
        while True:
            more = itertools.islice(queue, _IN_FLIGHT - len(running))
            running |= {executor.submit(_row, each) for each in more}
            if not running:
                return
            finished, running = wait(running, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in finished)
    except BrokenExecutor:
        raise SolverError(
            "a worker ended, perhaps for lack of memory; run the sweep again to resume"
        ) from None


def _row(job: _Run) -> list[Any]:
    try:
        # The runs already fill every core.
        with threadpool_limits(1):
            summary = run(configure(job.experiment, job.settings)).summary()
    except Exception as error:
        # Otherwise one bad run would stop the sweep at every resume.
        cause = str(error) if isinstance(error, IRLError) else repr(error)
        return [*job.key, *[None] * len(Summary._fields), inert(cause)]
    return [*job.key, *summary, None]
