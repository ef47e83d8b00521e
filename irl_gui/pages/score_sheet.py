"""What the comparison says, cell by cell, for the page and for figures alike."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from irl_engine.analysis.comparison import Entry
from irl_engine.analysis.result_tables import best_entries
from irl_engine.experiments.outcome import Forward
from irl_gui.maps.drawing import Drawing
from irl_gui.maps.frame import Frame, padding
from irl_gui.maps.lettering import SMALL_TYPE, set_type
from irl_gui.maps.picture import Picture
from irl_gui.panels.scores import relevant_scores
from irl_gui.text import duration
from irl_gui.theme import Theme

BEST = "★"
_MARGIN = 7
BAR_ROOM = 56
"""For a colour bar and its numbers."""


class Mark(NamedTuple):
    text: str
    best: bool = False
    failing: str = ""
    """How the reward fails to explain the expert, if this mark says that it does."""


def score_lines(entries: Sequence[Entry], forward: Forward) -> dict[str, list[Mark]]:
    """For each line of the table, a mark per entry."""
    lines, names = {}, relevant_scores(forward)
    if not forward.has_truth:
        held_out = any(each.scores and each.scores.log_loss is not None for each in entries)
        names = ["Log loss", "Counting"] * held_out + ["Explained"]
    for name in names:
        best = best_entries(entries, name)
        texts = (each.scores.readable().get(name, "–") if each.scores else "" for each in entries)
        lines[name] = [
            Mark(f"{BEST} {text}", True) if n in best else Mark(text)
            for n, text in enumerate(texts)
        ]
    lines["Explains the expert"] = [
        Mark("✗ no", failing=each.verdict) if each.verdict else Mark("yes" if each.scores else "")
        for each in entries
    ]
    lines["Time"] = [Mark("" if e.seconds is None else duration(e.seconds)) for e in entries]
    return lines


def heading(title: str) -> str:
    """On two lines, so that columns can be narrow."""
    return title.replace(" (", "\n(") if " (" in title else "\n".join(title.rsplit(" ", 1))


def draw_result(
    painter: QPainter,
    area: QRectF,
    result: Picture | str,
    theme: Theme,
    scale: float = 1,
    density: float | None = None,
) -> None:
    """A small map with its colour bar, or the reason why there is none."""
    area = area.adjusted(*[side * _MARGIN * scale for side in (1, 1, -1, -1)])
    painter.save()
    if isinstance(result, str):
        set_type(painter, SMALL_TYPE * scale)
        painter.setPen(QColor(theme.muted))
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, result)
    else:
        left, top, right, bottom = (side * scale for side in padding(result, 0))
        bounds = area.adjusted(-left, -top, right - (BAR_ROOM - _MARGIN) * scale, bottom)
        frame = Frame.fit(bounds, result, scale=scale, density=density, key_lines=0)
        Drawing(ruled=False).draw(painter, result, frame, theme)
    painter.restore()
