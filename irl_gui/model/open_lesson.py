"""The open lesson, and the work in progress on each of its scenes.

The document is either one of the scenes or the user's own world, here called the desk. Whichever
is not on screen is set aside whole, with its undo history, so that moving never loses anything.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from irl_engine.experiments.lesson import Lesson, Scene, check_scene_count
from irl_engine.support.errors import InputError
from irl_gui.model.document import Document, History
from irl_gui.model.view_state import ViewState


@dataclass(eq=False)
class Slot:
    """A scene as the lesson has it, and as it was left."""

    scene: Scene
    history: History
    view: ViewState


def slots_of(lesson: Lesson) -> list[Slot]:
    """Raises ``InputError`` if a scene's view cannot be read."""
    slots = []
    for number, scene in enumerate(lesson.scenes, 1):
        try:
            view = ViewState.from_json(scene.view)
        except InputError as error:
            raise InputError(f"scene {number}: {error}") from None
        history = History.of(scene.experiment, scene.draft)
        slots.append(Slot(replace(scene, draft=None), history, view))
    return slots


class OpenLesson(QObject):
    changed = Signal()
    """The scenes, the one on screen, or whether they are saved."""
    view_wanted = Signal(object)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.slots: list[Slot] = []
        """Empty while no lesson is open."""
        self.current: Slot | None = None
        self.path: Path | None = None
        self.look: Callable[[], ViewState] = ViewState
        """Tells what the window is looking at."""
        self._document = document
        self._opened: Lesson | None = None
        self._on_disk: Lesson | None = None
        self._last: Slot | None = None
        self._desk: tuple[History, ViewState] | None = None
        document.leaving.connect(self._step_off)

    @property
    def title(self) -> str:
        return self._opened.title if self._opened else ""

    @property
    def position(self) -> int:
        """Of the scene on screen, or else of the last one that was."""
        return self.slots.index(self._last) if self._last in self.slots else 0

    @property
    def desk(self) -> History:
        return self._desk[0] if self._desk else self._document.history

    @property
    def desk_unsaved(self) -> bool:
        """A world without a file is safe once it has become a scene."""
        desk = self.desk
        added = any(desk.experiment is slot.scene.experiment for slot in self.slots)
        return desk.modified and not (added and desk.path is None)

    @property
    def unsaved(self) -> bool:
        return bool(self.slots) and (self.lesson() != self._on_disk or bool(self.drafts))

    @property
    def drafts(self) -> list[Slot]:
        """The scenes that have changes which are not part of the lesson."""
        return [slot for slot in self.slots if self.has_draft(slot)]

    def has_draft(self, slot: Slot) -> bool:
        live = self._history(slot).experiment
        return live is not slot.scene.experiment and live != slot.scene.experiment

    def lesson(self, with_drafts: bool = False) -> Lesson:
        assert self._opened
        scenes = (
            replace(slot.scene, draft=self._history(slot).experiment)
            if with_drafts and self.has_draft(slot)
            else slot.scene
            for slot in self.slots
        )
        return replace(self._opened, scenes=tuple(scenes))

    def open(self, lesson: Lesson, path: Path | None = None, unsaved: bool = False) -> None:
        self.slots, self._opened, self.path = slots_of(lesson), lesson, path
        self._on_disk = None if unsaved else self.lesson()
        self.go_to(self.slots[0])

    def close(self) -> None:
        self.leave()
        self.slots, self._opened, self._on_disk, self.path, self._last = [], None, None, None, None
        self.changed.emit()

    def mark_saved(self, path: Path) -> None:
        self.path, self._on_disk = path, self.lesson()
        self.changed.emit()

    def step(self, by: int) -> None:
        """From the desk, either direction leads back to the scene that was left."""
        if 0 <= (position := self.position + by * bool(self.current)) < len(self.slots):
            self.go_to(self.slots[position])

    def go_to(self, slot: Slot) -> None:
        self._set_aside()
        self.current = self._last = slot
        self._show(slot.history, slot.view)

    def leave(self) -> None:
        """Go back to the desk."""
        if self._desk:
            self._set_aside()
            desk, self.current, self._desk = self._desk, None, None
            self._show(*desk)

    def add(self) -> None:
        """Make a scene of what is on screen, after the present one."""
        check_scene_count(len(self.slots) + 1)
        experiment, view, source = self._document.experiment, self.look(), self.current
        scene = Scene(experiment, experiment.world.name, experiment.world.notes, view.to_json())
        slot = Slot(scene, self._document.history._replace(path=None), view)
        self._opened = self._opened or Lesson("", (scene,))
        self.slots.insert(self.position + 1, slot)
        self.go_to(slot)
        if source:
            # Its changes have become the new scene.
            source.history = History.of(source.scene.experiment)
            source.view = ViewState.from_json(source.scene.view)
            slot.scene = replace(scene, controls=source.scene.controls)
            self.changed.emit()

    def update(self, slots: Sequence[Slot]) -> None:
        """Make the changes to these scenes, and their views, part of the lesson."""
        self._set_aside()
        for slot in slots:
            live = {"experiment": slot.history.experiment, "view": slot.view.to_json()}
            slot.scene = replace(slot.scene, **live)  # type: ignore[arg-type]
        self.changed.emit()

    def reset(self) -> None:
        """Show the present scene as the lesson has it. That can be undone."""
        if slot := self.current:
            self._document.edit("Reset the scene", lambda _: slot.scene.experiment)
            self.view_wanted.emit(ViewState.from_json(slot.scene.view))

    def arrange(self, title: str, scenes: Sequence[tuple[Slot, Scene]], shown: Slot) -> None:
        """Keep these slots in this order, each with its new scene, and go to ``shown``."""
        assert self._opened
        self._opened, self.slots = replace(self._opened, title=title), [s for s, _ in scenes]
        for slot, scene in scenes:
            slot.scene = scene
        self.go_to(shown)

    def _history(self, slot: Slot) -> History:
        return self._document.history if slot is self.current else slot.history

    def _set_aside(self) -> None:
        if self.current:
            self.current.history, self.current.view = self._document.history, self.look()
        else:
            self._desk = self._document.history, self.look()

    def _show(self, history: History, view: ViewState) -> None:
        self._document.resume(history)
        self.view_wanted.emit(view)
        self.changed.emit()

    def _step_off(self) -> None:
        """Another world is about to take the desk's place."""
        if self._desk:
            self._set_aside()
            view, self.current, self._desk = self._desk[1], None, None
            self.view_wanted.emit(view)
            self.changed.emit()
