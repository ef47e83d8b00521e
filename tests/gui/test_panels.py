"""Compare's table, the inspector and the list of episodes."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

import irl_engine as irl
from irl_engine.analysis.comparison import Entry
from irl_engine.analysis.result_tables import comparison_table
from irl_engine.experiments.configuring import configure
from irl_engine.methods import METHODS
from irl_gui.figures.comparison import ComparisonFigure
from irl_gui.model.figure_style import FigureStyle
from irl_gui.pages.score_sheet import score_lines
from tests.gui.drawn import pixels_of
from tests.samples import grid


def test_the_best_scores_are_marked_and_failures_named(qapp, tmp_path):
    outcome = irl.run(irl.load_experiment("book-3x4"))
    first, second, third = list(METHODS)[:3]
    entries = (
        Entry(first, outcome.reward, irl.Scores(0.2, 1, 0, 0.5, log_loss=0.6), 1, verdict="Bad."),
        Entry(second, outcome.reward, irl.Scores(0.9, 1, 0, -2, log_loss=0.7), 1),
        Entry(third, reason="Too large."),
    )
    lines = score_lines(entries, outcome)
    best = {name: [mark.best for mark in marks] for name, marks in lines.items()}
    assert (best["Correlation"], best["Return kept"]) == ([0, 1, 0], [1, 0, 0])
    assert not any(best["Agreement"])
    assert [mark.failing for mark in lines["Explains the expert"]] == ["Bad.", "", ""]
    table = comparison_table(entries)
    assert (0, table.header.index("Log loss")) in table.best
    ComparisonFigure(entries, outcome, FigureStyle(), "").save(tmp_path / "a.svg")
    assert all(
        text in (tmp_path / "a.svg").read_text("utf-8") for text in ("★ 0.900", "✗ no", "Too large")
    )


def test_the_inspector_draws_nine_actions_on_a_small_screen(launch):
    world = grid("...T .... ....", (0, 3, 1), slip=0.2, diagonals=True)
    user = launch(irl.Experiment(replace(world, name="Hall", notes="Long notes. " * 50))).settled()
    inspector = user.space.inspector
    user.hover((1, 2))
    user.until(lambda: inspector.leeway.text())
    QApplication.processEvents()
    foot = inspector.leeway.mapTo(user.space, QPoint(0, inspector.leeway.height()))
    assert foot.y() <= user.space.height()
    forbidden = [move.name for move in inspector.moves.moves if not move.chances]
    assert (len(inspector.moves.moves), forbidden) == (9, ["stay"])
    assert "Q stay" not in inspector.body.text()
    image = pixels_of(inspector.moves.grab().toImage())
    for number, action in enumerate(world.actions[:4]):
        x, y, side, _ = map(int, inspector.moves.tile(number).getRect())
        reds = image[y : y + side // 3 * 3, x : x + side // 3 * 3, 0]
        shades = reds.reshape(3, side // 3, 3, -1).mean(axis=(1, 3))
        assert np.subtract(divmod(shades.argmin(), 3), 1).tolist() == list(action.step)


def test_the_inspector_gives_a_deviation_where_there_is_one(launch):
    user = launch(
        irl.Experiment(grid("..T ...", (0, 2, 1))).with_settings(method="sparse")
    ).settled()
    user.hover((1, 0))
    user.until(lambda: "±" in user.space.inspector.body.text())
    shown = user.space.inspector.body.text().split("±&nbsp;")[1].partition("<")[0]
    assert float(shown) == pytest.approx(user.results.final.fit.uncertainty[3], rel=0.06)


def test_the_episodes_take_the_spare_height_and_their_own_select_all(launch):
    user = launch(configure(irl.load_experiment("book-3x4"), {"episodes": 30})).settled()
    episodes = user.space.setup.demonstrations.list
    user.window.resize(1366, 1200)
    episodes.setFocus()
    user.press("Ctrl+A")
    assert episodes.height() > 400
    assert (len(episodes.selectedIndexes()), user.session.editor.selection) == (30, None)
