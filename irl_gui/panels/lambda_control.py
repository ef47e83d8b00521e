"""λ: automatic, typed, or dragged along a scale on which λ₀ is marked."""

from PySide6.QtCore import QLineF, QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QCheckBox, QWidget

from irl_engine.methods.linear.automatic import AUTOMATIC_SHARE
from irl_engine.methods.linear.method import Linear, LinearFit
from irl_gui.maps.lettering import label, set_type
from irl_gui.model.session import Session
from irl_gui.text import number
from irl_gui.widgets.basics import column, holding, row, text_label
from irl_gui.widgets.form import add_line, form_grid
from irl_gui.widgets.inputs import NumberBox, Slider

_STEPS = 300
_CRITICAL_STEP = 200


class LambdaControl(QWidget):
    def __init__(self, session: Session, wide: bool = False) -> None:
        """A ``wide`` control is all on one line."""
        super().__init__()
        self._document, self._results = session.document, session.results
        self._appearance = session.appearance
        self._critical = 0.0
        self._slid: tuple[int, object] | None = None
        """A slider position and its gesture, while the paper's λ₀ is awaited."""
        spec = Linear.specs()["lam"]
        self.box = NumberBox(spec, 5)
        self.automatic = QCheckBox("Auto")
        self.automatic.setToolTip(
            f"Start at {AUTOMATIC_SHARE} λ₀, and go on until the expert is explained"
        )
        self.slider = Slider(_STEPS)
        self.slider.setAccessibleName(spec.label)
        self.slider.setToolTip("Above λ₀ the best reward is zero")
        self._scale = text_label(" ", "hint")
        self.adjustments = text_label(style="hint", wrap=True)
        name = text_label(spec.label, "muted")
        if wide:
            scale = column(self.slider, self._scale, spacing=0)
            self.setLayout(row(name, scale, self.box, self.automatic, spacing=12))
            self.adjustments.setParent(self)
        else:
            add_line(form_grid(line := QWidget()), name, holding(row(self.box, self.automatic)))
            self.setLayout(column(line, self.slider, self._scale, self.adjustments, spacing=1))
        self._wide = wide
        self.box.edited.connect(self._set)
        self.box.refused.connect(session.document.remarked)
        self.automatic.toggled.connect(self._on_toggled)
        self.slider.slid.connect(self._on_slid)
        session.results.changed.connect(self._show)
        session.results.solved.connect(self._on_solved)
        self._show()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._critical:
            return
        x, y = (
            self.slider.x() + self.slider.x_of(_CRITICAL_STEP),
            self._scale.geometry().center().y(),
        )
        theme = self._appearance.theme
        with QPainter(self) as painter:
            painter.setPen(QPen(QColor(theme.muted), 1.5))
            painter.drawLine(QLineF(x, self.slider.y() + 2, x, self.slider.geometry().bottom() + 1))
            set_type(painter, 11 * self._appearance.scale)
            start = self.slider.x() + self.slider.x_of(0)
            label(painter, start, y + 1, "0", Qt.AlignmentFlag.AlignHCenter)
            label(
                painter,
                x,
                y + 1,
                f"λ₀ = {number(self._critical, 4)}",
                Qt.AlignmentFlag.AlignHCenter,
            )

    def _show(self) -> None:
        method, outcome = self._document.experiment.method_settings(Linear), self._results.outcome
        fit = outcome.fit if outcome and isinstance(outcome.fit, LinearFit) else None
        self._critical = (fit.critical_lambda if fit else None) or 0.0
        self.adjustments.setText(fit.adjustments if fit else "")
        self.adjustments.setVisible(bool(self.adjustments.text()) and not self._wide)
        lam = AUTOMATIC_SHARE * self._critical if method.lam is None else method.lam
        self.box.show_value(lam, 4 if method.lam is None else 12)
        if method.lam is None and not self._critical:
            self.box.show_automatic()
        with QSignalBlocker(self.automatic):
            self.automatic.setChecked(method.lam is None)
        # Disabled between scenes, it would lose the keyboard.
        self.slider.setEnabled(self._critical > 0 or self._wide)
        self.slider.show_value(
            round(lam / self._critical * _CRITICAL_STEP) if self._critical else 0
        )
        self.update()

    def _set(self, lam: float | None) -> None:
        self._document.set("lam", lam)

    def _on_toggled(self, automatic: bool) -> None:
        self._set(None if automatic else float(f"{self.box.value:.4g}"))

    def _on_slid(self, position: int, gesture: object) -> None:
        if not self._critical:
            return
        gesture = gesture or object()
        lam = float(f"{position / _CRITICAL_STEP * self._critical:.4g}")
        self._document.set("lam", lam, gesture)
        self._slid = (position, gesture) if self.adjustments.text() else None

    def _on_solved(self) -> None:
        if self._slid:
            QTimer.singleShot(0, self, self._slide_again)

    def _slide_again(self) -> None:
        """The automatic mode has its own λ₀, and the slider must stay where it was put."""
        slid, self._slid = self._slid, None
        if slid and self._results.final and self._document.gesture is slid[1]:
            self._on_slid(*slid)
