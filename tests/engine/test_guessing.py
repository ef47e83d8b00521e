import csv
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import irl_engine as irl
from irl_engine.cli.main import main
from irl_engine.experiments.guessing import challenge_of, hide_truth
from irl_engine.formats.world_file import format_experiment
from tests.samples import grid


@pytest.mark.parametrize("name", ["mud-and-road", "after-the-rain", "courtyard"])
def test_two_rewards_with_the_same_behaviour_give_the_same_challenge_file(name):
    first = irl.load_experiment(name)
    world = first.world
    tripled = replace(
        world,
        name="The pit pays −3",
        notes="It is at (4, 10).",
        rewards=3 * world.rewards,
        step_reward=3 * world.step_reward,
        terrains=tuple(replace(each, reward=3 * each.reward) for each in world.terrains),
    )
    second = replace(first, world=tripled, extras={"answer": 3})
    second = second.with_settings(method="linear", r_max=3, temperature=3)
    second = irl.keep_reward(irl.run(second))
    files = {format_experiment(challenge_of(each)) for each in (first, second, hide_truth(second))}
    assert len(files) == 1
    seen, shown = irl.run(second), irl.run(challenge_of(second))
    ongoing = ~seen.mdp.terminal
    assert (seen.evidence.choices == shown.evidence.choices)[ongoing].all()
    assert (shown.has_truth, shown.reward.any()) == (False, False)


def test_a_folder_of_answers_is_scored(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    irl.save_world(grid("T...T", (0, 0, -1), (0, 4, 1), slip=0), "truth.json")
    assert main(["challenge", "truth.json", "--out", "week.json"]) == 0
    blank = irl.load_experiment("week.json")
    Path("class/late").mkdir(parents=True)
    for name, guess in {"ada": [-2, 0, 0, 0, 2], "late/bo": [1, 0, 0, 0, 0]}.items():
        world = replace(blank.world, rewards=np.array([guess]))
        irl.save_experiment(replace(blank, world=world), f"class/{name}.json")
    irl.save_world(grid("..."), "class/=other.json")
    Path("class/cut.json").write_text("{")
    Path("class/.DS_Store").write_text("")
    for _ in range(2):
        assert main(["score", "truth.json", "class", "--out", "class/marks.csv"]) == 0
        assert "2 of 4 answers" in capsys.readouterr().out
    rows = {
        row["answer"]: row
        for row in csv.DictReader(Path("class/marks.csv").read_text().splitlines())
    }
    assert [float(rows[name]["agreement"]) for name in ("ada.json", "late/bo.json")] == [1, 0]
    expected = np.corrcoef([-1, 0, 0, 0, 1], [1, 0, 0, 0, 0])[0, 1]
    assert float(rows["late/bo.json"]["correlation"]) == pytest.approx(expected)
    assert "another world" in rows["'=other.json"]["error"]
    assert "cut short" in rows["cut.json"]["error"]

    assert main(["score", "week.json", "class", "--out", "a.csv"]) == 1
    assert "no true reward" in capsys.readouterr().err
    assert main(["challenge", "truth.json", "--out", "./truth.json"]) == 1
    assert irl.load_world("truth.json").rewards.any()
