"""The questions that the window asks. Texts are plain, since they quote users' files."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QMessageBox, QWidget

from irl_engine.support.settings import Settings
from irl_gui.widgets.basics import column, text_label
from irl_gui.widgets.form import Form

S = TypeVar("S", bound=Settings)
Role = QMessageBox.ButtonRole


def run_dialog(dialog: QDialog) -> bool:
    accepted = dialog.exec() == QDialog.DialogCode.Accepted
    dialog.deleteLater()
    return accepted


def ask(parent: QWidget, title: str, text: str, answers: Mapping[str, Role]) -> str:
    """The answer that was clicked. The first is the default, and Esc is the last."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, title, text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = [box.addButton(answer, role) for answer, role in answers.items()]
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(buttons[-1])
    run_dialog(box)
    return (box.clickedButton() or buttons[-1]).text()


def tell(parent: QWidget, title: str, text: str) -> None:
    ask(parent, title, text, {"OK": Role.AcceptRole})


def ask_path(
    parent: QWidget, title: str, kinds: Mapping[str, str], start: Path, save: bool
) -> Path | None:
    """``kinds`` gives each kind of file its extensions, such as ".csv .txt"."""
    filters = {
        f"{name} ({extensions.replace('.', '*.')})": extensions.split()[0]
        for name, extensions in kinds.items()
    }
    dialog = QFileDialog(parent, title, str(start))
    dialog.setNameFilters(list(filters))
    if save:
        # The dialog adds the extension itself, so that it asks before overwriting that file.
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(next(iter(filters.values())))
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return Path(dialog.selectedFiles()[0]) if run_dialog(dialog) else None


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
    chosen: Any = start
    form, note = Form(start.specs()), text_label(remark(start), "muted", wrap=True)

    def take(name: str, value: Any) -> None:
        nonlocal chosen
        chosen = replace(chosen, **{name: value})
        form.show_settings(chosen)
        note.setText(remark(chosen))

    dialog = form_dialog(parent, title, form, note)
    form.show_settings(start)
    form.edited.connect(take)
    form.refused.connect(note.setText)
    return chosen if run_dialog(dialog) else None
