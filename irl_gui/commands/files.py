"""The File menu: opening and saving worlds, without ever losing one."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QMenu

from irl_engine.experiments.experiment import Experiment
from irl_engine.formats.loading import EXTENSIONS, load_experiment, save_experiment
from irl_engine.support.errors import IRLError
from irl_engine.worlds.grid import GridWorld
from irl_gui.commands.registry import Commands
from irl_gui.model.autosave import Orphan
from irl_gui.model.session import Session
from irl_gui.widgets import dialogs
from irl_gui.widgets.dialogs import Role
from irl_gui.widgets.inputs import NumberBox
from irl_gui.widgets.value_popup import ValuePopup

_MOST_RECENT = 10


class Files(QObject):
    def __init__(self, session: Session, commands: Commands, menu: QMenu) -> None:
        super().__init__(commands.window)
        self._session, self._document, self._window = session, session.document, commands.window
        self._seen_at: int | None = None
        """When the open file was last changed, as far as this window knows."""
        commands.add(menu, "&New", self.new, "Ctrl+N")
        commands.add(menu, "&Open…", self.choose_and_open, "Ctrl+O")
        self.recent = menu.addMenu("Open &Recent")
        self.recent.aboutToShow.connect(self._list_recent)
        commands.add(menu, "Recover &Unsaved Work…", partial(self.offer_recovery, asked=True))
        menu.addSeparator()
        commands.add(menu, "&Save", self.save, "Ctrl+S")
        commands.add(menu, "Save &As…", self.save_as, "Ctrl+Shift+S")
        menu.addSeparator()

    def new(self) -> None:
        if self.may_discard():
            self._document.open(Experiment(GridWorld.blank(10, 10)))

    def start(self, experiment: Experiment) -> None:
        """Open an experiment that has no file of its own."""
        if self.may_discard():
            self._move_to(experiment, None)

    def choose_and_open(self) -> None:
        if path := self.ask_path("Open a World", {"Worlds": " ".join(EXTENSIONS)}):
            self.open(path)

    def open(self, path: Path) -> bool:
        """Whether it was opened. A file that is refused leaves the open world as it is."""
        opened = False

        def load() -> None:
            nonlocal opened
            experiment = load_experiment(path)
            if not (opened := self.may_discard()):
                return
            # The open world may just have been saved to this very file.
            if path.resolve() == self._document.path:
                experiment = load_experiment(path)
            # An imported file is not ours to overwrite, so saving asks for a name.
            own = path.suffix.lower() == ".json"
            self._move_to(experiment, path.resolve() if own else None)
            if path.is_file():
                self._remember(path)

        return self.attempt("Cannot Open", load) and opened

    def save(self) -> bool:
        path = self._document.path
        if path is None:
            return self.save_as()
        if path.exists() and path.stat().st_mtime_ns != self._seen_at:
            text = f"{path.name} may have been changed elsewhere since this window read it."
            answers = {
                "Save As…": Role.AcceptRole,
                "Overwrite": Role.DestructiveRole,
                "Cancel": Role.RejectRole,
            }
            answer = dialogs.ask(self._window, "Save", text, answers)
            if answer != "Overwrite":
                return answer != "Cancel" and self.save_as()
        return self._write(path)

    def save_as(self) -> bool:
        path = self.ask_path("Save the World", {"IRL Workbench worlds": ".json"}, save=True)
        return path is not None and self._write(path)

    def may_discard(self) -> bool:
        """Whether the open world may go: it is saved, or the user lets it go."""
        _commit_typing()
        if not self._document.modified:
            return True
        answers = {
            "Save": Role.AcceptRole,
            "Discard": Role.DestructiveRole,
            "Cancel": Role.RejectRole,
        }
        text = f"Save the changes to “{self._document.title[:80]}”?"
        answer = dialogs.ask(self._window, "Unsaved Changes", text, answers)
        return self.save() if answer == "Save" else answer == "Discard"

    def offer_recovery(self, asked: bool = False) -> None:
        found = False
        for orphan in self._session.autosave.orphans():
            found = True
            if self._offer(orphan):
                return
        if asked and not found:
            dialogs.tell(
                self._window, "Recover Unsaved Work", "No window has left unsaved work behind."
            )

    def ask_path(
        self, title: str, kinds: Mapping[str, str], save: bool = False, ending: str = ""
    ) -> Path | None:
        preferences, own = self._session.preferences, self._document.path
        start = own.parent if own else Path(str(preferences.value("folder", str(Path.cwd()))))
        if save:
            stem = own.stem if own else re.sub(r"\W+", "-", self._document.title.lower()).strip("-")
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
        if kept and not experiment.kept_reward and kept.suits(features):
            carried = replace(
                experiment, kept_reward=kept.carried(before.world.features(), features)
            )
            self._document.edit("Bring the kept reward", lambda _: carried)
            self._document.remarked.emit("The kept reward is tested here. Undo leaves it behind.")

    def _write(self, path: Path) -> bool:
        _commit_typing()
        if not self.attempt(
            "Cannot Save", lambda: save_experiment(self._document.experiment, path)
        ):
            return False
        self._document.mark_saved(path.resolve())
        self._remember(path)
        return True

    def _offer(self, orphan: Orphan) -> bool:
        """Whether the work was restored."""
        left = orphan.written.strftime("%d %B at %H:%M")
        try:
            experiment, path = orphan.load()
        except IRLError as error:
            text = f"Unsaved work from {left} in {orphan.file.parent} cannot be read. {error}"
            answers = {"Discard": Role.DestructiveRole, "Later": Role.RejectRole}
        else:
            name = path.name if path else experiment.world.name[:80] or "Untitled"
            event = "had unsaved changes" if orphan.doubt else "ended with unsaved changes"
            text = f"On {left}, IRL Workbench {event} to “{name}”."
            answers = {
                "Restore": Role.AcceptRole,
                "Discard": Role.DestructiveRole,
                "Later": Role.RejectRole,
            }
        if orphan.doubt:
            text += (
                f"\n\nThat window may still be open: {orphan.doubt}. "
                "Its recovery copy stays until you discard it."
            )
        default = "Restore" if "Restore" in answers else "Later"
        answer = dialogs.ask(self._window, "Unsaved Work", text, answers, default)
        restored = answer == "Restore" and self.may_discard()
        if restored:
            self._seen_at = None
            self._document.open(experiment, path, unsaved=True)
        # The old copy goes only once this window has made its own.
        copied = restored and self._session.autosave.write()
        if answer == "Discard" or (copied and not orphan.doubt):
            orphan.file.unlink(missing_ok=True)
        return restored

    def _recent_paths(self) -> list[str]:
        paths = self._session.preferences.value("recent", [], list)
        return list(map(str, paths)) if isinstance(paths, list) else []

    def _remember(self, path: Path) -> None:
        self._seen_at = path.stat().st_mtime_ns
        paths = dict.fromkeys([str(path.resolve()), *self._recent_paths()])
        self._session.preferences.setValue("recent", list(paths)[:_MOST_RECENT])

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in map(Path, self._recent_paths()):
            action = self.recent.addAction(f"{path.name}  ({path.parent})".replace("&", "&&"))
            action.triggered.connect(lambda _=False, path=path: self.open(path))
        if self.recent.isEmpty():
            self.recent.addAction("None yet").setEnabled(False)


def _commit_typing() -> None:
    """A number that is typed but not yet entered is part of the work."""
    if isinstance(box := QApplication.focusWidget(), NumberBox | ValuePopup):
        box.commit()
