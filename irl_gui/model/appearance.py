"""Which theme is in force, and whether the type is large."""

from PySide6.QtCore import QObject, QSettings, QSize, Qt, Signal
from PySide6.QtGui import QGuiApplication

from irl_gui.theme import DARK, LIGHT, Theme

SCHEMES = {"system": "Follow the System", "light": "Light", "dark": "Dark"}
_PRESENTING_SCALE = 1.4
_SMALLEST_PROJECTOR = QSize(1024, 768)
"""Type is that much larger here, and on larger screens keeps its share of the picture."""


class Appearance(QObject):
    changed = Signal()

    def __init__(self, preferences: QSettings) -> None:
        super().__init__()
        self._preferences = preferences
        self.scheme = str(preferences.value("theme", "system"))
        self.presenting = False
        self.scale = 1.0
        """Of all type."""
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.changed)

    @property
    def theme(self) -> Theme:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        return {"light": LIGHT, "dark": DARK}.get(self.scheme, DARK if system_is_dark else LIGHT)

    def choose(self, scheme: str) -> None:
        self.scheme = scheme
        self._preferences.setValue("theme", scheme)
        self.changed.emit()

    def present(self, on: bool, screen: QSize = _SMALLEST_PROJECTOR) -> None:
        fitted = _SMALLEST_PROJECTOR.scaled(screen, Qt.AspectRatioMode.KeepAspectRatio)
        growth = fitted.height() / _SMALLEST_PROJECTOR.height()
        self.presenting, self.scale = on, max(_PRESENTING_SCALE * growth, 1) if on else 1.0
        self.changed.emit()
