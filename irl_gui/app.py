"""Paint a gridworld and see how much of its reward inverse reinforcement learning recovers."""

# Qt is imported only where it is needed: ``--help`` and the solver's process do without it.

import argparse
import multiprocessing
from collections.abc import Sequence

from irl_engine import __version__
from irl_engine.cli.main import exit_code
from irl_engine.cli.options import WORLD_HELP, Parser, add_experiment_flags, experiment_from, given
from irl_engine.cli.output import progress_bar
from irl_engine.experiments.running import run


def main(arguments: Sequence[str] | None = None) -> int:
    multiprocessing.freeze_support()
    parser = Parser(prog="irl-workbench", description=__doc__)
    parser.add_argument("world", nargs="?", metavar="FILE", help=WORLD_HELP)
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    parser.add_argument(
        "--export", metavar="FIGURE", help="write a .png, .svg or .pdf figure, with no window"
    )
    parser.add_argument(
        "--maps", nargs="+", metavar="MAP", help="the figure's maps, such as recovered-reward"
    )
    add_experiment_flags(parser)

    def execute() -> None:
        options = parser.parse_args(arguments)
        adjusted = bool(given(options) or options.demonstrations)
        if options.world is None and (options.export or adjusted):
            parser.error("name a world first")
        if options.maps and not options.export:
            parser.error("--maps goes with --export")
        if options.export:
            _export(options)
        else:
            from irl_gui.startup import run_window

            run_window(options.world, experiment_from(options) if adjusted else None)

    return exit_code(parser.prog, execute)


def _export(options: argparse.Namespace) -> None:
    from irl_gui.maps.figure import save_figure

    with progress_bar() as progress:
        outcome = run(experiment_from(options), progress=progress)
    save_figure(outcome, options.export, options.maps)
