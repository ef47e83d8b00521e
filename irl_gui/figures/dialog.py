"""The one export dialog: a preview, what to export, and how it should look."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QApplication, QDialog, QDialogButtonBox, QSizePolicy, QWidget

from irl_engine.experiments.outcome import Outcome
from irl_engine.support.errors import InputError
from irl_gui.figures.animations import Animation
from irl_gui.figures.subjects import SUBJECTS, Subject
from irl_gui.maps.paper import Paper
from irl_gui.model.figure_style import MARKS, FigureStyle
from irl_gui.model.session import Session
from irl_gui.text import counted, sentence
from irl_gui.widgets.basics import column, holding, row, text_label
from irl_gui.widgets.form import Form, add_line, form_grid
from irl_gui.widgets.inputs import Choice

_KIND = "export"
_KINDS = {
    ".pdf": "PDF",
    ".svg": "SVG",
    ".png": "PNG",
    ".gif": "Animated GIF",
    ".csv": "Table, as CSV",
    ".tex": "Table, as LaTeX",
}


class ExportDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        outcome: Outcome,
        findings: Mapping[str, Any],
        subject: str,
        style: FigureStyle,
    ) -> None:
        """``findings`` are those at hand, by subject."""
        super().__init__(parent)
        self.setWindowTitle("Export")
        self.style_chosen = style
        self._results, self._outcome, self._findings = session.results, outcome, dict(findings)
        self._frames: list[Paper] = []
        self._position = 0
        offered = (each for each in SUBJECTS.values() if each.applies(outcome.experiment))
        self.what = Choice({each.name: each.title for each in offered})
        self.what.setAccessibleName("What to export")
        self.what.show_value(subject if self.what.findData(subject) >= 0 else "maps")
        self.form, self.measures = Form(FigureStyle.specs()), text_label(style="hint", wrap=True)
        self.preview = text_label(style="preview", wrap=True)
        self._lay_out()
        self._clock = QTimer(self)
        self._clock.timeout.connect(self._advance)
        self.what.chosen.connect(self._find)
        self.form.edited.connect(self._restyle)
        session.document.remarked.connect(self._say)
        self._find()

    @property
    def subject(self) -> Subject:
        return SUBJECTS[self.what.currentData()]

    @property
    def kinds(self) -> dict[str, str]:
        """The kinds of file that can be written now, with their extensions."""
        return {_KINDS[each]: each for each in self.subject.extensions if self._frames}

    def write(self, path: Path) -> None:
        self.subject.save(
            self._findings.get(self.subject.name), self._outcome, self.style_chosen, path
        )

    def done(self, result: int) -> None:
        self._clock.stop()
        self._results.withdraw(_KIND)
        super().done(result)

    def resizeEvent(self, event: Any) -> None:
        self._show_frame()

    def _lay_out(self) -> None:
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel, self)
        self.copy = buttons.addButton("&Copy", QDialogButtonBox.ButtonRole.ActionRole)
        self.export = buttons.addButton("&Export…", QDialogButtonBox.ButtonRole.AcceptRole)
        self.export.setDefault(True)
        self.copy.clicked.connect(self._copy)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        add_line(form_grid(line := QWidget()), text_label("What", "muted"), self.what)
        side = holding(column(line, self.form, self.measures, None, buttons))
        side.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 40))
        self.setLayout(layout := row(self.preview, side, margin=14, spacing=14))
        layout.setStretchFactor(self.preview, 1)
        self.resize(1000, 580)
        self.what.setFocus()

    def _restyle(self, name: str, value: Any) -> None:
        self.style_chosen = replace(self.style_chosen, **{name: value})
        self._draw()

    def _find(self) -> None:
        subject = self.subject
        self._results.withdraw(_KIND)
        if subject.find and subject.name not in self._findings:
            work = partial(subject.find, self._outcome.experiment)
            self._results.ask(_KIND, work, partial(self._take, subject), slow=True, previews=False)
        self._draw()

    def _take(self, subject: Subject, findings: Any) -> None:
        self._findings[subject.name] = findings
        self._draw()

    def _draw(self) -> None:
        subject, values = self.subject, self.style_chosen.settings()
        self.form.show_values(
            {k: v for k, v in values.items() if subject.has_maps or k not in MARKS}
        )
        self._say("Working it out…")
        if subject.find and subject.name not in self._findings:
            return
        try:
            made = subject.figure(
                self._findings.get(subject.name), self._outcome, self.style_chosen
            )
        except InputError as error:
            self._say(sentence(str(error)))
            return
        self._frames = list(made.frames) if isinstance(made, Animation) else [made]
        inches, kinds = self._frames[0].inches, ", ".join(subject.extensions)
        length = f", {counted(len(self._frames), 'frame')}" * subject.animated
        self.measures.setText(
            f"{inches.width():.2f} × {inches.height():.2f} inches{length}\nAs {kinds}"
        )
        self.export.setEnabled(True)
        self.copy.setEnabled(not subject.animated)
        if isinstance(made, Animation):
            self._clock.start(made.frame_ms)
        self._show_frame()

    def _say(self, text: str) -> None:
        self._clock.stop()
        self._frames, self._position = [], 0
        self.preview.setText(text)
        self.measures.clear()
        for button in (self.export, self.copy):
            button.setEnabled(False)

    def _advance(self) -> None:
        self._position = (self._position + 1) % len(self._frames)
        self._show_frame()

    def _show_frame(self) -> None:
        if self._frames and self.isVisible():
            frame, room = self._frames[self._position], self.preview.contentsRect()
            dots = min(room.width() / frame.inches.width(), room.height() / frame.inches.height())
            # Drawn at twice the size, so that cells are laid out as they will be in the file.
            density = 2 * self.devicePixelRatioF()
            image = frame.image(max(dots, 1) * density)
            image = image.scaledToWidth(
                image.width() // 2, Qt.TransformationMode.SmoothTransformation
            )
            image.setDevicePixelRatio(density / 2)
            self.preview.setPixmap(QPixmap.fromImage(image))

    def showEvent(self, event: Any) -> None:
        super().showEvent(event)
        self._show_frame()

    def _copy(self) -> None:
        QApplication.clipboard().setImage(self._frames[0].image())
        self.copy.setEnabled(False)
