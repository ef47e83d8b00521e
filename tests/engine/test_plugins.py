"""Methods and experts from outside the package."""

import csv
import json
import os
import subprocess
import sys
from dataclasses import dataclass

import pytest

import irl_engine as irl
from tests.samples import DATA

CHOICES = "--method popularity --popularity.gamma 3 --expert stubborn --favourite 1"


def engine(line, folder):
    environment = os.environ | {"IRL_WORKBENCH_PLUGINS": str(DATA / "plugin.py")}
    command = [sys.executable, "-m", "irl_engine", *line.split()]
    return subprocess.check_output(command, cwd=folder, env=environment)


def test_plugins_are_run_saved_reopened_and_swept(tmp_path):
    first = json.loads(engine(f"solve book-3x4 {CHOICES} --json --save a.json", tmp_path))
    assert first["recovered_reward"] == pytest.approx([v**3 for v in first["expert_visits"]])
    assert {row.index(True) for row in first["expert_actions"]} == {1}
    again = json.loads(engine("solve a.json --json", tmp_path))
    assert again["settings"] == first["settings"]
    assert again["recovered_reward"] == first["recovered_reward"]
    engine("sweep a.json -o a.csv --favourite 1 2 --workers 1", tmp_path)
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    assert float(rows[0]["correlation"]) == first["correlation"] != float(rows[1]["correlation"])
    with pytest.raises(irl.InputError, match=r"'popularity'.*IRL_WORKBENCH_PLUGINS"):
        irl.load_experiment(tmp_path / "a.json")


def test_a_plugin_can_also_be_run_as_a_script():
    environment = os.environ | {"IRL_WORKBENCH_PLUGINS": str(DATA / "plugin.py")}
    assert subprocess.call([sys.executable, DATA / "plugin.py"], env=environment) == 0


def test_a_plugin_cannot_take_a_name_that_is_in_use():
    @dataclass(frozen=True)
    class Impostor(irl.Method):
        name = title = "linear"

    @dataclass(frozen=True)
    class Hot(irl.NoisyExpert):
        name = title = "hot"
        temperature: int = irl.setting(1, "Heat", "Not Boltzmann's")

    with pytest.raises(irl.InputError, match="Linear already is"):
        irl.register_method(Impostor)
    with pytest.raises(irl.InputError, match="'temperature' means something else"):
        irl.register_expert(Hot)
