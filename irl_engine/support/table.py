"""A small table of results, apart from how it is shown or written."""

from dataclasses import dataclass

Row = tuple[str | int | float | None, ...]


@dataclass(frozen=True)
class Table:
    header: tuple[str, ...]
    rows: tuple[Row, ...]
    """None stands for a number that is undefined."""
    best: frozenset[tuple[int, int]] = frozenset()
    """The (row, column) of each entry to be marked."""
