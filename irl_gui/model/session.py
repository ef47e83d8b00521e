"""One window's models, made together and handed to every view."""

from pathlib import Path

from PySide6.QtCore import QSettings

from irl_engine.experiments.experiment import Experiment
from irl_gui.model.appearance import Appearance
from irl_gui.model.autosave import Autosave
from irl_gui.model.document import Document
from irl_gui.model.editor import Editor
from irl_gui.model.forecasts import Forecasts
from irl_gui.model.insights import Insights
from irl_gui.model.open_lesson import OpenLesson
from irl_gui.model.playback import Playback
from irl_gui.model.recorder import Recorder
from irl_gui.model.results import Results
from irl_gui.model.shaping import Shaping


class Session:
    """``home`` is the folder that holds the preferences and the recovery copies."""

    def __init__(self, experiment: Experiment, home: Path) -> None:
        self.preferences = QSettings(str(home / "preferences.ini"), QSettings.Format.IniFormat)
        self.appearance = Appearance(self.preferences)
        self.document = Document(experiment)
        self.results = Results(self.document)
        self.editor = Editor(self.document)
        self.recorder = Recorder(self.document)
        self.insights = Insights(self.document, self.results, self.editor)
        self.forecasts = Forecasts(self.results, self.editor)
        self.playback = Playback(self.document, self.results)
        self.shaping = Shaping(self.document, self.results)
        self.lesson = OpenLesson(self.document)
        self.autosave = Autosave(self.document, self.lesson, home / "recovery")

    def close(self) -> None:
        self.playback.stop()
        self.results.shut_down()
        self.autosave.close()
        self.preferences.sync()
