"""The open experiment, its undo history and its file."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from irl_engine.experiments.configuring import all_specs
from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.guessing import within_rules
from irl_engine.support.errors import InputError
from irl_gui.text import sentence

UNDO_LIMIT = 1000
_UNDO_CELLS = 2**26


class _State(NamedTuple):
    experiment: Experiment
    label: str = ""
    """The edit that led here."""


class History(NamedTuple):
    """All that a document holds, so that it can be set aside and taken up again."""

    states: tuple[_State, ...]
    position: int
    path: Path | None
    on_disk: Experiment | None

    @classmethod
    def of(cls, experiment: Experiment, changed: Experiment | None = None) -> "History":
        states = (_State(experiment), *([_State(changed, "Changes")] if changed else []))
        return cls(states, len(states) - 1, None, experiment)

    @property
    def experiment(self) -> Experiment:
        return self.states[self.position].experiment

    @property
    def modified(self) -> bool:
        return self.experiment is not self.on_disk


class Document(QObject):
    changed = Signal()
    """The experiment is another one."""
    leaving = Signal()
    """``open`` is about to replace the experiment."""
    replaced = Signal()
    """Another world was opened. ``changed`` follows."""
    saved = Signal()
    remarked = Signal(str)
    """Something to tell the user, such as why an edit was refused."""

    def __init__(self, experiment: Experiment) -> None:
        super().__init__()
        self.path: Path | None = None
        self.gesture: object = None
        """The drag that made the last edit, if one did."""
        self._states = [_State(experiment)]
        self._position = 0
        self._step_gesture: object = None
        self._on_disk: Experiment | None = experiment

    @property
    def experiment(self) -> Experiment:
        return self._states[self._position].experiment

    @property
    def modified(self) -> bool:
        return self.experiment is not self._on_disk

    @property
    def title(self) -> str:
        return self.path.name if self.path else self.experiment.world.name or "Untitled"

    @property
    def undo_label(self) -> str | None:
        return self._states[self._position].label if self._position else None

    @property
    def redo_label(self) -> str | None:
        later = self._states[self._position + 1 : self._position + 2]
        return later[0].label if later else None

    @property
    def history(self) -> History:
        return History(tuple(self._states), self._position, self.path, self._on_disk)

    def open(self, experiment: Experiment, path: Path | None = None, unsaved: bool = False) -> None:
        self.leaving.emit()
        self.resume(History((_State(experiment),), 0, path, None if unsaved else experiment))

    def resume(self, history: History) -> None:
        self._states, self._position = list(history.states), history.position
        self.gesture = self._step_gesture = None
        self.path, self._on_disk = history.path, history.on_disk
        self.replaced.emit()
        self.changed.emit()

    def mark_saved(self, path: Path) -> None:
        self.path, self._on_disk = path, self.experiment
        self.saved.emit()

    def edit(
        self, label: str, change: Callable[[Experiment], Experiment], gesture: object = None
    ) -> bool:
        """Apply ``change``, unless it is refused. Edits of one gesture are one undo step."""
        try:
            experiment = within_rules(self.experiment, change(self.experiment))
        except InputError as error:
            self.remarked.emit(sentence(str(error)))
            return False
        if experiment == self.experiment:
            return True
        continuing = gesture is not None and gesture is self._step_gesture
        del self._states[self._position + (not continuing) :]
        self.gesture, self._step_gesture = gesture, None
        # A gesture that has come back to where it began leaves no step behind.
        if not continuing or experiment != self._states[-1].experiment:
            self._states.append(_State(experiment, label))
            self._step_gesture = gesture
        steps = min(UNDO_LIMIT, _UNDO_CELLS // experiment.world.tiles.size)
        del self._states[: -steps - 1]
        self._position = len(self._states) - 1
        self.changed.emit()
        return True

    def set(self, name: str, value: Any, gesture: object = None) -> None:
        """Change one setting."""
        label = f"Change {all_specs()[name].label}"
        self.edit(label, lambda experiment: experiment.with_settings(**{name: value}), gesture)

    def undo(self) -> None:
        self._go_to(self._position - 1)

    def redo(self) -> None:
        self._go_to(self._position + 1)

    def _go_to(self, position: int) -> None:
        if 0 <= position < len(self._states):
            self._position, self.gesture, self._step_gesture = position, None, None
            self.changed.emit()
