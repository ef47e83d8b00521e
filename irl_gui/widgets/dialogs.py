"""The questions that the window asks. Texts are plain, since they quote users' files."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QMessageBox, QWidget

from irl_engine.support.settings import Settings, Spec
from irl_gui.widgets.basics import column, text_label
from irl_gui.widgets.form import Form

S = TypeVar("S", bound=Settings)
Role = QMessageBox.ButtonRole


def run_dialog(dialog: QDialog) -> bool:
    accepted = dialog.exec() == QDialog.DialogCode.Accepted
    dialog.deleteLater()
    return accepted


def ask(
    parent: QWidget, title: str, text: str, answers: Mapping[str, Role], default: str = ""
) -> str:
    """The answer that was clicked. Enter is ``default`` or else the first, and Esc is the last."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, title, text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = [box.addButton(answer, role) for answer, role in answers.items()]
    box.setDefaultButton(buttons[list(answers).index(default) if default else 0])
    box.setEscapeButton(buttons[-1])
    run_dialog(box)
    return (box.clickedButton() or buttons[-1]).text()


def tell(parent: QWidget, title: str, text: str) -> None:
    ask(parent, title, text, {"OK": Role.AcceptRole})


def may_discard(parent: QWidget, question: str, save: Callable[[], bool]) -> bool:
    """Whether unsaved changes were saved or let go."""
    answers = {"Save": Role.AcceptRole, "Discard": Role.DestructiveRole, "Cancel": Role.RejectRole}
    answer = ask(parent, "Unsaved Changes", question, answers)
    return save() if answer == "Save" else answer == "Discard"


def ask_path(
    parent: QWidget, title: str, kinds: Mapping[str, str], start: Path, save: bool
) -> Path | None:
    """``kinds`` gives each kind of file its extensions, such as ".csv .txt"."""
    filters = {
        f"{name} ({extensions.replace('.', '*.')})": extensions.split()[0]
        for name, extensions in kinds.items()
    }
    kind = next(iter(filters))
    while True:
        dialog = QFileDialog(parent, title, str(start))
        dialog.setNameFilters(list(filters))
        if save:
            dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        else:
            dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.selectNameFilter(kind)
        if not run_dialog(dialog):
            return None
        path = Path(dialog.selectedFiles()[0])
        # Every dialog asks before replacing the file whose name it returns, and only that one.
        # So Qt's default suffix is not used: with GNOME's dialog it is added after the question.
        if not save or path.suffix[1:].isalpha() or os.path.lexists(path):
            return path
        if dialog.selectedNameFilter() in filters:
            kind = dialog.selectedNameFilter()
        start, path = path, path.with_name(path.name + filters[kind])
        if not os.path.lexists(path) or _may_replace(parent, title, path):
            return path


def _may_replace(parent: QWidget, title: str, path: Path) -> bool:
    answers = {"Replace": Role.DestructiveRole, "Cancel": Role.RejectRole}
    text = f"{path.name} already exists in {path.parent}. Replace it?"
    return ask(parent, title, text, answers, default="Cancel") == "Replace"


def form_dialog(parent: QWidget, title: str, *parts: QWidget) -> QDialog:
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setMinimumWidth(parent.fontMetrics().height() * 23)
    standard = QDialogButtonBox.StandardButton
    buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    dialog.setLayout(column(*parts, None, buttons, margin=14, spacing=10))
    return dialog


def ask_settings(
    parent: QWidget, title: str, start: S, remark: Callable[[S], str] = lambda _: ""
) -> S | None:
    """A form for ``start``, with a ``remark`` on the values chosen so far."""

    def changed(changes: dict[str, Any]) -> S:
        return type(start)(**start.settings() | changes)

    changes = ask_values(
        parent,
        title,
        start.specs(),
        lambda changes: changed(changes).applicable(),
        lambda changes: remark(changed(changes)),
    )
    return None if changes is None else changed(changes)


def ask_values(
    parent: QWidget,
    title: str,
    specs: Mapping[str, Spec],
    shown: Callable[[dict[str, Any]], Mapping[str, Any]],
    remark: Callable[[dict[str, Any]], str],
) -> dict[str, Any] | None:
    """What the user changes. ``shown`` gives the values that apply after the changes so far."""
    changes: dict[str, Any] = {}
    form, note = Form(specs), text_label(remark(changes), "muted", wrap=True)

    def take(name: str, value: Any) -> None:
        changes[name] = value
        form.show_values(shown(changes))
        note.setText(remark(changes))

    dialog = form_dialog(parent, title, form, note)
    form.show_values(shown(changes))
    form.edited.connect(take)
    form.refused.connect(note.setText)
    return changes if run_dialog(dialog) else None
