"""The drawer below the maps. A page is built the first time that it is opened."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QStackedWidget

from irl_gui.model.session import Session
from irl_gui.pages.basis import BasisPage
from irl_gui.pages.compare import ComparePage
from irl_gui.pages.how_it_works import HowItWorks
from irl_gui.pages.lambda_path import LambdaPage
from irl_gui.pages.learning_curve import CurvePage
from irl_gui.pages.next_start import NextStartPage
from irl_gui.pages.page import Page
from irl_gui.pages.terrain import TerrainPage

_IN_ORDER = (HowItWorks, LambdaPage, ComparePage, BasisPage, TerrainPage, NextStartPage, CurvePage)
PAGES = {page.title: page for page in _IN_ORDER}


class Drawer(QStackedWidget):
    switched = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.hide()
        self.setMinimumHeight(170)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._session = session
        self.pages: dict[str, Page] = {}
        self.open_title: str | None = None

    def open(self, title: str | None) -> None:
        """Show a page, or with None close the drawer."""
        self.open_title = title if title in PAGES else None
        if self.open_title:
            if self.open_title not in self.pages:
                self.pages[self.open_title] = PAGES[self.open_title](self._session)
                self.addWidget(self.pages[self.open_title])
            self.setCurrentWidget(self.pages[self.open_title])
        self.setVisible(self.open_title is not None)
        self.switched.emit()

    def toggle(self, title: str) -> None:
        self.open(None if title == self.open_title else title)
