"""Playing value iteration sweep by sweep, two policies step by step, or a posterior's draws."""

from enum import Enum
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from irl_engine.analysis.playback import Sweep, record_sweeps, record_walks
from irl_engine.support.arrays import Floats, Ints
from irl_gui.model.document import Document
from irl_gui.model.results import Results

_KIND = "playback"
_DRAWS, _DRAW_MS = 23, 700
"""A prime, so that even spacing meets every chain."""


class Show(Enum):
    SWEEPS = "Play value iteration"
    WALK = "Play a walk"
    DRAWS = "Play draws"


class Playback(QObject):
    changed = Signal()

    def __init__(self, document: Document, results: Results) -> None:
        super().__init__()
        self.show: Show | None = None
        self.position = 0
        self._document, self._results = document, results
        self._sweeps: tuple[Sweep, ...] = ()
        self._walks: tuple[Ints, ...] = ()
        self._draws: tuple[Floats, ...] = ()
        self._seed = 0
        self._clock = QTimer(self)
        self._clock.timeout.connect(self._advance)
        document.replaced.connect(self.stop)
        document.changed.connect(self._forget)
        results.solved.connect(self._ask)

    @property
    def length(self) -> int:
        return max([len(self._sweeps), len(self._draws), *map(len, self._walks)])

    @property
    def recording(self) -> tuple[Sweep, ...] | tuple[Ints, ...]:
        """All of what is being played."""
        return self._sweeps or self._walks

    @property
    def playing(self) -> bool:
        return self._clock.isActive()

    @property
    def sweep(self) -> Sweep | None:
        return self._sweeps[self.position] if self._sweeps else None

    @property
    def draw(self) -> Floats | None:
        return self._draws[self.position] if self._draws else None

    @property
    def trails(self) -> tuple[Ints, ...]:
        """The expert's and the recovered policy's cells so far."""
        return tuple(walk[: self.position + 1] for walk in self._walks)

    def start(self, show: Show) -> None:
        self.show = show
        self._forget()
        self._ask()

    def stop(self) -> None:
        self._forget()
        self.show = None
        self.changed.emit()

    def toggle(self) -> None:
        if self.playing:
            self._clock.stop()
        elif self.show is Show.WALK and self.position >= self.length - 1:
            self._seed += 1
            self.start(Show.WALK)
        elif self.length:
            self.position %= max(self.length - 1, 1)
            self._clock.start()
        self.changed.emit()

    def scrub(self, position: int) -> None:
        self._clock.stop()
        self.position = min(position, max(self.length - 1, 0))
        self.changed.emit()

    def _forget(self) -> None:
        if self.show:
            self._results.withdraw(_KIND)
            self._clock.stop()
            self._sweeps, self._walks, self._draws, self.position = (), (), (), 0
            self.changed.emit()

    def _ask(self) -> None:
        experiment = self._document.experiment
        if self._results.final and self.show is Show.SWEEPS:
            self._results.ask(_KIND, partial(record_sweeps, experiment), self._take_sweeps)
        elif self._results.final and self.show is Show.WALK:
            self._results.ask(
                _KIND, partial(record_walks, experiment, self._seed), self._take_walks
            )
        elif (outcome := self._results.final) and self.show is Show.DRAWS:
            self._take_draws(outcome.fit.draws)

    def _take_draws(self, draws: Floats | None) -> None:
        if draws is None:
            self.stop()
            self._document.remarked.emit("There are no draws from a posterior to show here.")
            return
        self._draws = tuple(draws[np.unique(np.linspace(0, len(draws) - 1, _DRAWS).astype(int))])
        self._clock.start(_DRAW_MS)
        self.changed.emit()

    def _take_sweeps(self, sweeps: tuple[Sweep, ...]) -> None:
        self._sweeps = sweeps
        self._play()

    def _take_walks(self, walks: tuple[Ints, ...]) -> None:
        self._walks = walks
        self._play()

    def _play(self) -> None:
        # About ten seconds in all, but never too slow or too fast to follow.
        self._clock.start(min(max(10_000 // self.length, 30), 300))
        self.changed.emit()

    def _advance(self) -> None:
        self.position = min(self.position + 1, self.length - 1)
        if self.position == self.length - 1:
            self._clock.stop()
        self.changed.emit()
