"""Which runs a sweep has, and which of them its table still lacks."""

import hashlib
import itertools
import math
import os
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits

from irl_engine.experiments.configuring import all_specs, check_effect, other_methods_settings
from irl_engine.experiments.experiment import Experiment
from irl_engine.formats.tables import inert
from irl_engine.formats.world_file import format_experiment
from irl_engine.methods import METHODS
from irl_engine.support.errors import InputError
from irl_engine.support.progress import Progress, Step, silent
from irl_engine.support.settings import AUTOMATIC
from irl_engine.sweep.keys import KeyReader
from irl_engine.sweep.table import Table, sole_writer
from irl_engine.sweep.workers import RESULT_COLUMNS, Run, finished_rows

MAX_RUNS = 1_000_000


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
    if unknown := settings.keys() - all_specs().keys():
        raise InputError(f"there is no setting {min(unknown)}")
    if len(worlds) * math.prod(map(len, settings.values())) > MAX_RUNS:
        raise InputError(f"a sweep is limited to {MAX_RUNS:,} runs")
    grid = {
        name: [spec.checked(name, value) for value in settings[name]]
        for name, spec in all_specs().items()
        if name in settings
    }
    varied = ["method", *(name for name in grid if name != "method")]
    runs = {each.key: each for each in _runs(worlds, grid, varied)}
    check_effect((each.experiment, each.settings) for each in runs.values())
    path, key_columns, key_of = Path(output), ["world", "world_digest", *varied], KeyReader(runs)
    with sole_writer(path):
        table = Table(path, key_columns, RESULT_COLUMNS)
        finished = set(map(key_of, table.rows))
        waiting = [each for key, each in runs.items() if key not in finished]
        added = []
        # The runs already fill every core, so each gets one BLAS thread.
        with table.appending() as append, threadpool_limits(1):
            for row in finished_rows(waiting, executor):
                append(row)
                added.append(row)
                done = len(runs) - len(waiting) + len(added)
                progress(Step(f"{done:,} of {len(runs):,} runs", done / len(runs)))
        # A spreadsheet heeds no lock. If one saved meanwhile, keep both its edits and our rows.
        table = Table(path, key_columns, RESULT_COLUMNS)
        finished = set(map(key_of, table.rows))
        lost = [table.style.cells(row) for row in added if key_of(row) not in finished]
        order = {key: place for place, key in enumerate(runs)}
        rows = sorted(table.rows + lost, key=lambda row: order.get(key_of(row), -1))
        if rows != table.rows:
            table.replace(rows)
    remarked, failed = (
        sum(bool(row[place]) for row in rows)
        for place in map(table.header.index, ("message", "error"))
    )
    return Tally(len(added), remarked, failed)


def _cell(value: Any) -> str:
    return inert(value) if isinstance(value, str) else str(AUTOMATIC if value is None else value)


def _runs(
    worlds: Mapping[str, Experiment], grid: Mapping[str, Sequence[Any]], varied: Sequence[str]
) -> Iterator[Run]:
    foreign_to = {method: other_methods_settings(method) for method in METHODS}
    for name, experiment in worlds.items():
        # The digest keeps a resumed sweep from taking an edited world's old rows as done.
        text = format_experiment(experiment).encode(errors="replace")
        digest = "w" + hashlib.sha256(text).hexdigest()[:12]
        for values in itertools.product(*grid.values()):
            chosen = {"method": experiment.method.name} | dict(zip(grid, values, strict=True))
            foreign = foreign_to[chosen["method"]]
            own = {key: value for key, value in chosen.items() if key not in foreign}
            cells = (_cell(own.get(key, "")) for key in varied)
            yield Run((inert(name), digest, *cells), experiment, own)
