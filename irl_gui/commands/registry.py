"""Making menu entries, and listing their shortcuts for the help."""

from collections.abc import Callable
from typing import Any

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

Keys = str | QKeySequence.StandardKey


class Commands:
    def __init__(self, window: QMainWindow) -> None:
        self.window = window
        self.actions: dict[str, QAction] = {}
        """By their text, without mnemonic or ellipsis."""
        self._menus: dict[str, list[str]] = {}

    def menu(self, title: str) -> QMenu:
        return self.window.menuBar().addMenu(title)

    def add(
        self,
        menu: QMenu,
        text: str,
        perform: Callable[[], Any],
        keys: Keys | tuple[Keys, ...] = (),
        help: str = "",
        checkable: bool = False,
    ) -> QAction:
        action = QAction(text, self.window, checkable=checkable, statusTip=help)
        sequences = [QKeySequence(key) for key in (keys if isinstance(keys, tuple) else (keys,))]
        # A key bound twice is ambiguous and does nothing, and standard keys differ by platform.
        action.setShortcuts(list({each.toString(): each for each in sequences if each}.values()))
        action.triggered.connect(lambda: perform())
        menu.addAction(action)
        # The window owns it too, so that its keys work while the menu bar is hidden.
        self.window.addAction(action)
        self.actions[_bare(text)] = action
        self._menus.setdefault(_bare(menu.title()), []).append(_bare(text))
        return action

    def shortcuts(self) -> dict[str, dict[str, str]]:
        """For each menu, what its keys do."""
        native = QKeySequence.SequenceFormat.NativeText
        listing = {
            title: {self.actions[name].shortcut().toString(native): name for name in names}
            for title, names in self._menus.items()
        }
        return {
            title: {k: v for k, v in keys.items() if k}
            for title, keys in listing.items()
            if any(keys)
        }


def _bare(text: str) -> str:
    return text.replace("&", "").rstrip("…")
