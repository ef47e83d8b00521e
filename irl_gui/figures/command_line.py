"""Exporting from the command line, with no window."""

import argparse
from pathlib import Path

from irl_engine.cli.options import experiment_from, given
from irl_engine.cli.output import progress_bar
from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.running import run
from irl_engine.formats.lesson_file import is_lesson, load_lesson
from irl_engine.support.errors import InputError
from irl_engine.support.memo import Memo
from irl_gui.figures.subjects import SUBJECTS
from irl_gui.maps.figure import pictures_of
from irl_gui.maps.paper import start_qt
from irl_gui.model.figure_style import FigureStyle
from irl_gui.model.open_lesson import slots_of


def export_from(options: argparse.Namespace) -> None:
    subject, memo = SUBJECTS[options.what or "maps"], Memo()
    subject.checked_extension(options.export)
    inputs = (options.world, options.demonstrations)
    if Path(options.export).resolve() in {Path(each).resolve() for each in inputs if each}:
        raise InputError(f"{options.export} is also an input, and would be overwritten")
    experiment, maps = _source(options)
    if not subject.applies(experiment):
        raise InputError(f"this world has nothing to show for --what {subject.name}")
    with progress_bar() as progress:
        outcome = run(experiment, memo, progress)
        findings = subject.find(experiment, memo=memo, progress=progress) if subject.find else None
    start_qt()
    if subject.name == "maps":
        findings = pictures_of(outcome, options.maps or maps)
    style = FigureStyle(**given(options, FigureStyle.specs()))
    subject.save(findings, outcome, style, options.export)


def _source(options: argparse.Namespace) -> tuple[Experiment, tuple[str, ...]]:
    """The experiment, and the maps that its scene shows if it is one."""
    if not is_lesson(options.world):
        if options.scene is not None:
            raise InputError("--scene goes with a lesson")
        return experiment_from(options, every_method=options.what == "compare"), ()
    slots = slots_of(load_lesson(options.world))
    if not 1 <= (options.scene or 0) <= len(slots):
        raise InputError(f"choose a --scene from 1 to {len(slots)}")
    view, scene = slots[options.scene - 1].view, slots[options.scene - 1].scene
    alone = () if view.enlarged is None else (view.maps[view.enlarged],)
    return scene.experiment, alone or view.maps[: 2 if view.rows == 1 else 4]
