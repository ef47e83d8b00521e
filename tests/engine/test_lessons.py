"""The lesson file, and the claims of the lesson that ships."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import irl_engine as irl
from irl_engine.analysis.shaping import shape, shaped_reward
from irl_engine.editing.painting import Ink, erase, paint
from irl_engine.experiments.guessing import reveal_truth
from irl_engine.formats.lesson_file import load_lesson, save_lesson
from irl_engine.support.bundled import LESSON

EVERY_KEY = Path(__file__).parents[1] / "data" / "every-key.lesson"


def test_a_lesson_with_every_key_opens_whole_and_saves_whole(tmp_path):
    lesson = load_lesson(EVERY_KEY)
    first, second = lesson.scenes
    assert (lesson.title, lesson.extras) == ("Every key", {"course": {"week": 3}})
    assert (first.title, first.caption) == (
        "A corridor, λ = 0.5",
        "Two lines,\nand <b>no</b> markup.",
    )
    assert (len(first.controls), first.view["shaping"], first.draft.world.n_states) == (10, 0.25, 3)
    assert (first.experiment.method.lam, first.experiment.kept_reward.guessed) == (0.5, True)
    assert second.experiment.challenge.truth.world.rewards.tolist() == [[0, 0, 7]]
    save_lesson(lesson, tmp_path / "a.lesson")
    assert load_lesson(tmp_path / "a.lesson") == lesson


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data.update(version=2), "newer IRL Workbench"),
        (lambda data: data.update(format="irl-world"), "not a lesson file"),
        (lambda data: data.update(scenes=[]), "from 1 to 200 scenes"),
        (lambda data: data["scenes"][1].pop("world"), 'scene 2: "world" is missing'),
        (lambda data: data["scenes"][0].update(captoin=""), "scene 1: .*captoin"),
        (lambda data: data["scenes"][0].update(controls=["slips"]), "'slips' is not a control"),
        (lambda data: data["scenes"][1]["world"].update(slip=2), "scene 2: slip must be"),
    ],
)
def test_a_damaged_lesson_is_refused_with_its_cause(tmp_path, damage, cause):
    damage(data := json.loads(EVERY_KEY.read_text(encoding="utf-8")))
    (path := tmp_path / "a.lesson").write_text(json.dumps(data))
    with pytest.raises(irl.InputError, match=cause):
        load_lesson(path)


def test_a_lesson_that_could_not_be_opened_again_is_not_written(tmp_path, monkeypatch):
    monkeypatch.setattr("irl_engine.formats.lesson_file.MAX_BYTES", 1000)
    with pytest.raises(irl.InputError, match="larger than the limit"):
        save_lesson(load_lesson(EVERY_KEY), tmp_path / "a.lesson")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("settings", [{}, {"slip_model": "sideways"}, {"diagonals": True}])
def test_any_potential_lowers_every_q_value_by_itself(settings):
    world = irl.load_experiment("courtyard").with_settings(**settings).world
    mdp, reward = world.mdp(), world.state_rewards()
    potential = np.random.default_rng(0).normal(size=world.n_states)
    shaped = irl.value_iteration(mdp, shaped_reward(mdp, reward, potential))
    plain = irl.value_iteration(mdp, reward)
    assert shaped.q_values == pytest.approx(plain.q_values - potential[:, None])


SCENES = {scene.title: scene.experiment for scene in load_lesson(LESSON).scenes}
CLAIMS = {}


def claim(title):
    return lambda check: CLAIMS.setdefault(title, check)


@pytest.mark.parametrize("title", SCENES)
def test_the_caption_is_true(title):
    CLAIMS[title](SCENES[title], irl.run(SCENES[title]))


def only(experiment, *cells):
    mask = np.zeros(experiment.world.shape, bool)
    mask[tuple(np.transpose(cells))] = True
    return mask


def arrows(experiment):
    world = experiment.world
    return irl.value_iteration(world.mdp(), world.state_rewards()).optimal_actions


def recovered(outcome):
    return outcome.experiment.world.to_grid(outcome.fit.reward)


def time_on(name, outcome):
    features = outcome.experiment.world.features()
    visits = outcome.recovered_visits
    return visits[features.terrain == features.names.index(name)].sum() / visits.sum()


@claim("From a reward to behaviour")
def _(scene, outcome):
    assert np.sign(outcome.reward[outcome.reward != 0]).tolist() == [1, -1, 1]
    assert (arrows(paint(scene, only(scene, (1, 1)), Ink())) != arrows(scene)).any()


@claim("Now run it backwards")
def _(scene, outcome):
    grid = recovered(outcome)
    assert np.argwhere(grid > 0.5).tolist() == np.argwhere(scene.world.rewards > 0).tolist()
    assert abs(grid[scene.world.rewards < 0]) < 0.1


@claim("Two rewards, one behaviour")
def _(scene, outcome):
    assert (np.diff(scene.world.rewards, axis=0) < 0).all()
    assert np.count_nonzero(outcome.fit.reward) == 1
    assert outcome.scores.correlation < 0.3
    assert (outcome.recovered_plan.optimal_actions == arrows(scene)).all()


@claim("What behaviour hides")
def _(scene, outcome):
    assert scene.world.rewards[2, 2] < 0
    assert (arrows(erase(scene, only(scene, (2, 2)))) == arrows(scene)).all()
    assert (arrows(erase(scene, only(scene, (4, 6)))) != arrows(scene)).any()


@claim("Shaping changes the reward, and no arrow")
def _(scene, outcome):
    for height in (0.05, 0.5, 1):
        shaped = shape(scene, height)
        assert np.abs(shaped.reward - outcome.reward[:, None]).max() > height / 2
        assert np.abs(shaped.plan.values - outcome.plan.values).max() > height / 2
        assert (shaped.plan.optimal_actions == arrows(scene)).all()
        assert not shaped.changed.any()
    assert replace(shaped, plan=irl.value_iteration(outcome.mdp, -outcome.reward)).changed.any()


@claim("A linear program picks one")
def _(scene, outcome):
    assert (scene.method.lam, outcome.contradictions.any()) == (0, False)
    assert np.ptp(outcome.fit.reward[outcome.reward == 0]) > 1


@claim("λ asks for a simple reward")
def _(scene, outcome):
    nearly = irl.run(scene.with_settings(lam=0.95 * outcome.fit.critical_lambda))
    assert outcome.scores.correlation < 0.7 < 0.99 < nearly.scores.correlation


@claim("Every λ at once")
def _(scene, outcome):
    path = irl.lambda_path(scene)
    cells = [point.nonzero_cells for point in path.points]
    best = max(path.points, key=lambda point: point.scores.correlation or 0)
    assert cells == sorted(cells, reverse=True)
    assert cells[-1] == 0 < cells[0]
    assert 0.7 < best.lam / path.critical_lambda < 1


@claim("The λ = 10 trap")
def _(scene, outcome):
    assert scene.method.lam == 10 > 5 * outcome.fit.critical_lambda
    assert not outcome.fit.reward.any()
    lowered = irl.run(scene.with_settings(lam=0.95 * outcome.fit.critical_lambda))
    assert lowered.fit.reward.argmax() == outcome.reward.argmax()


@claim("Usually there are only footprints")
def _(scene, outcome):
    assert (len(scene.demonstrations), outcome.has_truth) == (12, False)
    assert outcome.evidence.counts.any(axis=1).mean() < 0.7
    peak = tuple(scene.world.cells[outcome.fit.reward.argmax()])
    assert {tuple(each.cells[-1]) for each in scene.demonstrations} == {peak}


@claim("Real experts make mistakes")
def _(scene, outcome):
    counts, best = outcome.evidence.counts, arrows(scene)
    assert len(scene.demonstrations) == 40
    # A move at random is the best one a quarter of the time.
    assert counts[~best].sum() / counts.sum() == pytest.approx(0.2 * 3 / 4, abs=0.03)
    assert (outcome.evidence.choices & ~best).any()
    assert (scene.method.name, outcome.scores.return_kept < 0) == ("linear", True)
    assert outcome.recovered_visits[outcome.reward < -0.1].sum() > 2


@claim("Why maximum entropy")
def _(scene, outcome):
    assert scene.demonstrations == SCENES["Real experts make mistakes"].demonstrations
    assert (scene.method.name, outcome.scores.return_kept > 0.9) == ("maxent", True)
    assert outcome.recovered_visits[outcome.reward < -0.1].sum() < 0.5


@claim("Learn about terrain, not cells")
def _(scene, outcome):
    weights = {each.name: each.learnt for each in outcome.terrain_weights}
    assert (len(scene.demonstrations), scene.world.n_states) == (30, 176)
    assert weights["road"] > weights["grass"] > weights["mud"] / 3


@claim("A reward per terrain travels")
def _(scene, outcome):
    learnt = irl.run(SCENES["Learn about terrain, not cells"])
    assert irl.run(irl.keep_reward(learnt, scene)).fit.reward == pytest.approx(
        outcome.fit.reward, rel=0.2
    )
    assert time_on("road", outcome) > 0.5
    assert outcome.scores.return_kept > 0.95


@claim("A reward per cell does not")
def _(scene, outcome):
    before = replace(SCENES["Learn about terrain, not cells"], kept_reward=scene.kept_reward)
    assert irl.run(before).scores.explained > 0.9
    assert time_on("mud", outcome) > 0.25
    assert outcome.scores.return_kept < 0


@claim("Your turn: guess the reward")
def _(scene, outcome):
    goal = paint(scene, only(scene, (1, 6)), Ink())
    assert irl.run(goal).departures.any()
    solved = paint(goal, only(scene, (1, 3), (2, 3)), Ink(value=-1))
    assert not irl.run(solved).departures.any()
    assert irl.run(reveal_truth(solved)).scores.correlation == pytest.approx(1)
