"""Which theme is in force, and whether the type is large."""

from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtGui import QGuiApplication

from irl_gui.theme import DARK, LIGHT, Theme

SCHEMES = {"system": "Follow the System", "light": "Light", "dark": "Dark"}
_PRESENTING_SCALE = 1.45


class Appearance(QObject):
    changed = Signal()

    def __init__(self, preferences: QSettings) -> None:
        super().__init__()
        self._preferences = preferences
        self.scheme = str(preferences.value("theme", "system"))
        self.presenting = False
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.changed)

    @property
    def theme(self) -> Theme:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        return {"light": LIGHT, "dark": DARK}.get(self.scheme, DARK if system_is_dark else LIGHT)

    @property
    def scale(self) -> float:
        return _PRESENTING_SCALE if self.presenting else 1.0

    def choose(self, scheme: str) -> None:
        self.scheme = scheme
        self._preferences.setValue("theme", scheme)
        self.changed.emit()

    def present(self, on: bool) -> None:
        self.presenting = on
        self.changed.emit()
