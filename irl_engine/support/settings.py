"""Typed settings: one declaration drives validation, the form, the flag and the file key."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from functools import cache
from numbers import Real
from typing import Any

import numpy as np

from irl_engine.support.errors import InputError

AUTOMATIC = "auto"
_SWITCH_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class Spec:
    """What a setting may be. A default of None means a number that is chosen automatically."""

    default: Any
    label: str
    help: str
    low: float = 0
    high: float = 1
    below_high: bool = False
    step: float = 0.05
    choices: Mapping[str, str] = field(default_factory=dict)
    applies: Callable[[Any], bool] = lambda settings: True

    def checked(self, name: str, value: Any) -> Any:
        """The value in the setting's own type, or an error that says what is allowed."""
        if self.choices:
            if isinstance(value, str) and value.strip().lower() in self.choices:
                return value.strip().lower()
        elif isinstance(self.default, str):
            if isinstance(value, str):
                return value.strip()
        elif isinstance(self.default, bool):
            if isinstance(value, bool | np.bool_):
                return bool(value)
        elif self.default is None and value in (None, AUTOMATIC):
            return None
        elif self._in_range(value):
            if not isinstance(self.default, int):
                return float(value)
            if value == int(value):
                return int(value)
        raise InputError(f"{name} must be {self.allowed}, not {value!r:.40}")

    def parsed(self, name: str, text: str) -> Any:
        """The value that a person means by typing ``text``."""
        if self.is_text:
            return self.checked(name, text)
        word = text.strip().lower()
        try:
            value: Any = float(word.replace(",", "."))
        except ValueError:
            value = _SWITCH_WORDS.get(word, word)
        return self.checked(name, value)

    @property
    def is_text(self) -> bool:
        return isinstance(self.default, str) and not self.choices

    @property
    def allowed(self) -> str:
        if self.is_text:
            return "text"
        if self.choices:
            return "one of " + ", ".join(self.choices)
        if isinstance(self.default, bool):
            return "true or false"
        kind = "a whole number" if isinstance(self.default, int) else "a number"
        upper = "up to, but not including," if self.below_high else "to"
        automatic = f", or {AUTOMATIC}" if self.default is None else ""
        return f"{kind} from {self.low:g} {upper} {self.high:g}{automatic}"

    def _in_range(self, value: Any) -> bool:
        if isinstance(value, bool) or not isinstance(value, Real):
            return False
        number: Any = value
        return self.low <= number <= self.high and not (self.below_high and number == self.high)


@dataclass(frozen=True)
class SharedSpec(Spec):
    """A name that several owners use. Whichever gets the value checks it again."""

    others: tuple[Spec, ...] = ()

    def checked(self, name: str, value: Any) -> Any:
        for other in self.others:
            with suppress(InputError):
                return other.checked(name, value)
        return super().checked(name, value)


def setting(default: Any, label: str, help: str, **limits: Any) -> Any:
    """Declare a dataclass field as a setting, with its control's ``label`` and tooltip ``help``.

    The type of ``default`` is the setting's: bool, int, float, str (with ``choices``, from value
    to label), or None for a number that may be automatic. Other ``limits`` are ``low`` and
    ``high`` (by default 0 and 1), ``step``, and ``applies``, a test of the other settings.
    """
    return field(default=default, metadata={"spec": Spec(default, label, help, **limits)})


class Settings:
    """Base of frozen dataclasses whose ``setting`` fields are checked on construction."""

    def __post_init__(self) -> None:
        for name, spec in self.specs().items():
            object.__setattr__(self, name, spec.checked(name, getattr(self, name)))

    @classmethod
    @cache
    def specs(cls: Any) -> dict[str, Spec]:
        return {each.name: each.metadata["spec"] for each in fields(cls) if each.metadata}

    def settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.specs()}

    def applicable(self) -> dict[str, Any]:
        """The settings that have an effect, given the others."""
        return {
            name: getattr(self, name) for name, spec in self.specs().items() if spec.applies(self)
        }
