"""Everything about one cell: the hovered one, or else the current one."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLabel, QWidget

from irl_engine.analysis.derived import expert_margins, mean_step, successors
from irl_engine.core.planning import Plan
from irl_engine.experiments.outcome import Forward, Outcome
from irl_engine.worlds.actions import GRID_ACTIONS
from irl_engine.worlds.base import Cell, Tile, World
from irl_engine.worlds.continuous import ContinuousWorld
from irl_engine.worlds.grid import GridWorld
from irl_gui.model.session import Session
from irl_gui.text import number
from irl_gui.widgets.basics import column, text_label

_ARROWS = {action.step: action.symbol for action in GRID_ACTIONS}
_REFRESH_MS = 40


class Inspector(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.heading = text_label(style="heading")
        self.body = QLabel(wordWrap=True, textFormat=Qt.TextFormat.RichText)
        self.setLayout(column(self.heading, self.body))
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
        if cell is None:
            self.body.setText(f"<span style='color:{muted}'>Point at a cell to inspect it.</span>")
            return
        forward = results.forward
        state = int(forward.experiment.world.states_at(cell)[0]) if forward else -1
        parts = []
        if forward and state >= 0:
            parts = [_comparison(forward, state), _successors(forward, state), self._leeway(cell)]
        recovered = isinstance(forward, Outcome)
        self.body.setEnabled(
            results.status.outcome.current if recovered else results.status.forward.current
        )
        self.body.setText(
            f"<style>.k {{color:{muted}}} p {{margin:8px 0 2px}}</style>" + "".join(parts)
        )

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
        return f"<p>The optimal actions stay optimal {verdict}.{remark}</p>"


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
    names = ["", "Reward R", "Value V"]
    if not forward.mdp.terminal[state]:
        names += [f"Q {action.name}" for action in forward.experiment.world.actions] + ["Margin"]
    columns = []
    if forward.has_truth:
        columns.append(_figures("True", forward, forward.reward[state], forward.plan, state))
    if isinstance(forward, Outcome):
        reward = forward.fit.reward[state]
        columns.append(_figures("Recovered", forward, reward, forward.recovered_plan, state))
    lines = (
        f"<tr><td class=k>{name}</td>"
        + "".join(f"<td align=right>{each[n]}</td>" for each in columns)
        for n, name in enumerate(names)
    )
    return f"<table width=100% cellspacing=1>{''.join(lines)}</table>"


def _figures(title: str, forward: Forward, reward: float, plan: Plan, state: int) -> list[str]:
    q_values = plan.q_values[state]
    best = plan.optimal_actions[state]
    return [
        f"<span class=k>{title}</span>",
        number(reward, 4),
        number(plan.values[state], 4),
        *(
            f"<b>{number(q, 4)}</b>" if top else number(q, 4)
            for q, top in zip(q_values, best, strict=True)
        ),
        number(expert_margins(forward, plan, slice(state, state + 1))[0]),
    ]


def _successors(forward: Forward, state: int) -> str:
    mdp, world, untried = forward.mdp, forward.experiment.world, forward.evidence.untried
    if mdp.terminal[state]:
        return "<p class=k>The episode ends here.</p>"
    lines = []
    for index, action in enumerate(world.actions):
        moves = successors(mdp, state, index)
        if isinstance(world, ContinuousWorld):
            text = _drift(*mean_step(mdp, state, index)) if moves else "ends the episode"
        else:
            text = " ".join(f"{_ARROWS[step]}{100 * chance:.3g}" for chance, step in moves)
        never = " <i>(never tried)</i>" if untried is not None and untried[state, index] else ""
        lines.append(f"<tr><td class=k>{action.name}&nbsp;</td><td>{text}{never}</td>")
    heading = (
        "Each action moves, on average"
        if isinstance(world, ContinuousWorld)
        else "Where each action leads, in %"
    )
    return f"<p class=k>{heading}</p><table cellspacing=1>{''.join(lines)}</table>"


def _drift(down: float, right: float) -> str:
    across, upright = "→" if right >= 0 else "←", "↓" if down > 0 else "↑"
    return f"{across}{abs(right):.1f} {upright}{abs(down):.1f} cells"
