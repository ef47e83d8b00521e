"""The drawer's plots, on paper."""

from collections.abc import Callable, Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication

from irl_gui.maps.lettering import font
from irl_gui.maps.paper import FORMATS, Paper
from irl_gui.model.figure_style import FigureStyle
from irl_gui.widgets.plot import Plot

_PLOT = QSizeF(400, 240)
_TYPE = 12


class Chart(Paper):
    """``draw`` makes the plots afresh for each rendering, since that changes their pens."""

    def __init__(
        self,
        title: str,
        draw: Callable[[], Sequence[Plot]],
        count: int,
        style: FigureStyle,
        caption: str,
    ) -> None:
        width = FORMATS[style.size].width
        self._plots, self._stacked = draw, width is not None and width < count * _PLOT.width()
        across, down = (1, count) if self._stacked else (count, 1)
        wished = QSizeF(_PLOT.width() * across, _PLOT.height() * down)
        super().__init__(title, style, caption, wished)

    def paint(self, painter: QPainter, density: float | None) -> None:
        plots, body = self._plots(), self.body.adjusted(4, 0, -4, -4)
        across, down = (1, len(plots)) if self._stacked else (len(plots), 1)
        size = QSizeF(body.width() / across, body.height() / down).toSize()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for number, plot in enumerate(plots):
            plot.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
            plot.setFont(font(_TYPE))
            plot.fit_type()
            plot.setFixedSize(size)
            plot.show()
            # An axis learns how wide its numbers are only by drawing them.
            for _ in range(2):
                plot.grab()
                QApplication.sendPostedEvents(plot.getPlotItem())
            for item in plot.scene().items():
                _prepare(item, density or 1)
            line, place = divmod(number, across)
            source = QRectF(plot.rect())
            corner = body.x() + place * size.width(), body.y() + line * size.height()
            plot.scene().render(painter, source.translated(*corner), source)
            plot.hide()
            plot.deleteLater()
        painter.restore()


def _prepare(item: Any, density: float) -> None:
    """Symbols become paths. Pens are measured in pixels, so they must grow with the density."""

    def wider(pen: Any) -> Any:
        (pen := pg.mkPen(pen)).setWidthF((pen.widthF() or 1) * density)
        return pen

    if isinstance(item, pg.ScatterPlotItem):
        item.setExportMode(True, {"antialias": True, "resolutionScale": density})
    elif isinstance(item, pg.PlotCurveItem):
        item.setPen(wider(item.opts["pen"]))
    elif isinstance(item, pg.InfiniteLine):
        item.setPen(wider(item.pen))
    elif isinstance(item, pg.AxisItem):
        item.setPen(wider(item.pen()))
        # That has recoloured the label too.
        item.setTextPen(item.textPen())
    elif isinstance(item, pg.LegendItem):
        item.setFlag(item.GraphicsItemFlag.ItemIgnoresTransformations, False)
        # A long legend shrinks, rather than run off the plot.
        room = item.parentItem().width() - item.x()
        item.setScale(min(room / max(item.boundingRect().width(), 1), 1))
    elif isinstance(item, pg.ErrorBarItem | pg.BarGraphItem):
        item.setOpts(pen=wider(item.opts["pen"]))
        # A vector file would stretch hatching with the axes, so hatched bars become hollow.
        if pg.mkBrush(item.opts.get("brush")).style() != Qt.BrushStyle.SolidPattern:
            item.setOpts(brush=pg.mkBrush(None))
