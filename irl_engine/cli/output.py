"""Tables and progress for a terminal."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path

from tqdm import tqdm

from irl_engine.support.progress import Progress, Step


@contextmanager
def usable_streams() -> Iterator[None]:
    """Standard output and error that exist and take any text."""
    # A program without a console, such as the window's bundle on Windows, has None for both.
    with (
        Path(os.devnull).open("w", encoding="utf-8") as nowhere,
        redirect_stdout(sys.stdout or nowhere),
        redirect_stderr(sys.stderr or nowhere),
    ):
        # Windows writes redirected output in a code page that has no λ.
        for stream in (sys.stdout, sys.stderr):
            if hasattr(stream, "reconfigure"):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        yield


def print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def printable(text: str) -> str:
    """A user's text without the control characters that would drive the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Shown only on a terminal, and only once the work has taken a moment."""
    style = "{desc} {bar} {elapsed}"
    with tqdm(total=1, bar_format=style, delay=0.5, leave=False, disable=None, miniters=0) as bar:

        def report(step: Step) -> None:
            bar.set_description_str(step.stage, refresh=False)
            bar.n = step.fraction or 0
            bar.update(0)

        yield report
