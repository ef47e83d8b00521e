"""Tables and progress for a terminal."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tqdm import tqdm

from irl_engine.support.progress import Progress, Step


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
