"""Offering the work that an earlier window left unsaved."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from irl_engine.experiments.lesson import Lesson
from irl_engine.support.errors import IRLError
from irl_gui.model.autosave import Orphan, Work
from irl_gui.widgets import dialogs
from irl_gui.widgets.dialogs import Role


def ask_about(orphan: Orphan, window: QWidget) -> tuple[Work, Path | None] | None:
    """The work and the file that it came from, if the user wants it back. Discard deletes it."""
    left = orphan.written.strftime("%d %B at %H:%M")
    answers = {"Discard": Role.DestructiveRole, "Later": Role.RejectRole}
    try:
        work, path = orphan.load()
    except IRLError as error:
        text = f"Unsaved work from {left} in {orphan.file.parent} cannot be read. {error}"
    else:
        kind, name = (
            ("the lesson ", work.title) if isinstance(work, Lesson) else ("", work.world.name)
        )
        name = path.name if path else name[:80] or "Untitled"
        event = "had unsaved changes" if orphan.doubt else "ended with unsaved changes"
        text = f"On {left}, IRL Workbench {event} to {kind}“{name}”."
        answers = {"Restore": Role.AcceptRole} | answers
    if orphan.doubt:
        text += (
            f"\n\nThat window may still be open: {orphan.doubt}. "
            "Its recovery copy stays until you discard it."
        )
    default = "Restore" if "Restore" in answers else "Later"
    answer = dialogs.ask(window, "Unsaved Work", text, answers, default)
    if answer == "Discard":
        orphan.file.unlink(missing_ok=True)
    return (work, path) if answer == "Restore" else None
