"""The files that ship with the program: examples, icons and the manual."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_INSTALLED = _PACKAGE / "bundled_files"
_ROOT = _INSTALLED if _INSTALLED.is_dir() else _PACKAGE.parent

RESOURCES = _ROOT / "resources"
DOCS = _ROOT / "docs"
LESSON = RESOURCES / "what-behaviour-tells.lesson"


def example_files() -> dict[str, Path]:
    """By name, in the gallery's order. A file's name begins with its place in that order."""
    files = sorted((RESOURCES / "examples").glob("*.json"))
    return {path.stem.partition("-")[2]: path for path in files}
