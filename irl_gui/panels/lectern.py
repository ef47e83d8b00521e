"""In place of the panels while presenting: the controls and scores that a scene chose."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from irl_engine.editing.painting import Material
from irl_engine.experiments.configuring import all_specs
from irl_engine.experiments.lesson import CONTROLS, USUAL_CONTROLS
from irl_engine.methods.base import Ability
from irl_gui.model.session import Session
from irl_gui.panels.lambda_control import LambdaControl
from irl_gui.panels.scores import relevant_scores
from irl_gui.panels.terrain import TerrainChoice
from irl_gui.widgets.basics import column, holding, push_button, row, text_label
from irl_gui.widgets.form import Field
from irl_gui.widgets.inputs import Choice, NumberBox, Slider
from irl_gui.widgets.value_popup import REWARD_SPEC

_ACROSS = 3
"""As many controls as fit side by side at 1024×768."""
_KEY_STEPS = 20
"""An arrow key moves a slider by this part of its length, so that a room can see the change."""


class _Ink(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._editor = session.editor
        self.material = Choice({each: each.value.capitalize() for each in Material})
        self.material.setAccessibleName(CONTROLS["ink"])
        self.value, self._terrain = NumberBox(REWARD_SPEC, 4), TerrainChoice(session)
        label = text_label(CONTROLS["ink"], "muted")
        self.setLayout(row(label, self.material, self.value, self._terrain, None))
        self.material.chosen.connect(self._editor.choose_material)
        self.value.edited.connect(self._set_value)
        self.value.refused.connect(session.document.remarked)
        self._editor.options_changed.connect(self._show)
        self._show()

    def _set_value(self, value: float) -> None:
        self._editor.choose(ink=replace(self._editor.ink, value=value))

    def _show(self) -> None:
        ink = self._editor.ink
        self.material.show_value(ink.material)
        self.value.show_value(ink.value)
        self.value.setVisible(ink.material in (Material.REWARD, Material.TERMINAL))
        self._terrain.setVisible(ink.material is Material.TERRAIN)


class Lectern(QWidget):
    def __init__(self, session: Session, toggle_kept: Callable[[], None]) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._session = session
        specs = all_specs()
        self.fields = {n: Field(n, specs[n]) for n in CONTROLS if n in specs and n != "lam"}
        self.lam, self.ink = LambdaControl(session, wide=True), _Ink(session)
        self.keep = push_button(CONTROLS["keep"], checkable=True)
        self.keep.clicked.connect(toggle_kept)
        self._controls = {"lam": self.lam, "ink": self.ink, "keep": holding(row(self.keep, None))}
        for name, field in self.fields.items():
            field.edited.connect(session.document.set)
            field.edited.connect(self._show)
            field.refused.connect(session.document.remarked)
            if isinstance(field.control, Choice):
                field.control.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
            label = text_label(CONTROLS[name], "muted")
            self._controls[name] = holding(row(label, field, *[None] * (not field.slider)))
        self.scores, self.warning = (
            text_label(style="score"),
            text_label(style="warning", wrap=True),
        )
        self._grid, self._shown = QGridLayout(), list[str]()
        self._grid.setHorizontalSpacing(24)
        self.setLayout(column(self.warning, self._grid, margin=4, spacing=2))
        self._controls["scores"] = holding(row(None, self.scores))
        for control in self._controls.values():
            control.setParent(self)
        for slider in self.findChildren(Slider):
            slider.setSingleStep(round(slider.maximum() / _KEY_STEPS))
        session.results.changed.connect(self._show)
        session.lesson.changed.connect(self._show)
        session.document.remarked.connect(self._warn)
        self._show()

    @property
    def first_control(self) -> QWidget | None:
        """The one that the arrow keys should work when a scene begins."""
        controls = {"lam": self.lam.slider, "keep": self.keep}
        controls |= {name: field.slider or field.control for name, field in self.fields.items()}
        return next((controls[name] for name in self._shown if name in controls), None)

    def _show(self) -> None:
        session = self._session
        experiment, slot = session.document.experiment, session.lesson.current
        settings, outcome = experiment.applicable_settings(), session.results.outcome
        settings |= experiment.applicable_method_settings()
        applies = {"ink": session.editor.enabled, "keep": True, "scores": True}
        applies["lam"] = Ability.LAMBDA in experiment.method.abilities
        chosen = slot.scene.controls if slot else USUAL_CONTROLS
        self._arrange([n for n in CONTROLS if n in chosen and applies.get(n, n in settings)])
        for name in self.fields.keys() & settings.keys():
            self.fields[name].show_value(settings[name])
        self.keep.setChecked(experiment.kept_reward is not None)
        texts = outcome.scores.readable() if outcome else {}
        shown = [f"{name} {texts.get(name, '–')}" for name in relevant_scores(outcome)[:3]]
        self.scores.setText("   ·   ".join(shown))
        self.scores.setEnabled(session.results.status.outcome.current)
        judged = outcome and "scores" in chosen and not outcome.fit.degenerate
        self._warn(outcome.verdict if outcome and judged and not experiment.challenge else "")

    def _warn(self, text: str) -> None:
        self.warning.setText(text)
        self.warning.setVisible(bool(text))

    def _arrange(self, names: list[str]) -> None:
        if names == self._shown and self._grid.count():
            return
        self._shown, place = names, 0
        for name, control in self._controls.items():
            self._grid.removeWidget(control)
            control.setVisible(name in names)
        for name in names:
            span = {"lam": _ACROSS, "scores": 2}.get(name, 1)
            if (left := _ACROSS - place % _ACROSS) < span:
                place, left = place + left, _ACROSS
            span = left if name == "scores" else span
            self._grid.addWidget(self._controls[name], *divmod(place, _ACROSS), 1, span)
            place += span
