"""The File menu: opening and saving worlds, without ever losing one."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from irl_engine.experiments.experiment import Experiment
from irl_engine.experiments.lesson import Lesson
from irl_engine.formats import lesson_file
from irl_engine.formats.loading import EXTENSIONS, load_experiment, save_experiment
from irl_engine.support.errors import IRLError
from irl_engine.worlds.grid import GridWorld
from irl_gui.commands.lesson_files import LessonFiles
from irl_gui.commands.recovery import ask_about
from irl_gui.commands.registry import Commands
from irl_gui.model.autosave import Orphan
from irl_gui.model.session import Session
from irl_gui.widgets import dialogs
from irl_gui.widgets.dialogs import Role
from irl_gui.widgets.value_popup import commit_typing

_MOST_RECENT = 10


class Files(QObject):
    def __init__(self, session: Session, commands: Commands, menu: QMenu) -> None:
        super().__init__(commands.window)
        self._session, self._document, self._window = session, session.document, commands.window
        self._seen_at: int | None = None
        """When the open file was last changed, as far as this window knows."""
        self.lessons = LessonFiles(session, self._window, self)
        commands.add(menu, "&New", self.new, "Ctrl+N")
        commands.add(menu, "&Open…", self.choose_and_open, "Ctrl+O")
        self.recent = menu.addMenu("Open &Recent")
        self.recent.aboutToShow.connect(self._list_recent)
        commands.add(menu, "Recover &Unsaved Work…", partial(self.offer_recovery, asked=True))
        menu.addSeparator()
        commands.add(menu, "&Save", self.save, "Ctrl+S")
        commands.add(menu, "Save &As…", partial(self.save, rename=True), "Ctrl+Shift+S")
        menu.addSeparator()

    def new(self) -> None:
        if self.may_discard():
            self._document.open(Experiment(GridWorld.blank(10, 10)))

    def start(self, experiment: Experiment) -> None:
        """Open an experiment that has no file of its own."""
        if self.may_discard():
            self._move_to(experiment, None)

    def choose_and_open(self) -> None:
        kinds = {"Worlds and lessons": " ".join((*EXTENSIONS, lesson_file.EXTENSION))}
        if path := self.ask_path("Open a World or a Lesson", kinds):
            self.open(path)

    def open(self, path: Path) -> bool:
        """Whether it was opened. A file that is refused leaves the open world as it is."""
        if lesson_file.is_lesson(path):
            return self.lessons.open(path)
        opened = False

        def load() -> None:
            nonlocal opened
            experiment = load_experiment(path)
            if not (opened := self.may_discard()):
                return
            # The open world may just have been saved to this very file.
            if path.resolve() == self._session.lesson.desk.path:
                experiment = load_experiment(path)
            # An imported file is not ours to overwrite, so saving asks for a name.
            own = path.suffix.lower() == ".json"
            self._move_to(experiment, path.resolve() if own else None)
            if path.is_file():
                self._seen_at = self.remember(path)

        return self.attempt("Cannot Open", load) and opened

    def save(self, rename: bool = False) -> bool:
        """Save what is on screen: the lesson if it is a scene, and otherwise the world."""
        if self._session.lesson.current:
            return self.lessons.save(rename)
        kinds = {"IRL Workbench worlds": ".json"}
        path = self.destination(
            None if rename else self._document.path,
            self._seen_at,
            lambda: self.ask_path("Save the World", kinds, save=True),
        )
        return path is not None and self._write(path)

    def destination(
        self, path: Path | None, seen_at: int | None, choose: Callable[[], Path | None]
    ) -> Path | None:
        """``path``, unless there is none or it has changed since ``seen_at``."""
        if path is None:
            return choose()
        if not path.exists() or path.stat().st_mtime_ns == seen_at:
            return path
        text = f"{path.name} may have been changed elsewhere since this window read it."
        answers = {
            "Save As…": Role.AcceptRole,
            "Overwrite": Role.DestructiveRole,
            "Cancel": Role.RejectRole,
        }
        answer = dialogs.ask(self._window, "Save", text, answers)
        return choose() if answer == "Save As…" else path if answer == "Overwrite" else None

    def may_discard(self) -> bool:
        """Whether the user's own world may go: it is saved, or the user lets it go."""
        commit_typing()
        if not self._session.lesson.desk_unsaved:
            return True
        self._session.lesson.leave()
        text = f"Save the changes to “{self._document.title[:80]}”?"
        return dialogs.may_discard(self._window, text, self.save)

    def may_quit(self) -> bool:
        """A world that has become a scene goes with its lesson, so that is asked about last."""
        return self.may_discard() and self.lessons.may_discard()

    def offer_recovery(self, asked: bool = False) -> None:
        """A world and a lesson can be open together, so one of each may be restored."""
        found, restored = False, set[str]()
        for orphan in self._session.autosave.orphans():
            found = True
            if orphan.file.suffix not in restored and self._offer(orphan):
                restored.add(orphan.file.suffix)
        if asked and not found:
            dialogs.tell(
                self._window, "Recover Unsaved Work", "No window has left unsaved work behind."
            )

    def ask_path(
        self,
        title: str,
        kinds: Mapping[str, str],
        save: bool = False,
        ending: str = "",
        of_lesson: bool = False,
    ) -> Path | None:
        preferences, lesson = self._session.preferences, self._session.lesson
        own, name = self._document.path, self._document.title
        if of_lesson:
            own, name = lesson.path, lesson.title or "lesson"
        start = own.parent if own else Path(str(preferences.value("folder", str(Path.cwd()))))
        if save:
            stem = own.stem if own else re.sub(r"\W+", "-", name.lower()).strip("-")
            start /= (stem[:60] or "world") + ending
        if path := dialogs.ask_path(self._window, title, kinds, start, save):
            preferences.setValue("folder", str(path.parent))
        return path

    def attempt(self, title: str, work: Callable[[], object]) -> bool:
        """Do something with a file, and tell the user why if it fails."""
        try:
            work()
        except IRLError as error:
            dialogs.tell(self._window, title, str(error))
        except OSError as error:
            dialogs.tell(self._window, title, f"{error.filename}: {error.strerror}")
        else:
            return True
        return False

    def _move_to(self, experiment: Experiment, path: Path | None) -> None:
        """A kept reward comes along to a world that it can say something about."""
        before = self._document.experiment
        self._document.open(experiment, path)
        kept, features = before.kept_reward, experiment.world.features()
        taken = experiment.kept_reward or experiment.challenge
        if kept and not (kept.guessed or taken) and kept.suits(features):
            carried = replace(
                experiment, kept_reward=kept.carried(before.world.features(), features)
            )
            self._document.edit("Bring the kept reward", lambda _: carried)
            self._document.remarked.emit("The kept reward is tested here. Undo leaves it behind.")

    def _write(self, path: Path) -> bool:
        commit_typing()
        if not self.attempt(
            "Cannot Save", lambda: save_experiment(self._document.experiment, path)
        ):
            return False
        self._document.mark_saved(path.resolve())
        self._seen_at = self.remember(path)
        return True

    def _offer(self, orphan: Orphan) -> bool:
        """Whether the work was restored."""
        if not (wanted := ask_about(orphan, self._window)):
            return False
        work, path = wanted
        if not (self.lessons if isinstance(work, Lesson) else self).may_discard():
            return False
        if isinstance(work, Lesson):
            self.lessons.seen_at = None
            self._session.lesson.open(work, path, unsaved=True)
        else:
            self._seen_at = None
            self._document.open(work, path, unsaved=True)
        # The old copy goes only once this window has made its own.
        if self._session.autosave.write() and not orphan.doubt:
            orphan.file.unlink(missing_ok=True)
        return True

    def _recent_paths(self) -> list[str]:
        paths = self._session.preferences.value("recent", [], list)
        return list(map(str, paths)) if isinstance(paths, list) else []

    def remember(self, path: Path) -> int:
        """Put it among the recent files, and return when it was last changed."""
        paths = dict.fromkeys([str(path.resolve()), *self._recent_paths()])
        self._session.preferences.setValue("recent", list(paths)[:_MOST_RECENT])
        return path.stat().st_mtime_ns

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in map(Path, self._recent_paths()):
            action = self.recent.addAction(f"{path.name}  ({path.parent})".replace("&", "&&"))
            action.triggered.connect(lambda _=False, path=path: self.open(path))
        if self.recent.isEmpty():
            self.recent.addAction("None yet").setEnabled(False)
