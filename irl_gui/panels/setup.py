"""The left panel: the world, the expert and the method."""

from PySide6.QtWidgets import QWidget

from irl_engine.experiments.configuring import WORLD_SPECS
from irl_engine.experiments.experiment import METHOD_SPEC
from irl_engine.experts.observation import Observation
from irl_engine.methods.base import Ability
from irl_gui.model.session import Session
from irl_gui.panels.demonstrations import DemonstrationList
from irl_gui.panels.grid_size import GridSize
from irl_gui.panels.lambda_control import LambdaControl
from irl_gui.panels.terrain import Palette
from irl_gui.widgets.basics import column, text_label
from irl_gui.widgets.form import Form
from irl_gui.widgets.inputs import Choice

_WORLD_ORDER = ("task", "slip", "slip_model", "gamma", "step_reward", "stay_action", "diagonals")


class SetupPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._document = session.document
        self.grid_size = GridSize(session)
        self.world = self._form(Form({name: WORLD_SPECS[name] for name in _WORLD_ORDER}))
        self.terrains = Palette(session)
        self.observation = self._form(Form(Observation.all_specs()))
        self.demonstrations = DemonstrationList(session)
        self.method = Choice(METHOD_SPEC.choices)
        self.method.setAccessibleName(METHOD_SPEC.label)
        self.method.chosen.connect(self._choose_method)
        self.lam = LambdaControl(session)
        self.method_forms: dict[str, Form] = {}
        self._summary = text_label(style="hint", wrap=True)
        self._arrow_hint = text_label(
            "Drag on the true reward map with the Arrow ink. A click turns an arrow.", "hint", True
        )
        self._method_area = column(self.lam, spacing=5)
        self.setLayout(
            layout := column(
                *(text_label("World", "heading"), self.grid_size, self.world, self.terrains),
                *(text_label("Expert", "heading"), self.observation),
                *(self._arrow_hint, self.demonstrations),
                *(text_label("Method", "heading"), self.method, self._summary, self._method_area),
                None,
                margin=10,
                spacing=5,
            )
        )
        layout.setStretchFactor(self.demonstrations, 1000)
        for choice in self._guarded().values():
            choice.opening.connect(self._mark_obstacles)
        session.document.changed.connect(self._show)
        self._shown: tuple[object, ...] = ()
        self._show()

    def _form(self, form: Form) -> Form:
        form.edited.connect(self._document.set)
        form.edited.connect(self._show_again)
        form.refused.connect(self._document.remarked)
        return form

    def _guarded(self) -> dict[str, Choice]:
        """The choices in which some options may not work with the rest."""
        controls = {name: self.observation.fields[name].control for name in ("expert", "dynamics")}
        choices = {name: each for name, each in controls.items() if isinstance(each, Choice)}
        return choices | {"method": self.method}

    def _choose_method(self, name: str) -> None:
        self._document.set("method", name)

    def _show_again(self) -> None:
        """A refused edit leaves its control showing a value that was never taken."""
        self._shown = ()
        self._show()

    def _show(self) -> None:
        experiment = self._document.experiment
        method, kept = experiment.method, bool(experiment.kept_reward or experiment.challenge)
        applicable = experiment.applicable_settings()
        state = (applicable, kept)
        if state == self._shown:
            return
        self._shown = state
        # Diagonals are switched on from the World menu, which keeps the first screen short.
        self.world.show_values({k: v for k, v in applicable.items() if v or k != "diagonals"})
        self.observation.show_values(applicable)
        self._arrow_hint.setVisible(experiment.observation.expert.uses_arrows and not kept)
        self.method.show_value(method.name)
        self.method.setEnabled(not kept)
        self._summary.setText("Not run on a kept or guessed reward." if kept else method.summary)
        has_lambda = Ability.LAMBDA in method.abilities
        self.lam.setVisible(has_lambda and not kept)
        if method.name not in self.method_forms:
            specs = {
                f"{method.name}.{name}": spec
                for name, spec in method.specs().items()
                if not (has_lambda and name == "lam")
            }
            self.method_forms[method.name] = self._form(Form(specs))
            self._method_area.addWidget(self.method_forms[method.name])
        for name, form in self.method_forms.items():
            form.setVisible(name == method.name and not kept)
        own = {
            f"{method.name}.{name}": value
            for name, value in experiment.applicable_method_settings().items()
        }
        self.method_forms[method.name].show_values(own)

    def _mark_obstacles(self) -> None:
        experiment = self._document.experiment
        present = str(experiment.obstacle())
        for name, choice in self._guarded().items():
            for value in map(choice.itemData, range(choice.count())):
                obstacle = experiment.with_settings(**{name: value}).obstacle()
                # An obstacle that is there already must not lock the way out of it.
                choice.set_obstacle(value, None if str(obstacle) == present else obstacle)
