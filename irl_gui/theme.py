"""The light and dark colours, and the palette, style sheet and icons made from them."""

from dataclasses import asdict, dataclass
from functools import cache
from string import Template

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer

from irl_engine.support.bundled import RESOURCES

ICONS = RESOURCES / "icons"


@dataclass(frozen=True)
class Theme:
    window: str
    card: str
    text: str
    muted: str
    faint: str
    border: str
    hover: str
    selected: str
    accent: str
    warning: str
    wall: str
    diverging: tuple[str, ...]
    """From the most negative reward, through zero, to the most positive."""
    alert: str = "#ff3d7f"


LIGHT = Theme(
    window="#f4f5f7",
    card="#ffffff",
    text="#1d2330",
    muted="#5c6575",
    faint="#aab1bd",
    border="#d9dde4",
    hover="#e9ecf1",
    selected="#d8e6fb",
    accent="#2468d4",
    warning="#9a5200",
    wall="#69717f",
    diverging=("#b93c0b", "#f4a261", "#f3f4f6", "#7db4e6", "#14529e"),
)
DARK = Theme(
    window="#16191f",
    card="#1f232b",
    text="#e5e8ee",
    muted="#9aa3b2",
    faint="#596170",
    border="#333945",
    hover="#2b303a",
    selected="#26406b",
    accent="#3d82ec",
    warning="#f0b35e",
    wall="#6f7785",
    diverging=("#ffa463", "#b25a25", "#2a2f39", "#2f6db3", "#86c5ff"),
)


def palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    colours = QPalette(QColor(theme.card), QColor(theme.window))
    for colour, roles in (
        (theme.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (theme.card, (role.Base, role.ToolTipBase)),
        (theme.hover, (role.AlternateBase,)),
        (theme.accent, (role.Highlight, role.Link, role.Accent)),
        (theme.muted, (role.PlaceholderText,)),
        ("white", (role.HighlightedText,)),
    ):
        for each in roles:
            colours.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        colours.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.faint))
    return colours


def style_sheet(theme: Theme, points: float) -> str:
    template = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
    sizes = {"size": points, "small": points * 0.9, "large": points * 1.25}
    sizes |= {"caption": points * 1.25, "headline": points * 1.6}
    return template.substitute(asdict(theme), icons=ICONS.as_posix(), **sizes)


@cache
def icon(name: str, theme: Theme) -> QIcon:
    """A line icon in the theme's text colour, at sizes for every common screen density."""
    source = (ICONS / f"{name}.svg").read_bytes().replace(b"currentColor", theme.text.encode())
    renderer, result = QSvgRenderer(QByteArray(source)), QIcon()
    for side in (16, 20, 30, 40, 60):
        pixmap = QPixmap(side, side)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            renderer.render(painter)
        result.addPixmap(pixmap)
    return result


def application_icon() -> QIcon:
    return QIcon(str(ICONS / "irl-workbench.svg"))
