"""Named kinds of ground, such as grass and mud, each with one reward for all its cells."""

import re
import string
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from irl_engine.support.arrays import Bytes
from irl_engine.support.errors import InputError
from irl_engine.support.settings import Spec

BARE = ord(".")
"""In a terrain map: no terrain."""
MAX_TERRAINS = 32
MAX_NAME = 60
MAX_REWARD = 1e12
REWARD_SPEC = Spec(
    -0.1, "Reward", "What each step on this terrain pays", -MAX_REWARD, MAX_REWARD, step=0.01
)
USUAL_LOOKS = {
    "grass": ("#3f9b4b", "tufts"),
    "mud": ("#8a5a2b", "dots"),
    "road": ("#6b7280", "stripes"),
    "water": ("#2b8fd6", "waves"),
    "sand": ("#c9a227", "rings"),
    "rock": ("#8e5bb5", "bricks"),
    "lava": ("#d9462b", "zigzag"),
    "ice": ("#27b1b1", "crosses"),
}
"""Colour and pattern. A terrain of another name gets one of these that is still free."""
PATTERNS = tuple(pattern for _, pattern in USUAL_LOOKS.values())


@dataclass(frozen=True)
class Terrain:
    """A kind of ground, whose ``reward`` is added to each of its cells.

    ``symbol`` is its character in a terrain map, and ``name`` is how other worlds know it. A world
    chooses the ``colour`` (#rrggbb) and the ``pattern`` if they are left empty.
    """

    symbol: str
    name: str
    reward: float
    colour: str = ""
    pattern: str = ""

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and self.name.strip() and len(self.name) <= MAX_NAME):
            raise InputError(f"a terrain's name must be text of 1 to {MAX_NAME} characters")
        for key, form, wanted in (
            ("symbol", r"(?!\.)[!-~]", "one ASCII character, other than a point or a space"),
            ("colour", r"(#[0-9a-fA-F]{6})?", "written like #3f9b4b"),
            ("pattern", "|".join((*PATTERNS, "")), f"one of {', '.join(PATTERNS)}"),
        ):
            value = getattr(self, key)
            if not (isinstance(value, str) and re.fullmatch(form, value)):
                raise InputError(f"the {key} of {self.name!r} must be {wanted}, not {value!r:.40}")
        reward = REWARD_SPEC.checked(f"the reward of {self.name!r}", self.reward)
        object.__setattr__(self, "reward", reward)

    @property
    def code(self) -> int:
        """Its entry in a terrain map."""
        return ord(self.symbol)


STOCK_TERRAINS = tuple(
    Terrain(name[0], name, reward, *USUAL_LOOKS[name])
    for name, reward in (("grass", -0.05), ("mud", -0.3), ("road", -0.01), ("water", -0.6))
)
"""What the window offers to begin with."""


def named(palette: Sequence[Terrain], name: str) -> Terrain | None:
    return next((each for each in palette if each.name.casefold() == name.casefold()), None)


def joined(palette: tuple[Terrain, ...], terrain: Terrain) -> tuple[tuple[Terrain, ...], Terrain]:
    """A palette that has a terrain of this one's name, and that terrain."""
    if match := named(palette, terrain.name):
        return palette, match
    if any(each.symbol == terrain.symbol for each in palette):
        terrain = replace(terrain, symbol=free_symbol(terrain.name, palette))
    return (*palette, terrain), terrain


def checked_palette(terrains: Iterable[Terrain]) -> tuple[Terrain, ...]:
    """Terrains that can be told apart, each with a colour and a pattern."""
    palette = list(terrains)
    if len(palette) > MAX_TERRAINS:
        raise InputError(f"there are {len(palette)} terrains; the limit is {MAX_TERRAINS}")
    if not all(isinstance(each, Terrain) for each in palette):
        raise InputError("terrains must be Terrain objects")
    for key, values in (
        ("symbol", [each.symbol for each in palette]),
        ("name", [each.name.casefold() for each in palette]),
    ):
        if twice := [value for value in values if values.count(value) > 1]:
            raise InputError(f"two terrains have the {key} {twice[0]!r}")
    for number, terrain in enumerate(palette):
        if not (terrain.colour and terrain.pattern):
            colour, pattern = USUAL_LOOKS.get(terrain.name.casefold()) or rarest_look(palette)
            palette[number] = replace(
                terrain, colour=terrain.colour or colour, pattern=terrain.pattern or pattern
            )
    return tuple(palette)


def free_symbol(name: str, palette: Sequence[Terrain]) -> str:
    """A symbol for a new terrain: one of its name's letters, if any is free."""
    free = [each for each in string.ascii_letters if each not in {t.symbol for t in palette}]
    return next((letter for letter in name.lower() if letter in free), free[0])


def terrain_from_rows(rows: Sequence[str], palette: Sequence[Terrain], width: int) -> Bytes:
    """A terrain map from rows of symbols, in either letter case where that is unambiguous."""
    symbols = [".", *(each.symbol for each in palette)]
    table = {ord(each.swapcase()): each for each in symbols if each.swapcase() not in symbols}
    spelt = [row.strip().translate(table) for row in rows]
    for number, row in enumerate(spelt):
        if strangers := set(row).difference(symbols):
            raise InputError(
                f"terrain_map row {number}: {min(strangers)!r} is not a terrain's symbol; "
                f"use {' '.join(symbols)}"
            )
        if len(row) != width:
            raise InputError(f"terrain_map row {number} has {len(row)} cells, not {width}")
    return np.frombuffer("".join(spelt).encode(), np.uint8).reshape(len(rows), width)


def rarest_look(palette: Sequence[Terrain]) -> tuple[str, str]:
    taken = [each.pattern or USUAL_LOOKS.get(each.name.casefold(), ("", ""))[1] for each in palette]
    # From the end, where the looks suggest grass or mud least.
    return min(reversed(USUAL_LOOKS.values()), key=lambda look: taken.count(look[1]))
