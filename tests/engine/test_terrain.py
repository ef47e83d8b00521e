"""Terrain: painting it, saving it, and learning what it pays."""

import csv
import json
from dataclasses import replace

import numpy as np
import pytest

import irl_engine as irl
from benchmarks.terrain_worlds import terrain_world
from irl_engine.cli.main import main
from irl_engine.editing import arranging
from irl_engine.editing.canvas import Canvas
from irl_engine.editing.shapes import Region
from irl_engine.editing.turns import Turn
from irl_engine.experiments.configuring import configure
from irl_engine.formats.world_file import format_experiment, parse_experiment
from irl_engine.methods.maxent.likelihood import Likelihood
from irl_engine.methods.maxent.network import _Member
from tests.samples import DATA, grid, random_mdp, solved

MUD, GRASS = irl.Terrain("m", "mud", -0.2), irl.Terrain("g", "grass", -0.05)
LEARNERS = ["maxent", "sparse"]


def field(ground, *terrains, **settings):
    rows = ground.split()
    layout = ["." * len(rows[0])] * len(rows)
    return irl.GridWorld.from_rows(layout, [], terrains, rows, **settings)


def demonstrated(world, episodes=20, **settings):
    return irl.run(
        configure(irl.Experiment(world), {"episodes": episodes, "length": 40} | settings)
    )


def world_file(**keys):
    basics = {"format": "irl-world", "version": 2, "layout": ["...T", "S..."], "rewards": []}
    terrain = {"terrains": [{"symbol": "m", "name": "mud", "reward": -0.2}]}
    return json.dumps(basics | terrain | {"terrain_map": [".mm.", "..m."]} | keys)


def test_the_reward_adds_paint_terrain_and_steps():
    text = world_file(rewards=[[0, 3, 1], [0, 1, 5]], step_reward=-1, terrain_map=[".Mmm", "...."])
    assert parse_experiment(text).world.state_rewards()[:4] == pytest.approx([-1, 3.8, -1.2, 0.8])


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"terrain_map": [".mx.", "...."]}, "row 0: 'x' is not a terrain's symbol"),
        ({"terrain_map": [".mm."]}, "has 1 rows, not 2"),
        ({"terrain_map": [".mm.", "..."]}, "row 1 has 3 cells, not 4"),
        ({"terrains": [{"symbol": "m", "name": "mud"}]}, 'lacks its "reward"'),
        ({"terrains": [{"symbol": ".", "name": "mud", "reward": 0}]}, "symbol of 'mud'"),
        ({"terrains": [{"symbol": "m", "name": "mud", "reward": "-1"}]}, "reward of 'mud'"),
        ({"terrains": [{"symbol": "m", "name": n, "reward": 0} for n in "ab"]}, "two terrains"),
        ({"terain_map": []}, 'did you mean "terrain_map"'),
        ({"kept_model": {"terminals": []}}, "lacks 'usual'"),
    ],
)
def test_bad_terrain_is_refused_by_name(keys, cause):
    with pytest.raises(irl.InputError, match=cause):
        parse_experiment(world_file(**keys))


def test_a_version_2_file_opens_whole():
    text = (DATA / "version-2.json").read_text(encoding="utf-8")
    experiment = parse_experiment(text)
    assert format_experiment(experiment) == text
    assert list(experiment.extras) == ["course"]
    assert irl.run(experiment).fit.reward[:4] == pytest.approx([-0.5, -2.5, -2.5, 9])


def test_version_2_is_written_only_where_it_is_needed():
    plain = irl.Experiment(grid("..")).with_settings(method="maxent")
    muddy = replace(plain, world=field("m.", MUD))
    versions = [
        json.loads(format_experiment(each))["version"]
        for each in (plain, plain.with_settings(learn="cells"), muddy)
    ]
    assert versions == [1, 2, 2]


def test_a_version_1_file_keeps_foreign_keys_that_version_2_uses():
    old = parse_experiment(world_file(version=1, terrains="theirs"))
    assert (old.world.terrains, old.extras["terrains"]) == ((), "theirs")
    painted = parse_experiment(format_experiment(replace(old, world=field("m... ....", MUD))))
    assert painted.extras["foreign_terrains"] == "theirs"
    assert painted.world.terrains[0].name == "mud"


def test_terrain_turns_and_resizes_with_the_rest():
    experiment = irl.Experiment(field("mg. ...", MUD, GRASS))
    turned = arranging.turn_world(experiment, Turn.ROTATE_RIGHT)
    grown = arranging.reframe(turned, Region(0, -1, 3, 3))
    assert grown.world == field("..m ..g ...", MUD, GRASS)


def test_pasted_terrain_joins_the_palette_by_name():
    marsh, muddier = irl.Terrain("m", "marsh", -1), irl.Terrain("x", "MUD", -9)
    piece = Canvas.of(irl.Experiment(field("mx", marsh, muddier)))
    pasted = arranging.paste(irl.Experiment(field("m..", MUD)), piece, 0, 1).world
    assert [each.name for each in pasted.terrains] == ["mud", "marsh"]
    assert pasted.state_rewards().tolist() == [-0.2, -1, -0.2]


@pytest.mark.parametrize("method", LEARNERS)
@pytest.mark.parametrize("noise", [{}, {"expert": "epsilon"}], ids=["optimal", "epsilon"])
def test_twenty_episodes_reveal_the_terrain(method, noise):
    outcome = demonstrated(terrain_world(3), method=method, **noise)
    away = ~outcome.mdp.terminal
    assert np.corrcoef(outcome.fit.reward[away], outcome.reward[away])[0, 1] > 0.9
    assert outcome.scores.return_kept > 0.99
    for weight in outcome.terrain_weights:
        assert abs(weight.learnt - weight.true) < 3 * weight.deviation + 0.01


