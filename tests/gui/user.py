"""Drives a real window with mouse and key events."""

from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QEvent, QMetaObject, QMimeData, QPoint, QPointF, QRect, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit, QMessageBox

from irl_gui.model.session import Session
from irl_gui.window import MainWindow
from tests.samples import rows_of

LEFT, MIDDLE, RIGHT = (getattr(Qt.MouseButton, f"{n}Button") for n in ("Left", "Middle", "Right"))


class User:
    def __init__(self, qtbot, experiment, home):
        self.qtbot, self.session = qtbot, Session(experiment, home)
        self.document, self.results = self.session.document, self.session.results
        self.window = MainWindow(self.session)
        self.space, self.cards = self.window.workspace, self.window.workspace.board.cards
        self.window.resize(1366, 700)
        self.window.show()
        self.activate()

    def activate(self):
        QApplication.processEvents()
        self.window.activateWindow()
        QApplication.processEvents()
        assert QTest.qWaitForWindowActive(self.window)

    def quit(self):
        self.session.close()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    @property
    def world(self):
        return self.document.experiment.world

    @property
    def rows(self):
        return rows_of(self.world)

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=20_000)

    def settled(self):
        self.until(lambda: not self.results.busy and not self.session.insights.pending)
        return self

    def point(self, cell, card=0):
        return self.cards[card].view.frame.point(cell[0] + 0.5, cell[1] + 0.5).toPoint()

    def hover(self, cell, card=0):
        # Through the window, so that the event does not depend on a real pointer.
        place = self.cards[card].view.viewport().mapTo(self.window, self.point(cell, card))
        if QRect(QPoint(), self.window.windowHandle().size()).contains(place):
            QTest.mouseMove(self.window.windowHandle(), place)

    def drag(self, *cells, card=0, button=LEFT):
        points = [self.point(cell, card) for cell in cells]
        self.drag_over(self.cards[card].view.viewport(), points, button)

    def drag_over(self, widget, points, button=LEFT):
        QTest.mousePress(widget, button, pos=points[0])
        for point in points[1:]:
            QTest.mouseMove(widget, point)
        QTest.mouseRelease(widget, button, pos=points[-1])

    def slide(self, slider, *shares):
        xs = (round(slider.x_of(share * slider.maximum())) for share in shares)
        self.drag_over(slider, [QPoint(x, slider.height() // 2) for x in xs])

    def wheel(self, cell, notches):
        where, still = QPointF(self.point(cell)), (Qt.MouseButton.NoButton, Qt.KeyboardModifier(0))
        turn = QPoint(0, 120 * notches)
        event = QWheelEvent(where, where, QPoint(), turn, *still, Qt.ScrollPhase(0), False)
        QApplication.sendEvent(self.cards[0].view.viewport(), event)

    def press(self, keys):
        for key in keys.split():
            self.activate()
            combination = QKeySequence(key)[0]
            target = self.window.focusWidget() or self.window
            QTest.keyClick(target, combination.key(), combination.keyboardModifiers())

    def click(self, button):
        assert button.isVisible()
        QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))

    def type_into(self, box, text):
        box.setFocus()
        box.selectAll()
        QTest.keyClicks(box, str(text))
        QTest.keyClick(box, Qt.Key.Key_Return)

    def choose(self, choice, value):
        choice.showPopup()
        choice.view().setCurrentIndex(choice.model().index(choice.findData(value), 0))
        QTest.keyClick(choice.view(), Qt.Key.Key_Return)
        choice.hidePopup()
        self.activate()

    @contextmanager
    def answering(self, *answers):
        """Each dialog that opens gets the next answer: a button's text, a path or a function.

        Yields the texts of the message boxes among them.
        """
        waiting, texts, timer = list(answers), [], QTimer(interval=5)

        def answer():
            if dialog := QApplication.activeModalWidget():
                if isinstance(dialog, QMessageBox):
                    texts.append(dialog.text())
                try:
                    self.reply(dialog, waiting.pop(0))
                except Exception:
                    dialog.reject()
                    raise

        timer.timeout.connect(answer)
        timer.start()
        try:
            yield texts
            self.until(lambda: not waiting)
        finally:
            timer.stop()
        self.activate()

    def drop(self, *paths):
        files = QMimeData()
        files.setUrls([QUrl.fromLocalFile(path) for path in paths])
        copying, unmodified = Qt.DropAction.CopyAction, Qt.KeyboardModifier.NoModifier
        self.window.dropEvent(QDropEvent(QPointF(), copying, files, LEFT, unmodified))

    def reply(self, dialog, answer):
        if callable(answer):
            answer(dialog)
        elif isinstance(answer, Path):
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(answer))
            # Later, as the dialog may ask a question that this same timer has to answer.
            QMetaObject.invokeMethod(dialog, "accept", Qt.ConnectionType.QueuedConnection)
        else:
            buttons = {b.text().replace("&", ""): b for b in dialog.findChildren(QAbstractButton)}
            QTest.mouseClick(buttons[answer], LEFT)
