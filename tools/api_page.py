"""Writes docs/api.md from the docstrings of ``irl_engine``: ``python -m tools.api_page``."""

import ast
import dataclasses
import inspect
import textwrap
from itertools import pairwise
from pathlib import Path
from typing import get_args

import irl_engine as irl

PAGE = Path(__file__).parents[1] / "docs" / "api.md"
_OPENING = """# API

Every public name of `irl_engine`, from its docstrings. `python -m tools.api_page` writes this page.
S, A and d are the numbers of states, actions and features. Wherever they appear, `mdp` is an `MDP`,
`memo` a `Memo`, and `progress` a function that is given each `Step` and may raise `Cancelled`.
`NO_ACTION`, `NO_TERRAIN` and `ENDED` are all −1. A `Tile` is the ASCII code of a letter in a
[layout](files.md). A `Forward` is an `Outcome` before any reward is recovered.
"""


def page():
    objects = {name: getattr(irl, name) for name in sorted(irl.__all__, key=str.lower)}
    functions = [
        _function(name, each) for name, each in objects.items() if inspect.isfunction(each)
    ]
    classes = [_class(name, each) for name, each in objects.items() if inspect.isclass(each)]
    results = [_class(each.__name__, each) for each in _results(objects.values())]
    parts = [_OPENING, "## Functions\n", *functions, "## Classes\n", *classes]
    return "\n".join([*parts, "## Other results\n", *results]).replace("``", "`")


def _results(objects):
    """The classes that public functions return or a ``Fit`` holds, and that nobody need name."""
    hints = [each.__annotations__.get("return") for each in objects if inspect.isfunction(each)]
    hints += irl.Fit.__annotations__.values()
    kinds = {kind for hint in hints for kind in (hint, *get_args(hint)) if inspect.isclass(kind)}
    own = (kind for kind in kinds if kind.__module__.startswith("irl_engine"))
    return sorted((kind for kind in own if kind.__name__ not in irl.__all__), key=str)


def _call(name, function):
    """Its parameters and defaults, without types."""
    signature = inspect.signature(function)
    parameters = [
        each.replace(
            annotation=each.empty, default=each.default if _is_plain(each.default) else ...
        )
        for each in signature.parameters.values()
        if each.name != "self"
    ]
    bare = signature.replace(parameters=parameters, return_annotation=signature.empty)
    return name + str(bare).replace("Ellipsis", "…")


def _is_plain(default):
    return default is inspect.Parameter.empty or isinstance(
        default, int | float | str | tuple | None
    )


def _function(name, function):
    result = getattr(function.__annotations__.get("return"), "__name__", "")
    link = f" → `{result}`" if result[:1].isupper() else ""
    return f"**`{_call(name, function)}`**{link}\n\n{inspect.getdoc(function)}\n"


def _class(name, kind):
    heading = _call(name, kind) if kind in (irl.MDP, irl.GridWorld, irl.Terrain) else name
    members = {}
    for base in reversed(kind.__mro__):
        if base.__module__.startswith("irl_engine") and not (
            base is not kind and base.__name__ in irl.__all__
        ):
            members |= _members(base)
    lines = (
        f"- `{call}`" + (f": {' '.join(text.split())}" if text else "")
        for call, text in members.values()
    )
    return "\n".join([f"### `{heading}`\n\n{inspect.getdoc(kind)}\n", *lines]).rstrip() + "\n"


def _members(kind):
    """Fields, and whatever else has a docstring, by name."""
    body = ast.parse(textwrap.dedent(inspect.getsource(kind))).body[0].body
    specs = kind.specs() if dataclasses.is_dataclass(kind) and hasattr(kind, "specs") else {}
    members = {}
    for node, following in pairwise([*body, None]):
        is_text = isinstance(following, ast.Expr) and isinstance(following.value, ast.Constant)
        text = following.value.value if is_text else ""
        if isinstance(node, ast.FunctionDef) and (text := ast.get_docstring(node)):
            member = getattr(kind, node.name)
            members[node.name] = (_call(node.name, member) if callable(member) else node.name, text)
        elif isinstance(node, ast.AnnAssign):
            name = node.target.id
            members[name] = (name, specs[name].help + "." if name in specs else text)
        elif isinstance(node, ast.Assign) and text:
            members[node.targets[0].id] = (node.targets[0].id, text)
    return {name: entry for name, entry in members.items() if not name.startswith("_")}


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