@pytest.mark.parametrize("method", LEARNERS)
def test_a_goal_and_a_hazard_that_no_terrain_marks_are_found(method):
    world = field("gg..... gg..... ....... ....... .....mm .....mm", MUD, GRASS, step_reward=-0.02)
    rewards = np.zeros(world.shape)
    rewards[0, 6], rewards[2, 4] = 0.3, -1
    reward = demonstrated(replace(world, rewards=rewards), 150, method=method).fit.reward
    assert (reward.argmax(), reward.argmin()) == (rewards.argmax(), rewards.argmin())


@pytest.mark.parametrize("method", [*LEARNERS, "linear"])
def test_a_terrain_that_nobody_comes_near_is_marked(method):
    ground = [".m..", "....", "....", "gg.."]
    world = irl.GridWorld.from_rows(
        ["S..T", "....", "####", "...."], [(0, 3, 1)], [MUD, GRASS], ground
    )
    mud, grass = demonstrated(world, method=method).terrain_weights
    assert (mud.learnt is None, grass.learnt is None) == (False, True)


@pytest.mark.parametrize("method", ["basis", "trajectory"])
def test_terrain_serves_as_a_basis(method):
    outcome = demonstrated(terrain_world(1), method=method, basis="terrain")
    _, mud, road = outcome.fit.weights
    assert mud < 0 < road
    assert outcome.scores.return_kept > 0.95


@pytest.mark.parametrize("method", LEARNERS)
def test_a_method_never_sees_what_a_terrain_pays(method):
    world = terrain_world(0, side=9)
    first = demonstrated(world, method=method)
    second = irl.run(replace(first.experiment, world=world.with_terrain("mud", reward=5)))
    assert (first.fit.reward == second.fit.reward).all()


def test_the_networks_gradient_matches_finite_differences():
    (mdp, _), rng = random_mdp(0), np.random.default_rng(0)
    likelihood = Likelihood(mdp, rng.random((8, 3)))
    member = _Member(likelihood, rng.normal(size=(8, 2)), np.array([3]), lambda step: None)
    point, direction = rng.normal(size=(2, 3 * 24 + 25 * 16 + 17 + 1)) / 5
    slope = member._loss(point + 1e-5 * direction)[0] - member._loss(point - 1e-5 * direction)[0]
    assert member._loss(point)[1] @ direction == pytest.approx(slope / 2e-5, rel=1e-4)


@pytest.mark.parametrize("learn", ["auto", "network"])
def test_a_fit_predicts_from_other_features(learn):
    world = field("m.g. .gm. g..m", MUD, GRASS)
    (mdp, plan), features = solved(world), world.features().indicators()
    fit = irl.maxent_irl(mdp, plan.optimal_actions, features, learn=learn, iterations=20)
    assert fit.predict(features[::-1]) == pytest.approx(fit.reward[::-1])
    assert fit.reward[0] < fit.reward[1]
    with pytest.raises(irl.InputError, match="need 2 columns"):
        fit.predict(features.T)


@pytest.mark.parametrize("learn", ["terrain", "network"])
def test_a_kept_model_is_saved_and_follows_the_terrain(learn):
    outcome = demonstrated(terrain_world(0, side=9), method="maxent", learn=learn, iterations=15)
    kept = irl.keep_reward(outcome)
    assert parse_experiment(format_experiment(kept)) == kept
    assert irl.run(kept).fit.reward == pytest.approx(outcome.fit.reward)
    world = kept.world
    flipped = replace(world, terrain_map=world.terrain_map[::-1])
    predicted = outcome.fit.predict(flipped.features())
    assert irl.run(replace(kept, world=flipped)).fit.reward == pytest.approx(predicted)
    assert predicted != pytest.approx(outcome.fit.reward)


def test_terrain_on_the_command_line_and_in_sweeps(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    irl.save_world(terrain_world(0, side=9).with_terrain("mud", name="=mud"), "a.json")
    assert not main(
        ["solve", "a.json", "--method", "maxent", "--terrain", "=mud=-0,5", "--export", "a.csv"]
    )
    assert "=mud     -0.5" in capsys.readouterr().out
    sweep = "sweep a.json -o s.csv --method maxent --terrain =mud=-1 =mud=0.01 --workers 1"
    assert not main(sweep.split())
    cells, runs = (
        list(csv.DictReader((tmp_path / f).read_text().splitlines())) for f in ("a.csv", "s.csv")
    )
    assert "'=mud" in {row["terrain"] for row in cells}
    assert [json.loads(row["terrain_weights"])["=mud"] < 0 for row in runs] == [True, False]
    assert runs[0]["terrain"] == "'=mud=-1"


def test_the_standard_worlds_follow_their_rules():
    objects, binary = (
        irl.Generator(20, 20, kind).world() for kind in ("objectworld", "binaryworld")
    )
    blue, red = (np.argwhere(np.isin(objects.terrain_map, list(s))) for s in (b"ab", b"cd"))
    for row, column in np.ndindex(20, 20):
        to_blue, to_red = (np.hypot(*(each - (row, column)).T).min() for each in (blue, red))
        assert objects.rewards[row, column] == (0 if to_blue > 3 else 5 if to_red <= 2 else -10)
        block = binary.terrain_map[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2]
        assert binary.rewards[row, column] == {4: 1, 5: -1}.get((block == ord("b")).sum(), 0)
