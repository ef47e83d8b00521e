"""A small line plot that follows the theme."""

import pyqtgraph as pg
from PySide6.QtCore import QEvent

from irl_gui.theme import Theme


class Plot(pg.PlotWidget):
    def __init__(self, across: str, up: str = "") -> None:
        super().__init__(background=None, enableMenu=False)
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
        return self.plot([], [], antialias=True, symbol=symbol, symbolSize=6, symbolPen=None)

    def restart(self, theme: Theme, across: str, up: str) -> pg.LegendItem:
        """Empty the plot, and return its empty legend."""
        self.getPlotItem().clear()
        self.setLabel("left", up)
        self.setLabel("bottom", across)
        self.showLabel("bottom", bool(across))
        legend = self.addLegend(offset=(8, 1), colCount=5, horSpacing=24)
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
        """Items keep the application's font, unless they are given the widget's."""
        font = self.font()
        for side in ("left", "bottom"):
            self.getAxis(side).label.setFont(font)
            self.getAxis(side).setTickFont(font)
        for item in self.scene().items():
            if isinstance(item, pg.TextItem):
                item.setFont(font)
        if legend := self.getPlotItem().legend:
            for _, label in legend.items:
                label.item.setFont(font)
                label.setText(label.text)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and self.plotItem:
            self.fit_type()


def colour_line(line: pg.PlotDataItem, colour: str) -> None:
    line.setPen(pg.mkPen(colour, width=2))
    line.setSymbolBrush(colour)
