"""The title and caption above the maps: the scene's, or while presenting the world's own."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from irl_gui.model.session import Session
from irl_gui.widgets.basics import action_button, column, row, text_label

_LONGEST = 600
"""Characters. More would push the maps off a small screen."""


class Caption(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(visible=False)
        self._session = session
        self.title, self.place = text_label(style="headline", wrap=True), text_label(style="muted")
        self.text = text_label(style="caption", wrap=True)
        self._heading = row(self.title, self.place)
        self._heading.setStretchFactor(self.title, 1)
        self.setLayout(column(self._heading, self.text, margin=4, spacing=2))
        self._buttons: list[QWidget] = []
        for model in (session.lesson, session.document, session.appearance):
            model.changed.connect(self._show)

    def offer(self, previous: QAction, following: QAction) -> None:
        for action, text in ((previous, "‹ Back"), (following, "Next ›")):
            self._buttons.append(button := action_button(action, text))
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self._heading.addWidget(button)

    def _show(self) -> None:
        lesson, presenting = self._session.lesson, self._session.appearance.presenting
        world, place = self._session.document.experiment.world, ""
        title, text = world.name, world.notes
        if slot := lesson.current:
            title, text = slot.scene.title, slot.scene.caption
            place = f"{lesson.position + 1} of {len(lesson.slots)}"
            place = f"changed · {place}" if lesson.has_draft(slot) and not presenting else place
        elif lesson.slots and not presenting:
            title, text = lesson.title or "Untitled lesson", ""
            place = f"Page Down returns to scene {lesson.position + 1}"
        self.title.setText(" ".join(title[:120].split()))
        self.place.setText(place)
        shown = " ".join(text[:_LONGEST].split()) + "…" * (len(text) > _LONGEST)
        self.text.setText(shown.replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}"))
        self.text.setVisible(bool(text))
        for button in self._buttons:
            button.setVisible(not presenting)
        self.setVisible(bool(title or text or place) and (presenting or bool(lesson.slots)))
