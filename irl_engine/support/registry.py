"""Classes by name, such as the methods, and the files that add to them from outside."""

import importlib.util
import os
import re
import sys
from pathlib import Path
from typing import Any, TypeVar

from irl_engine.support.errors import InputError

PLUGINS_VARIABLE = "IRL_WORKBENCH_PLUGINS"
T = TypeVar("T")


class Registry(dict[str, type[T]]):
    """Subclasses of ``base``, each a frozen dataclass with a ``name`` and a ``title``."""

    def __init__(self, base: Any, *members: type[T]) -> None:
        self._base = base
        self.titles: dict[str, str] = {}
        """It grows with the registry, so it can serve as a setting's choices."""
        for member in members:
            self.add(member)

    def add(self, member: Any) -> None:
        if not (isinstance(member, type) and issubclass(member, self._base)):
            raise InputError(f"{member!r} is not a subclass of {self._base.__name__}")
        name, own = getattr(member, "name", ""), member.__qualname__
        if not (re.fullmatch(r"[a-z][a-z0-9_-]*", name) and hasattr(member, "title")):
            raise InputError(f"{own} needs a title, and a name that is one lower-case word")
        if "__dataclass_fields__" not in vars(member):
            raise InputError(f"put @dataclass(frozen=True) directly above class {own}")
        # A notebook's cell may be run again, and a plugin may also be imported.
        taken = self.get(name)
        if taken and _origin(taken) != _origin(member):
            raise InputError(f"{own} cannot be named {name!r}: {taken.__qualname__} already is")
        self[name], self.titles[name] = member, vars(member).get("title", name)

    def check_known(self, name: Any, kind: str) -> None:
        """For a name in a file, which may come from someone with other plugins."""
        if isinstance(name, str) and name.strip().lower() not in self:
            raise InputError(
                f"{kind} must be one of {', '.join(self)}, not {name!r:.40}. If it comes from a "
                f"plugin, name that file in {PLUGINS_VARIABLE}"
            )


def _origin(member: type) -> tuple[str, str]:
    """The file that defines a class, or else its module, and its name there."""
    file = getattr(sys.modules.get(member.__module__), "__file__", None)
    return os.path.realpath(file) if file else member.__module__, member.__qualname__


def load_plugins() -> None:
    """Run the Python files that the environment names. Child processes inherit the list."""
    for path in map(Path, filter(None, os.environ.get(PLUGINS_VARIABLE, "").split(os.pathsep))):
        spec = importlib.util.spec_from_file_location(f"irl_plugin_{path.stem}", path)
        if not (spec and spec.loader and path.is_file()):
            raise SystemExit(f"{PLUGINS_VARIABLE} names {path}, which is not a Python file")
        # Pickle finds a class through its module's name.
        sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[spec.name])
