"""Inverse reinforcement learning on gridworlds, from the command line."""

import multiprocessing
import os
import sys
from collections.abc import Callable, Sequence

from irl_engine import __version__
from irl_engine.cli import (
    challenge,
    compare,
    examples,
    generate,
    reproduce,
    score,
    solve,
    sweep,
    tracks,
)
from irl_engine.cli.options import Parser
from irl_engine.cli.output import usable_streams
from irl_engine.support.errors import IRLError


def main(arguments: Sequence[str] | None = None) -> int:
    multiprocessing.freeze_support()
    parser = Parser(prog="irl-engine", description=__doc__)
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    teaching = (challenge, score)
    for command in (solve, compare, sweep, generate, tracks, *teaching, examples, reproduce):
        name = command.__name__.rpartition(".")[2]
        own = commands.add_parser(name, help=command.__doc__, description=command.__doc__)
        own.set_defaults(execute=command.execute)
        command.add_arguments(own)

    def execute() -> None:
        options = parser.parse_args(arguments)
        options.execute(options)

    return exit_code(parser.prog, execute)


@usable_streams()
def exit_code(program: str, work: Callable[[], None]) -> int:
    """Do the work, and turn an expected failure into one line on standard error."""
    try:
        work()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (IRLError, OSError) as error:
        print(f"{program}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(f"{program}: interrupted", file=sys.stderr)
        return 130
    return 0
