"""The choice of what a method learns: a reward per cell, per terrain, or by a network."""

from typing import Any

from irl_engine.core.features import Features
from irl_engine.support.errors import InputError
from irl_engine.support.settings import AUTOMATIC, setting

_FORMS = {"cells": "Each cell", "terrain": "Each terrain", "network": "A network"}


def learn_setting(*forms: str) -> Any:
    help = "What gets a reward of its own; automatic is each terrain, if the world has any"
    choices = {AUTOMATIC: "Automatic"} | {form: _FORMS[form] for form in forms}
    return setting(
        AUTOMATIC,
        "Learn",
        help,
        choices=choices,
        applies=lambda self: not getattr(self, "destinations", False),
    )


def chosen_form(learn: str, features: Features | None) -> str:
    has_terrain = features is not None and features.has_terrain
    if learn == AUTOMATIC:
        return "terrain" if has_terrain else "cells"
    if learn != "cells" and not has_terrain:
        raise InputError("there is no terrain to learn from: paint some, or learn each cell")
    return learn
