"""Telling which run a row is from, even after a spreadsheet has respelled its cells."""

from collections.abc import Collection, Sequence
from decimal import Decimal, InvalidOperation

Key = tuple[str, ...]
"""The cells that name a run: its world and its settings."""

_SHORTEST_ROUNDED = 10
"""Spreadsheets round only a number that fills its cell, so a shorter one is exact."""


class KeyReader:
    """Spells the start of a row as ``keys`` do, wherever it means the same."""

    def __init__(self, keys: Collection[Key]) -> None:
        self._columns = [_Column(set(cells)) for cells in zip(*keys, strict=True)]

    def __call__(self, row: Sequence[str]) -> Key:
        return tuple(column[cell] for column, cell in zip(self._columns, row, strict=False))


class _Column(dict[str, str]):
    """From a cell to our spelling of it, worked out on first sight."""

    def __init__(self, spellings: Collection[str]) -> None:
        super().__init__((each, each) for each in spellings)
        self._by_meaning: dict[Decimal | str, list[str]] = {}
        for each in spellings:
            self._by_meaning.setdefault(_meaning(each), []).append(each)
        # Only a number that is long itself can have been rounded.
        self._long_numbers = {
            each: number
            for each in spellings
            if len(each) > _SHORTEST_ROUNDED and isinstance(number := _meaning(each), Decimal)
        }

    def __missing__(self, cell: str) -> str:
        meaning = _meaning(cell)
        matches = self._by_meaning.get(meaning) or [
            spelling
            for spelling, number in self._long_numbers.items()
            if isinstance(meaning, Decimal) and _rounds_to(number, meaning, len(cell))
        ]
        # When in doubt, a run is repeated rather than taken as done.
        self[cell] = matches[0] if len(matches) == 1 else cell
        return self[cell]


def _meaning(cell: str) -> Decimal | str:
    text = cell.removeprefix("'")
    if text.lower() in ("true", "false"):
        return text.lower()
    try:
        number = Decimal(text.replace(",", "."))
    except InvalidOperation:
        return text
    return number if number.is_finite() and abs(number.adjusted()) < 400 else text


def _rounds_to(number: Decimal, shown: Decimal, width: int) -> bool:
    # Spreadsheets keep 15 digits, which turns 0.30000000000000004 into 0.3.
    if Decimal(f"{number:.15g}") == shown:
        return True
    digits = len(shown.as_tuple().digits)
    return width >= _SHORTEST_ROUNDED and Decimal(f"{number:.{digits}g}") == shown
