"""Everything about one cell: the hovered one, or else the current one."""

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QLabel, QWidget

from irl_engine.analysis.derived import expert_margins, mean_step, successors
from irl_engine.core.planning import TIE_TOLERANCE, Plan
from irl_engine.experiments.outcome import Forward, Outcome
from irl_engine.worlds.base import Cell, Tile, World
from irl_engine.worlds.grid import GridWorld
from irl_gui.model.session import Session
from irl_gui.panels.moves import MovesPicture, moves_from
from irl_gui.text import number
from irl_gui.widgets.basics import column, text_label

_MOST_Q_VALUES = 5
"""More lines would not fit a 768-pixel screen. The maps of Q-values have them all."""
_REFRESH_MS = 40


class Inspector(QWidget):
    refreshed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.heading = text_label(style="heading")
        self.body = QLabel(wordWrap=True, textFormat=Qt.TextFormat.RichText)
        self.moves = MovesPicture()
        self.leeway = QLabel(wordWrap=True, textFormat=Qt.TextFormat.RichText)
        self.setLayout(column(self.heading, self.body, self.moves, self.leeway, spacing=3))
        # Laying out rich text is slow, so a fast mouse must not ask for it at every cell.
        self._refresh = QTimer(self, singleShot=True, interval=_REFRESH_MS)
        self._refresh.timeout.connect(self._show)
        editor = session.editor
        for model in (session.results, session.insights, session.appearance):
            model.changed.connect(self._schedule)
        editor.marks_changed.connect(self._schedule)
        editor.cursor_changed.connect(self._schedule)
        self._show()

    def _schedule(self) -> None:
        if not self._refresh.isActive():
            self._refresh.start()

    def _show(self) -> None:
        session = self._session
        results, editor = session.results, session.editor
        cell, muted = editor.inspected, session.appearance.theme.muted
        self.heading.setText(_title(session.document.experiment.world, cell) if cell else "Cell")
        forward = results.forward
        state = int(forward.experiment.world.states_at(cell)[0]) if forward and cell else -1
        text, moves, leeway = (
            "<span class=k>Point at a cell to inspect it.</span>" * (not cell),
            [],
            "",
        )
        if forward and cell and state >= 0:
            text = _comparison(forward, state) + _destinations(forward, state)
            leeway = self._leeway(cell)
            if isinstance(forward.experiment.world, GridWorld) and not forward.mdp.terminal[state]:
                moves = moves_from(forward, state)
        freshness = (
            results.status.outcome if isinstance(forward, Outcome) else results.status.forward
        )
        self.body.setEnabled(freshness.current)
        self.body.setText(f"<style>.k {{color:{muted}}} p {{margin:6px 0 0}}</style>{text}")
        self.moves.show_moves(moves, session.appearance.theme)
        self.leeway.setText(leeway)
        self.refreshed.emit()

    def _leeway(self, cell: Cell) -> str:
        insights = self._session.insights
        idle = insights.idle is not None and insights.idle[cell]
        remark = " Erasing it would change nothing." if idle else ""
        if insights.range is None:
            return ""
        low, high = (number(end, 4) for end in insights.range)
        if insights.range[0] == insights.range[1]:
            verdict = f"only with a reward of <b>{low}</b> here: any change would break a tie"
        else:
            verdict = f"for any reward here from <b>{low}</b> to <b>{high}</b>"
        return f"The optimal actions stay optimal {verdict}.{remark}"


def _title(world: World, cell: Cell) -> str:
    if world.axes:
        (across, up), (rows, columns) = world.axes, world.shape
        x, y = across.at((cell[1] + 0.5) / columns), up.at(1 - (cell[0] + 0.5) / rows)
        return f"{across.name} {x:.2f}, {up.name} {y:.3f}"
    tile = Tile(world.tiles[cell])
    parts = [f"Cell {cell}", "" if tile is Tile.FLOOR else tile.name.lower()]
    if isinstance(world, GridWorld):
        parts += [each.name[:20] for each in world.terrains if each.code == world.terrain_map[cell]]
    return ", ".join(filter(None, parts))


def _comparison(forward: Forward, state: int) -> str:
    """A column for the true reward and one for the recovered, as far as each is known."""
    columns: list[tuple[str, str, Plan]] = []
    if forward.has_truth:
        columns.append(("True", number(forward.reward[state], 4), forward.plan))
    if isinstance(forward, Outcome):
        fit, title = forward.fit, "Guessed" if forward.experiment.challenge else "Recovered"
        reward = number(fit.reward[state], 4)
        if fit.uncertainty is not None:
            reward = (
                f"{number(fit.reward[state], 2)}&nbsp;±&nbsp;{number(fit.uncertainty[state], 2)}"
            )
        columns.append((title, reward, forward.recovered_plan))
    lines = {
        "": [f"<span class=k>{title}</span>" for title, _, _ in columns],
        "Reward R": [reward for _, reward, _ in columns],
        "Value V": [number(plan.values[state], 4) for *_, plan in columns],
    }
    if (plans := [plan for *_, plan in columns]) and not forward.mdp.terminal[state]:
        for action in _leading_actions(forward, plans, state):
            name = f"Q {forward.experiment.world.actions[action].name}"
            lines[name] = [_q_value(plan, state, action) for plan in plans]
        lines["Margin"] = [_margin(forward, plan, state) for plan in plans]
    rows = (
        f"<tr><td class=k>{name}</td>" + "".join(f"<td align=right>{each}</td>" for each in texts)
        for name, texts in lines.items()
    )
    return f"<table width=100% cellspacing=0>{''.join(rows)}</table>"


def _leading_actions(forward: Forward, plans: list[Plan], state: int) -> list[int]:
    """The allowed ones. Of many, those that rank highest under either reward."""
    ranks = np.min([(-plan.advantages[state]).argsort().argsort() for plan in plans], axis=0)
    allowed = np.flatnonzero(forward.mdp.allowed[state]).tolist()
    return sorted(sorted(allowed, key=ranks.__getitem__)[:_MOST_Q_VALUES])


def _q_value(plan: Plan, state: int, action: int) -> str:
    text = number(plan.q_values[state, action], 4)
    return f"<b>{text}</b>" if plan.optimal_actions[state, action] else text


def _margin(forward: Forward, plan: Plan, state: int) -> str:
    """A tie is 0, and not its rounding error."""
    margin = expert_margins(forward, plan, slice(state, state + 1))[0]
    return number(0 if abs(margin) <= TIE_TOLERANCE * plan.scale[state] else margin)


def _destinations(forward: Forward, state: int) -> str:
    """A step in a continuous world crosses many cells, so it is given in words."""
    mdp, world = forward.mdp, forward.experiment.world
    if mdp.terminal[state]:
        return "<p class=k>The episode ends here.</p>"
    if isinstance(world, GridWorld):
        return "<p class=k>Where each action leads, in %</p>"
    lines = []
    for index, action in enumerate(world.actions):
        goes_on = successors(mdp, state, index)
        text = _drift(*mean_step(mdp, state, index)) if goes_on else "ends the episode"
        lines.append(f"<tr><td class=k>{action.name}&nbsp;</td><td>{text}</td>")
    return f"<p class=k>Each action moves, on average</p><table>{''.join(lines)}</table>"


def _drift(down: float, right: float) -> str:
    across, upright = "→" if right >= 0 else "←", "↓" if down > 0 else "↑"
    return f"{across}{abs(right):.1f} {upright}{abs(down):.1f} cells"
