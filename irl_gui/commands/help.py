"""The Help menu: the manual, which ships with the program, and the About box."""

import platform
from html import escape
from typing import Any

from PySide6.QtCore import QObject, Qt, QUrl, qVersion
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtWidgets import QDialog, QListWidget, QMenu, QMessageBox, QTextBrowser, QWidget

from irl_engine import __version__
from irl_engine.support.bundled import DOCS
from irl_gui.commands.registry import Commands
from irl_gui.maps.keyboard import MAP_KEYS
from irl_gui.theme import application_icon
from irl_gui.widgets.basics import row
from irl_gui.widgets.dialogs import run_dialog

PAGE_FILES = {
    "Tutorial": "tutorial.md",
    "The window": "window.md",
    "Teaching": "teaching.md",
    "Figures": "figures.md",
    "Methods": "methods.md",
    "Sparse Bayesian": "bayesian.md",
    "Terrain": "terrain.md",
    "Real walkers": "walkers.md",
    "Files": "files.md",
    "Scripting": "scripting.md",
    "Extending": "extending.md",
    "API": "api.md",
    "Glossary": "glossary.md",
    "Recovery": "recovery.md",
    "Benchmarks": "benchmarks.md",
    "Installing": "installing.md",
    "Architecture": "architecture.md",
}
_SHORTCUTS = "Shortcuts"
_PICTURE_WIDTH = 700


class _Browser(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        image, density = QImage(str(DOCS / QUrl(name).path())), self.devicePixelRatioF()
        image = image.scaledToWidth(
            round(_PICTURE_WIDTH * density), Qt.TransformationMode.SmoothTransformation
        )
        image.setDevicePixelRatio(density)
        return image


class Manual(QDialog):
    def __init__(self, parent: QWidget, shortcuts: dict[str, dict[str, str]]) -> None:
        super().__init__(parent)
        self.setWindowTitle("IRL Workbench Manual")
        self._shortcuts = shortcuts
        self.contents = QListWidget()
        self.contents.setMaximumWidth(self.fontMetrics().height() * 9)
        self.contents.addItems([*PAGE_FILES, _SHORTCUTS])
        self.page = _Browser(openLinks=False)
        self.page.document().setDocumentMargin(16)
        self.setLayout(row(self.contents, self.page, margin=10, spacing=10))
        self.contents.currentTextChanged.connect(self._show)
        self.page.anchorClicked.connect(self._follow)
        self.resize(960, 640)

    def turn_to(self, title: str) -> None:
        self.contents.setCurrentRow([*PAGE_FILES, _SHORTCUTS].index(title))

    def _show(self, title: str) -> None:
        if title in PAGE_FILES:
            self.page.setMarkdown((DOCS / PAGE_FILES[title]).read_text(encoding="utf-8"))
            return
        lines = []
        for heading, keys in {"On a map": MAP_KEYS, **self._shortcuts}.items():
            lines.append(f"<tr><td colspan=2><br><b>{heading}</b></td></tr>")
            lines += [
                f"<tr><td>{escape(key)}</td><td>{escape(text)}</td></tr>"
                for key, text in keys.items()
            ]
        self.page.setHtml(f"<h1>Shortcuts</h1><table cellpadding=3>{''.join(lines)}</table>")

    def _follow(self, link: QUrl) -> None:
        for title, file in PAGE_FILES.items():
            if link.fileName() == file:
                self.turn_to(title)


class Help(QObject):
    def __init__(self, commands: Commands, menu: QMenu) -> None:
        super().__init__(commands.window)
        self._commands = commands
        self.manual: Manual | None = None
        commands.add(menu, "&Manual", lambda: self.open("Tutorial"), "F1")
        commands.add(menu, "&Shortcuts", lambda: self.open(_SHORTCUTS), "Ctrl+/")
        commands.add(menu, "&About IRL Workbench", self.about)

    def open(self, title: str) -> None:
        self.manual = self.manual or Manual(self._commands.window, self._commands.shortcuts())
        self.manual.turn_to(title)
        self.manual.show()
        self.manual.raise_()

    def about(self) -> None:
        box = QMessageBox(self._commands.window)
        box.setWindowTitle("About IRL Workbench")
        box.setIconPixmap(application_icon().pixmap(64))
        box.setText(
            f"<h3>IRL Workbench {__version__}</h3>"
            "<p>Paint a gridworld, and see how much of its reward behaviour gives away.</p>"
            "<p>Algorithms 1 to 3 are those of Ng and Russell, ICML 2000.</p>"
            f"<p>Built on Python {platform.python_version()}, Qt {qVersion()} with PySide6, "
            "pyqtgraph, NumPy, SciPy and Clarabel. It makes no network request.</p>"
        )
        run_dialog(box)
