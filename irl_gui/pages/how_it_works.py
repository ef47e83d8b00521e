"""The chosen method, explained with the open world's own numbers."""

from functools import partial
from html import escape

from PySide6.QtWidgets import QTextBrowser

from irl_engine.analysis.anatomy import Anatomy, dissect
from irl_engine.experiments.outcome import Forward
from irl_engine.methods.base import Ability
from irl_gui.model.session import Session
from irl_gui.pages.page import Page
from irl_gui.pages.program_text import program_html


class HowItWorks(Page):
    title = "How it works"
    key = "Ctrl+1"
    purpose = "The chosen method, with this world's numbers"

    def __init__(self, session: Session) -> None:
        self.text = QTextBrowser()
        super().__init__(session, self.text)
        self._html = ""

    def refresh(self, forward: Forward) -> None:
        experiment, outcome = forward.experiment, self.session.results.final
        if experiment.kept_reward:
            self.say("No method runs while the reward is kept: it is only planned and scored.")
        elif Ability.LAMBDA in experiment.method.abilities:
            self.session.results.ask(self.title, partial(dissect, experiment), self._take_anatomy)
        elif outcome:
            account = experiment.method.account(outcome.evidence, outcome.fit)
            self._show(
                "".join(f"<p><b>{escape(k)}.</b> {escape(v)}</p>" for k, v in account.items())
            )
        else:
            self.say(self.session.results.status.failure)

    def restyle(self) -> None:
        scrolled = self.text.verticalScrollBar().value()
        style = f".k {{color:{self.session.appearance.theme.muted}}} td {{padding:1px 14px 1px 0}}"
        self.text.setHtml(f"<style>{style}</style>{self._html}")
        self.text.verticalScrollBar().setValue(scrolled)

    def _take_anatomy(self, anatomy: Anatomy) -> None:
        self._show(program_html(anatomy))

    def _show(self, html: str) -> None:
        self._html = html
        self.restyle()
        self.reveal()
