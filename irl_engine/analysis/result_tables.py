"""The numbers behind a comparison, a λ path, a learning curve and terrain weights, as tables."""

from collections.abc import Sequence

from irl_engine.analysis.comparison import Entry
from irl_engine.analysis.lambda_path import LambdaPath
from irl_engine.analysis.learning_curve import LearningCurve
from irl_engine.core.scores import Scores
from irl_engine.experiments.outcome import Outcome
from irl_engine.support.table import Row, Table

_SCORES = {
    "Correlation": "correlation",
    "Agreement": "agreement",
    "Return kept": "return_kept",
    "Explained": "explained",
    "Log loss": "log_loss",
}


def best_entries(entries: Sequence[Entry], score: str) -> set[int]:
    """The places of the best ``score``, as it is printed. If all are alike, none stands out."""
    texts = {n: each.scores.readable().get(score) for n, each in enumerate(entries) if each.scores}
    if score not in _SCORES or len(set(texts.values())) <= 1:
        return set()
    values = {n: getattr(entries[n].scores, _SCORES[score]) for n in texts}
    known = [n for n in texts if values[n] is not None]
    best = (min if score == "Log loss" else max)(known, key=values.__getitem__, default=None)
    return {n for n in known if best is not None and texts[n] == texts[best]}


def comparison_table(entries: Sequence[Entry]) -> Table:
    """A row per entry. Scores that no entry has are left out."""
    names = _known([each.scores for each in entries])
    rows = tuple(
        (each.title, *_values(each.scores, names), each.seconds, _explains(each))
        for each in entries
    )
    best = {(row, n) for n, name in enumerate(names, 1) for row in best_entries(entries, name)}
    return Table(("Method", *names, "Seconds", "Explains the expert"), rows, frozenset(best))


def path_table(path: LambdaPath) -> Table:
    names = _known([each.scores for each in path.points])
    rows = ((each.lam, *_values(each.scores, names), each.nonzero_cells) for each in path.points)
    return Table(("λ", *names, "Non-zero cells"), tuple(rows))


def curve_table(curve: LearningCurve) -> Table:
    names = _known([each.scores for each in curve.trials])
    rows = (
        (each.method, each.episodes, each.seed, *_values(each.scores, names))
        for each in curve.trials
    )
    return Table(("Method", "Episodes", "Seed", *names), tuple(rows))


def weights_table(outcome: Outcome) -> Table:
    return Table(("Terrain", "True", "Learnt", "Deviation"), outcome.terrain_weights)


def _explains(entry: Entry) -> str:
    return "not run" if entry.reason else "no" if entry.verdict else "yes"


def _known(scores: Sequence[Scores | None]) -> list[str]:
    return [name for name in _SCORES if any(_values(each, [name]) != (None,) for each in scores)]


def _values(scores: Scores | None, names: Sequence[str]) -> Row:
    return tuple(getattr(scores or Scores(), _SCORES[name]) for name in names)
