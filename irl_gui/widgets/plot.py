"""A small line plot that follows the theme."""

import pyqtgraph as pg
from PySide6.QtCore import QEvent
from PySide6.QtGui import QFontInfo, QFontMetrics
from PySide6.QtWidgets import QApplication, QGraphicsScene

from irl_gui.theme import Theme

_LINE, _SYMBOL = 2, 6
"""In pixels, at the usual size of type."""


class Plot(pg.PlotWidget):
    def __init__(self, across: str, up: str = "") -> None:
        super().__init__(background=None, enableMenu=False)
        # Qt's index can keep a removed item whose bounds have changed (QTBUG-18021).
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.getPlotItem().setContentsMargins(0, 8, 8, 0)
        self.setAcceptDrops(False)
        self.setLabel("bottom", across)
        if up:
            self.setLabel("left", up)
        for side in ("left", "bottom"):
            self.getAxis(side).enableAutoSIPrefix(False)
            self.getAxis(side).setStyle(maxTickLevel=1, tickLength=3)

    def add_line(self, symbol: str | None = None) -> pg.PlotDataItem:
        return self.plot([], [], antialias=True, symbol=symbol, symbolSize=_SYMBOL, symbolPen=None)

    def restart(self, theme: Theme, across: str, up: str) -> pg.LegendItem:
        """Empty the plot, and return its empty legend."""
        self.getPlotItem().clear()
        self.setLabel("left", up)
        self.setLabel("bottom", across)
        self.showLabel("bottom", bool(across))
        legend = self.addLegend(offset=(8, 1), colCount=5, horSpacing=8)
        legend.clear()
        legend.setLabelTextColor(theme.muted)
        self.restyle(theme)
        return legend

    def restyle(self, theme: Theme) -> None:
        self.setBackground(theme.card)
        for side in ("left", "bottom"):
            self.getAxis(side).setPen(theme.faint)
            self.getAxis(side).setTextPen(theme.muted)
        self.fit_type()

    def fit_type(self) -> None:
        """Give the items the widget's font, and lines to match. They would keep the usual ones."""
        font, height = self.font(), self.fontMetrics().height()
        for side in ("left", "bottom"):
            self.getAxis(side).label.setFont(font)
            self.getAxis(side).setTickFont(font)
        bottom = self.getAxis("bottom")
        bottom.setHeight(height * (1 + bottom.label.isVisible()) + 10)
        growth = max(height / QFontMetrics(QApplication.font()).height(), 1)
        for item in self.scene().items():
            if isinstance(item, pg.TextItem):
                item.setFont(font)
            elif isinstance(item, pg.PlotDataItem) and item.opts["pen"] is not None:
                (pen := pg.mkPen(item.opts["pen"])).setWidthF(_LINE * growth)
                item.setPen(pen)
                item.setSymbolSize(_SYMBOL * growth)
        if legend := self.getPlotItem().legend:
            for _, label in legend.items:
                label.setText(label.text, size=f"{QFontInfo(font).pixelSize()}px")
            legend.updateSize()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and self.plotItem:
            self.fit_type()


def colour_line(line: pg.PlotDataItem, colour: str) -> None:
    line.setPen(pg.mkPen(colour, width=_LINE))
    line.setSymbolBrush(colour)
