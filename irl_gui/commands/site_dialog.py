"""The dialog that brings in a floor plan and tracks, with a live preview."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QWidget

from irl_engine.formats.floor_plan import Placement
from irl_engine.formats.site_import import Imported, SiteImport
from irl_engine.formats.track_table import ROLES, TrackTable
from irl_engine.support.errors import InputError
from irl_engine.support.memo import Memo
from irl_engine.support.progress import Progress
from irl_gui.maps.reward_maps import true_reward
from irl_gui.maps.view import MapView
from irl_gui.model.session import Session
from irl_gui.text import sentence
from irl_gui.widgets.basics import column, holding, row, text_label
from irl_gui.widgets.form import Form, add_line, form_grid
from irl_gui.widgets.inputs import Choice, NumberBox

_KIND = "import"
_OF_PICTURES = ("darkness", "light_walls", "backdrop")


class SiteDialog(QDialog):
    """Once it is accepted, ``imported`` is what the preview showed."""

    def __init__(
        self, parent: QWidget, session: Session, plan: Path | None, tracks: Path | None
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import " + " and ".join(each.name for each in (plan, tracks) if each))
        self._session, self._results = session, session.results
        self.imported: Imported | None = None
        self._accepting = False
        table = TrackTable.read(tracks) if tracks else None
        self._work = SiteImport(plan, tracks, columns=table.guess() if table else {})
        self.onto = QCheckBox("Add to the open world")
        self.onto.setToolTip("In a world without a floor plan, x is the column and y the row")
        self.onto.setChecked(not plan and session.document.experiment.world.axes is not None)
        self.onto.setVisible(False)
        self.onto.toggled.connect(self._ask)
        self.placement = Form(Placement.specs())
        self.placement.edited.connect(self._place)
        self.columns: dict[str, Choice] = {}
        self.preview, self.summary = MapView(), text_label(style="muted", wrap=True)
        self.preview.restyle(session.appearance.theme, 1)
        self.placement.refused.connect(self.summary.setText)
        self._placement_heading = text_label("Placement", "heading")
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Ok | standard.Cancel, self)
        self._ok = buttons.button(standard.Ok)
        self._ok.setText("Import")
        buttons.accepted.connect(self._accept_when_ready)
        buttons.rejected.connect(self.reject)
        parts = self._column_choices(table) if table else []
        side = holding(column(*parts, self.onto, self._placement_heading, self.placement, None))
        side.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 34))
        self.onto.setVisible(not plan)
        right = column(self.preview, self.summary)
        right.setStretchFactor(self.preview, 1)
        self.setLayout(column(row(side, right, spacing=14), buttons, margin=14, spacing=10))
        self.resize(940, 620)
        self._results.activity_changed.connect(self._show_progress)
        self.finished.connect(self._stop)
        self._ask()

    def keyPressEvent(self, event: Any) -> None:
        # Enter in a number box is meant for the preview.
        if event.text() != "\r" or not isinstance(self.focusWidget(), NumberBox):
            super().keyPressEvent(event)

    def _column_choices(self, table: TrackTable) -> list[QWidget]:
        grid = form_grid(form := QWidget())
        for role in ROLES:
            choice = self.columns[role] = Choice({"": "(none)"} | {k: k for k in table.columns})
            choice.setAccessibleName(role)
            choice.show_value(self._work.columns[role] or "")
            choice.chosen.connect(self._ask)
            add_line(
                grid, text_label(role.capitalize() if len(role) > 1 else role, "muted"), choice
            )
        return [text_label("Columns", "heading"), form]

    def _place(self, name: str, value: Any) -> None:
        self._work = replace(self._work, placement=replace(self._work.placement, **{name: value}))
        self._ask()

    def _ask(self) -> None:
        onto = self._session.document.experiment if self.onto.isChecked() else None
        columns = {role: choice.currentData() or None for role, choice in self.columns.items()}
        self._work, self.imported = replace(self._work, columns=columns, onto=onto), None
        settings = {} if onto else self._work.placement.settings()
        self.placement.show_values(
            {k: value for k, value in settings.items() if self._work.plan or k not in _OF_PICTURES}
        )
        self._placement_heading.setVisible(bool(settings))
        self._ok.setEnabled(True)
        self.preview.veil(True)
        self._results.ask(_KIND, partial(_attempt, self._work), self._take, slow=True)

    def _take(self, answer: Imported | str) -> None:
        if isinstance(answer, str):
            self._accepting = False
            self._ok.setEnabled(False)
            self.summary.setText(answer)
            return
        self.imported, world = answer, answer.experiment.world
        self.preview.show_picture(true_reward(answer.experiment, None))
        self.preview.veil(False)
        size = "{}×{} cells".format(*world.shape)
        if world.axes:
            size += f" of side {abs(world.axes[0].high - world.axes[0].low) / world.shape[1]:.4g}"
        self.summary.setText("\n".join([size, *answer.summary]))
        if self._accepting:
            self.accept()

    def _accept_when_ready(self) -> None:
        if isinstance(box := self.focusWidget(), NumberBox):
            box.commit()
        self._accepting = True
        if self.imported:
            self.accept()

    def _show_progress(self) -> None:
        step = self._results.step
        if not self.imported and self._ok.isEnabled() and step.fraction:
            self.summary.setText(f"{step.stage}… {step.fraction:.0%}")

    def _stop(self) -> None:
        self._results.withdraw(_KIND)


def _attempt(work: SiteImport, memo: Memo, progress: Progress) -> Imported | str:
    try:
        return work.run(memo, progress)
    except (InputError, OSError) as error:
        return sentence(str(error))
