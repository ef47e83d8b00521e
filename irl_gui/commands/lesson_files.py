"""Opening, saving and closing a lesson, without ever losing one."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from irl_engine.formats.lesson_file import EXTENSION, load_lesson, save_lesson
from irl_engine.support.bundled import LESSON
from irl_engine.support.errors import InputError
from irl_gui.model.open_lesson import slots_of
from irl_gui.model.session import Session
from irl_gui.text import counted
from irl_gui.widgets import dialogs
from irl_gui.widgets.dialogs import Role
from irl_gui.widgets.value_popup import commit_typing

if TYPE_CHECKING:
    from irl_gui.commands.files import Files


class LessonFiles:
    def __init__(self, session: Session, window: QWidget, files: "Files") -> None:
        self._lesson, self._window, self._files = session.lesson, window, files
        self.seen_at: int | None = None
        """When the lesson's file was last changed, as far as this window knows."""

    def open(self, path: Path) -> bool:
        """Whether it was opened. The user's own world is set aside, and so needs no saving."""
        opened = False

        def load() -> None:
            nonlocal opened
            lesson = load_lesson(path)
            try:
                slots_of(lesson)
            except InputError as error:
                raise InputError(f"{path.name}: {error}") from None
            if not (opened := self.may_discard()):
                return
            # The open lesson may just have been saved to this very file.
            if path.resolve() == self._lesson.path:
                lesson = load_lesson(path)
            # The lesson that ships is not ours to overwrite, so saving asks for a name.
            if path.resolve() == LESSON.resolve():
                self._lesson.open(lesson)
            else:
                self._lesson.open(lesson, path.resolve())
                self.seen_at = self._files.remember(path)

        return self._files.attempt("Cannot Open", load) and opened

    def close(self) -> None:
        if self.may_discard():
            self._lesson.close()

    def save(self, rename: bool = False) -> bool:
        """Changes to scenes become part of the lesson only if the user says so."""
        commit_typing()
        answer = ""
        if self._lesson.drafts:
            answers = {
                "Include Them": Role.AcceptRole,
                "Leave Them Out": Role.ActionRole,
                "Cancel": Role.RejectRole,
            }
            answer = dialogs.ask(self._window, "Save the Lesson", self._about_drafts(), answers)
        return answer != "Cancel" and self._save(answer == "Include Them", rename)

    def may_discard(self) -> bool:
        """Whether the open lesson may go: it is saved, or the user lets it go."""
        commit_typing()
        if not self._lesson.unsaved:
            return True
        text = f"Save the changes to the lesson “{self._lesson.title[:80] or 'Untitled'}”?"
        if self._lesson.drafts:
            text += f"\n\n{self._about_drafts()} Saving includes them."
        return dialogs.may_discard(self._window, text, lambda: self._save(with_drafts=True))

    def _about_drafts(self) -> str:
        scenes = counted(len(self._lesson.drafts), "scene")
        return f"There are changes to {scenes} that are not yet part of the lesson."

    def _save(self, with_drafts: bool, rename: bool = False) -> bool:
        lesson, kinds = self._lesson, {"IRL Workbench lessons": EXTENSION}
        path = self._files.destination(
            None if rename else lesson.path,
            self.seen_at,
            lambda: self._files.ask_path("Save the Lesson", kinds, save=True, of_lesson=True),
        )
        if path is None:
            return False
        if with_drafts:
            lesson.update(lesson.drafts)
        if not self._files.attempt("Cannot Save", lambda: save_lesson(lesson.lesson(), path)):
            return False
        lesson.mark_saved(path.resolve())
        self.seen_at = self._files.remember(path)
        return True
