"""The boxes for the number of rows and columns."""

from PySide6.QtWidgets import QSizePolicy, QWidget

from irl_engine.editing.arranging import Size, painted_outside, reframe
from irl_engine.editing.shapes import Region
from irl_engine.experiments.experiment import Experiment
from irl_gui.model.session import Session
from irl_gui.text import counted
from irl_gui.widgets.basics import holding, row, text_label
from irl_gui.widgets.form import add_line, form_grid
from irl_gui.widgets.inputs import NumberBox


class GridSize(QWidget):
    """A run of resizes all start from the same world, so growing brings back what shrinking cut."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._document, self._editor = session.document, session.editor
        self.rows, self.columns = (NumberBox(spec, 3) for spec in Size.specs().values())
        self._base: Experiment | None = None
        self._result: Experiment | None = None
        boxes = holding(row(self.rows, text_label("×", "muted"), self.columns, spacing=4))
        add_line(form_grid(self), text_label("Size", "muted"), boxes)
        for box in (self.rows, self.columns):
            box.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            box.edited.connect(self._resize)
            box.refused.connect(session.document.remarked)
        session.document.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        self.setEnabled(self._editor.enabled)
        for box, count in zip(
            (self.rows, self.columns), self._document.experiment.world.shape, strict=True
        ):
            box.show_value(count)

    def _resize(self) -> None:
        now = self._document.experiment
        base = self._base = self._base if self._base and now is self._result else now
        frame = Region(0, 0, self.rows.value, self.columns.value)
        if self._document.edit("Resize", lambda _: reframe(base, frame)):
            self._result = self._document.experiment
            if lost := painted_outside(base, frame):
                self._document.remarked.emit(
                    f"{counted(lost, 'painted cell')} now outside. "
                    "Grow the grid again, or undo, to get that back."
                )
        self._show()
