"""Recover a world's reward and score it."""

import argparse
import json
from pathlib import Path

import numpy as np

from irl_engine.analysis.forecast import forecast
from irl_engine.cli.options import WORLD_HELP, add_experiment_flags, experiment_from
from irl_engine.cli.output import print_table, printable, progress_bar
from irl_engine.experiments.outcome import Outcome
from irl_engine.experiments.running import keep_reward, run
from irl_engine.experiments.terrain_weights import TerrainWeight, cost_ratio
from irl_engine.formats.demonstration_table import save_demonstrations
from irl_engine.formats.files import checked_extension
from irl_engine.formats.loading import load_experiment, save_experiment
from irl_engine.formats.numbers import NUMBER_EXTENSIONS, export_numbers, state_arrays
from irl_engine.methods.linear.method import LinearFit
from irl_engine.support.arrays import Floats
from irl_engine.support.errors import InputError

_WIDEST_MAP = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("world", help=WORLD_HELP)
    parser.add_argument("--json", action="store_true", help="print every number, as JSON")
    parser.add_argument("--export", metavar="FILE", help="write the numbers to a .csv or .npz file")
    parser.add_argument("--save", metavar="JSON", help="write the world, with these settings")
    parser.add_argument("--save-demonstrations", metavar="CSV", help="write its demonstrations")
    parser.add_argument(
        "--transfer-from", metavar="WORLD", help="test the reward recovered there in this world"
    )
    parser.add_argument(
        "--forecast",
        nargs=2,
        type=int,
        metavar=("ROW", "COL"),
        help="where a walker from there goes",
    )
    add_experiment_flags(parser)


def execute(options: argparse.Namespace) -> None:
    _check_outputs(options)
    experiment = experiment_from(options)
    if options.save_demonstrations and not experiment.demonstrations:
        raise InputError("there are no demonstrations to save; sample some with --episodes")
    with progress_bar() as progress:
        if options.transfer_from:
            source = run(load_experiment(options.transfer_from), progress=progress)
            experiment = keep_reward(source, experiment)
        outcome = run(experiment, progress=progress)
    passes = forecast(outcome, options.forecast) if options.forecast else None
    if options.export:
        export_numbers(outcome, options.export)
    if options.save:
        save_experiment(experiment, options.save)
    if options.save_demonstrations:
        save_demonstrations(experiment.demonstrations, options.save_demonstrations)
    if options.json:
        _print_json(outcome, passes)
    else:
        _print_summary(outcome, experiment.world.name or options.world)
        if passes is not None:
            print("\nThe chance of passing each cell")
            _print_map(experiment.world.to_grid(passes))


def _check_outputs(options: argparse.Namespace) -> None:
    """Before the solve, which may be long."""
    if options.export and Path(options.export).suffix.lower() in (".png", ".svg", ".pdf"):
        raise InputError("figures come from: irl-workbench WORLD --export FIGURE")
    inputs = (options.world, options.demonstrations, options.transfer_from)
    taken = [Path(name) for name in inputs if name]
    for output, flag, extensions in (
        (options.export, "--export", NUMBER_EXTENSIONS),
        (options.save, "--save", (".json",)),
        (options.save_demonstrations, "--save-demonstrations", (".csv",)),
    ):
        if output:
            checked_extension(output, flag, extensions)
            if any(_same_file(Path(output), other) for other in taken):
                raise InputError(f"{output} is also an input or output; name another file to write")
            taken.append(Path(output))


def _same_file(first: Path, second: Path) -> bool:
    """Also through a hard link, or on a disk that ignores letter case."""
    both_exist = first.exists() and second.exists()
    return first.samefile(second) if both_exist else first.resolve() == second.resolve()


def _print_json(outcome: Outcome, passes: Floats | None) -> None:
    world, weights = outcome.experiment.world, outcome.fit.weights
    report = {
        "name": world.name,
        "shape": world.shape,
        "settings": outcome.experiment.settings(),
        **outcome.summary()._asdict(),
        "weights": None if weights is None else weights.tolist(),
        "terrains": [each._asdict() for each in outcome.terrain_weights],
        "habits": outcome.fit.walker.habits if outcome.fit.walker else None,
        "forecast": None if passes is None else passes.tolist(),
        "history": outcome.fit.history,
        "cells": world.cells.tolist(),
        **{name: array.tolist() for name, array in state_arrays(outcome).items()},
    }
    print(json.dumps(report, allow_nan=False))


def _print_summary(outcome: Outcome, title: str) -> None:
    experiment, fit, summary = outcome.experiment, outcome.fit, outcome.summary()
    world = experiment.world
    rows, columns = world.shape
    print(f"{printable(title)}: {rows}×{columns}, {world.n_states:,} states\n")
    method = experiment.method.title if experiment.kept_reward is None else "Kept reward"
    table = [("Method", f"{method}, {outcome.seconds * 1000:,.0f} ms")]
    if isinstance(fit, LinearFit):
        price = f"{fit.lam:.4g} (λ₀ = {fit.critical_lambda:.4g})"
        table.append(("λ", f"{price} {fit.adjustments}"))
    if fit.objective is not None:
        table.append(("Objective", f"{fit.objective:.6g}"))
    table.append(("Non-zero cells", f"{summary.nonzero_cells:,}"))
    table += outcome.scores.readable().items()
    if outcome.held_out:
        table.append(("Held out", outcome.held_out))
    habits = fit.walker.habits if fit.walker else {}
    print_table([*table, *((f"Habit: {k}", f"{odds:+.2f}") for k, odds in habits.items())])
    if max(world.shape) <= _WIDEST_MAP and not fit.degenerate:
        print("\nRecovered reward")
        _print_map(world.to_grid(fit.reward))
    if weights := outcome.terrain_weights:
        _print_weights(weights)
    for note in outcome.notes:
        print(f"\n{note}")


def _print_weights(weights: tuple[TerrainWeight, ...]) -> None:
    rows = [("Terrain", "True", "Learnt")]
    for name, true, learnt, deviation in weights:
        found = "the behaviour says nothing" if learnt is None else f"{learnt:.3g}"
        doubt = "" if deviation is None else f" ± {deviation:.2g}"
        rows.append((printable(name), "–" if true is None else f"{true:.3g}", found + doubt))
    print()
    print_table(rows)
    if sentence := cost_ratio(weights):
        print(printable(sentence))


def _print_map(rewards: Floats) -> None:
    cells = np.char.mod("%.2g", rewards)
    cells[np.abs(rewards) < 0.005 * np.nanmax(np.abs(rewards))] = "."
    cells[np.isnan(rewards)] = "#"
    print_table(np.char.rjust(cells, np.char.str_len(cells).max()).tolist())
