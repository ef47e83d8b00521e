"""Paint a gridworld and see how much of its reward inverse reinforcement learning recovers."""

# Qt is imported only where it is needed: ``--help`` and the solver's process do without it.

import multiprocessing
from collections.abc import Sequence

from irl_engine import __version__
from irl_engine.cli.main import exit_code
from irl_engine.cli.options import (
    WORLD_HELP,
    Parser,
    add_experiment_flags,
    add_flags,
    experiment_from,
    given,
)
from irl_engine.formats.lesson_file import is_lesson
from irl_gui.model.figure_style import SUBJECT_TITLES, FigureStyle


def main(arguments: Sequence[str] | None = None) -> int:
    multiprocessing.freeze_support()
    parser = Parser(prog="irl-workbench", description=__doc__)
    parser.add_argument("world", nargs="?", metavar="FILE", help=f"a lesson, {WORLD_HELP}")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    export = parser.add_argument_group("exporting, with no window")
    export.add_argument(
        "--export",
        metavar="FILE",
        help="a .pdf, .svg or .png figure, a .csv or .tex table, or a .gif animation",
    )
    export.add_argument("--what", choices=SUBJECT_TITLES, help="what to export; by default, maps")
    export.add_argument(
        "--maps", nargs="+", metavar="MAP", help="the figure's maps, such as recovered-reward"
    )
    export.add_argument("--scene", type=int, metavar="N", help="which scene of a lesson, from 1")
    add_flags(export, FigureStyle.specs())
    add_experiment_flags(parser)

    def execute() -> None:
        options = parser.parse_args(arguments)
        adjusted = bool(given(options) or options.demonstrations)
        if options.world is None and (options.export or adjusted):
            parser.error("name a world first")
        shaping = [name for name in ("what", "maps", "scene") if vars(options)[name] is not None]
        if (shaping := [*shaping, *given(options, FigureStyle.specs())]) and not options.export:
            parser.error(f"--{shaping[0]} goes with --export")
        if options.maps and options.what not in (None, "maps"):
            parser.error(f"--maps does not go with --what {options.what}")
        if options.world and is_lesson(options.world) and adjusted:
            parser.error("a lesson's scenes have their own settings")
        if options.export:
            from irl_gui.figures.command_line import export_from

            export_from(options)
        else:
            from irl_gui.startup import run_window

            run_window(options.world, experiment_from(options) if adjusted else None)

    return exit_code(parser.prog, execute)
