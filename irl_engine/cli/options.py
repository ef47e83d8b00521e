"""Flags made from settings, and the experiment that they describe."""

import argparse
import sys
from collections.abc import Mapping
from typing import Any, NoReturn

from irl_engine.experiments.configuring import (
    all_specs,
    check_effect,
    configure,
    qualified_specs,
    setting_groups,
)
from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.observing import with_demonstrations
from irl_engine.formats.demonstration_table import load_demonstrations
from irl_engine.formats.loading import load_experiment
from irl_engine.support.errors import InputError
from irl_engine.support.settings import Spec

WORLD_HELP = "a .json, .txt, .map or .csv file, or an example's name"
_ALIASES = {"lam": ["--lambda"]}
_REMARKS = {"method": "They go to the chosen method. To name one, write --maxent.iterations."}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """In one line, since the usage would bury it."""
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


def add_flags(
    parser: Any, specs: Mapping[str, Spec], several: bool = False, listed: bool = True
) -> None:
    for name, spec in specs.items():

        def parse(text: str, name: str = name, spec: Spec = spec) -> Any:
            try:
                # In a list, "1,5" is far more likely two values than one and a half.
                if several and "," in text and not spec.is_text:
                    raise InputError("separate values with spaces, and write decimals with a point")
                return spec.parsed(name, text)
            except InputError as error:
                raise argparse.ArgumentTypeError(str(error)) from None

        switch = isinstance(spec.default, bool)
        metavar = "|".join(spec.choices) or (
            "yes|no" if switch else "TEXT" if spec.is_text else "N"
        )
        taking = {"type": parse, "nargs": "+" if several else None, "metavar": metavar}
        parser.add_argument(
            "--" + name.replace("_", "-"),
            *_ALIASES.get(name, []),
            dest=name,
            default=argparse.SUPPRESS,
            help=(spec.help[:1].lower() + spec.help[1:]).replace("%", "%%")
            if listed
            else argparse.SUPPRESS,
            **({"action": argparse.BooleanOptionalAction} if switch and not several else taking),
        )


def add_setting_flags(parser: argparse.ArgumentParser, several: bool = False) -> None:
    for title, specs in setting_groups().items():
        group = parser.add_argument_group(f"{title} settings", _REMARKS.get(title))
        add_flags(group, specs, several)
    add_flags(parser, qualified_specs(), several, listed=False)


def add_experiment_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--demonstrations", metavar="CSV", help="add these and learn from them")
    add_setting_flags(parser)


def given(options: argparse.Namespace, specs: Mapping[str, Spec] | None = None) -> dict[str, Any]:
    wanted = specs or all_specs()
    return {name: value for name, value in vars(options).items() if name in wanted}


def _remark(text: str) -> None:
    print(text, file=sys.stderr)


def experiment_from(options: argparse.Namespace, every_method: bool = False) -> Experiment:
    """The world, with the flags overriding its settings."""
    settings = given(options)
    loaded = load_experiment(options.world)
    chosen = {name: value for name, value in settings.items() if not (every_method and "." in name)}
    check_effect([(loaded, chosen)])
    experiment = configure(loaded, settings)
    if options.demonstrations:
        more = load_demonstrations(options.demonstrations, experiment.world, _remark)
        experiment = with_demonstrations(experiment, more)
        experiment = experiment.with_settings(expert=settings.get("expert", "demonstrations"))
    return experiment
