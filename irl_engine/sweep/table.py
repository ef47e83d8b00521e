"""A sweep's CSV. It has one writer at a time, and is continued in the style it was saved in."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from irl_engine.formats.files import write_atomically
from irl_engine.support.errors import InputError

_START = re.compile(r'(\ufeff?(?:sep=.\r?\n)?)"?world"?([,;\t])"?world_digest[^\r\n]*(\r\n?|\n|)')
_DECIMAL_COMMA = re.compile(r"-?\d+,\d+(e[-+]?\d+)?", re.IGNORECASE)
_DECIMAL_POINT = re.compile(r"-?\d+\.\d+(e[-+]?\d+)?", re.IGNORECASE)


class Style(NamedTuple):
    """What a spreadsheet may change when it saves the table."""

    opening: str = ""
    """A byte order mark, or Excel's ``sep=`` line."""
    separator: str = ","
    line_end: str = "\n"
    decimal_comma: bool = False

    def cells(self, row: Sequence[Any]) -> list[str]:
        """A new row, spelled like those that are there."""
        name, *others = ("" if value is None else str(value) for value in row)
        if self.decimal_comma:
            others = [
                cell.replace(".", ",") if _DECIMAL_POINT.fullmatch(cell) else cell
                for cell in others
            ]
        return [name, *others]

    def encode(self, rows: Iterable[Sequence[str]]) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator, lineterminator=self.line_end).writerows(rows)
        return text.getvalue().encode(errors="backslashreplace")


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    """Keeps other sweeps off the table. The system lifts the lock if this process is killed."""
    from filelock import FileLock, Timeout  # Importing it up front would slow every start.

    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a regular file")
    # Fails, with the table's own name, if its folder is missing or it is read-only.
    path.open("ab").close()
    target = path.resolve()
    lock = FileLock(target.with_name(f".{target.name}.lock"), timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(
            f"another sweep is writing to {path}; wait for it, or name another file"
        ) from None
    try:
        yield
    finally:
        lock.release()


class Table:
    """What the file holds now. Reading changes nothing, so a refused file stays as it is."""

    def __init__(self, path: Path, keys: Sequence[str], results: Sequence[str]) -> None:
        self._path, self._results, self.header = path, results, [*keys, *results]
        self.style = Style()
        self.rows: list[list[str]] = []
        self._ends_whole = False
        content = path.read_bytes() if path.exists() else b""
        if not self.style.encode([self.header]).startswith(content):
            self._parse(content)

    @contextmanager
    def appending(self) -> Iterator[Callable[[Sequence[Any]], None]]:
        """A function that puts one more row into the file at once."""
        if not self._ends_whole:
            self.replace(self.rows)
        with self._path.open("ab") as stream:

            def append(row: Sequence[Any]) -> None:
                stream.write(self.style.encode([self.style.cells(row)]))
                stream.flush()

            yield append

    def replace(self, rows: list[list[str]]) -> None:
        content = self.style.opening.encode() + self.style.encode([self.header, *rows])
        write_atomically(self._path, content)
        self.rows, self._ends_whole = rows, True

    def _parse(self, content: bytes) -> None:
        try:
            # Unlike bytes.decode, this allows a last character that was cut short.
            text = codecs.getincrementaldecoder("utf-8")().decode(content)
        except UnicodeDecodeError:
            raise self._refusal("is not UTF-8 text", "save it as CSV UTF-8") from None
        if not (start := _START.match(text)):
            raise self._refusal("is not a sweep's table")
        opening, separator, line_end = start.groups()
        reader = csv.reader(io.StringIO(text[len(opening) :], newline=""), delimiter=separator)
        try:
            self._check_header(next(reader))
            numbered = [(reader.line_num, row) for row in reader if any(row)]
        except csv.Error as error:
            raise self._refusal(f"cannot be read at line {reader.line_num} ({error})") from None
        width = len(self.header)
        self._ends_whole = content.endswith((b"\n", b"\r"))
        if not self._ends_whole and numbered and len(numbered[-1][1]) < width:
            # A sweep was killed while it wrote this row.
            numbered.pop()
        for line, row in numbered:
            # Some spreadsheets leave out empty cells at the end: here, the message and the error.
            if not width - 2 <= len(row) <= width:
                cause = f"has {len(row)} cells in line {line}, not {width}"
                raise self._refusal(cause, "mend that line")
            self.rows.append(row + [""] * (width - len(row)))
        self.style = Style(opening, separator, line_end or "\n", self._has_decimal_commas())

    def _has_decimal_commas(self) -> bool:
        def count(pattern: re.Pattern[str]) -> int:
            return sum(bool(pattern.fullmatch(cell)) for row in self.rows[:100] for cell in row)

        return count(_DECIMAL_COMMA) > count(_DECIMAL_POINT)

    def _check_header(self, found: list[str]) -> None:
        if found == self.header:
            return
        first = next((at for at, name in enumerate(found) if name in self._results), len(found))
        if (results := found[first:]) == list(self._results):
            settings = ", ".join(found[2:first])
            raise self._refusal(f"is not from a sweep over the same settings (it has {settings})")
        differences = [
            *(f"no {name}" for name in self._results if name not in results),
            *(f"an extra {name!r}" for name in results if name not in self._results),
        ]
        raise self._refusal(
            f"has other result columns ({', '.join(differences) or 'in another order'}), "
            "so it was edited or is from another version, whose answers may differ"
        )

    def _refusal(self, cause: str, remedy: str = "name another file") -> InputError:
        return InputError(f"{self._path} {cause}. It was left as it is; {remedy}")
