import json
import subprocess
import sys

import pytest

import irl_engine as irl
from irl_engine.support.bundled import example_files


def test_flags_override_the_files_settings(command):
    report = json.loads(command("solve paper-5x5 --json --slip 0,1 --lambda 0.5 --stay-action"))
    changed = irl.load_experiment("paper-5x5").with_settings(slip=0.1, lam=0.5, stay_action=True)
    assert report["recovered_reward"] == irl.run(changed).fit.reward.tolist()


def test_the_summary_explains_a_zero(command):
    assert "not below λ₀" in command("solve corner-10x10 --lam 10")
    assert "Recovered reward" in command("solve corner-10x10")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("solve nowhere.json", "No such file"),
        ("solve nowhere", "neither a file nor an example"),
        ("solve paper-5x5 --across 3", "not a setting"),
        ("solve paper-5x5 --export missing/a.csv", "No such file"),
        ("solve paper-5x5 --epsilon 0.5", "epsilon has no effect"),
        ("sweep paper-5x5 -o a.csv --epsilon 0 1", "epsilon has no effect"),
        ("solve paper-5x5 --export a.pdf", "irl-workbench"),
        ("solve paper-5x5 --transfer-from a.csv --export a.csv", "also an input"),
        ("solve footprints --export a.csv --save-demonstrations a.csv", "also an input or output"),
        ("solve paper-5x5 --dynamics demonstrations", "need demonstrations"),
    ],
)
def test_failures_are_one_line(command, line, cause):
    (message,) = command(line, code=1).splitlines()
    assert cause in message


def test_files_go_out_and_come_back_in(command):
    command("generate maze.json --rows 7 --columns 9 --seed 3")
    assert "--force" in command("generate maze.json", code=1)
    first = command("solve maze.json --episodes 9 --save-demonstrations walks.csv --json")
    second = command("solve maze.json --demonstrations walks.csv --json")
    assert json.loads(first)["recovered_reward"] == json.loads(second)["recovered_reward"]
    assert "also an input" in command(
        "solve maze.json --demonstrations walks.csv --export walks.csv", 1
    )


def test_a_reward_is_transferred(command):
    here, there = (
        json.loads(command(f"solve paper-5x5 --json {flags}"))
        for flags in ("", "--slip 0.9 --transfer-from paper-5x5")
    )
    assert here["recovered_reward"] == there["recovered_reward"]


def test_compare_and_examples_list_everything(command):
    _, *rows = command("compare paper-5x5").partition("\n\n")[0].splitlines()
    for row, entry in zip(rows, irl.compare_methods(irl.load_experiment("paper-5x5")), strict=True):
        assert f"{entry.scores.correlation:.3f}" in row
    assert [line.split()[0] for line in command("examples").splitlines()] == list(example_files())


def test_the_engine_never_loads_qt():
    script = "import sys, irl_engine.cli.main; sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_reward_that_fails_is_said_to_fail(command):
    assert "does not explain the expert" in command("solve corner-10x10 --lam 10")
    assert "(Algorithm 1): This reward does not" in command("compare paper-5x5 --linear.lam 10")
    assert "does not explain" not in command("solve corner-10x10")


def test_an_input_is_not_overwritten_through_a_hard_link(command, tmp_path):
    command("generate a.json")
    (tmp_path / "b.json").hardlink_to("a.json")
    assert "also an input" in command("solve a.json --save b.json", code=1)


def test_methods_keep_their_own_settings_of_one_name(command):
    report = command("solve book-3x4 --json --method maxent --iterations 5000")
    assert json.loads(report)["settings"]["iterations"] == 5000
    refusal = command("solve book-3x4 --method trajectory --iterations 5000", code=1)
    assert "from 1 to 500," in refusal
    both = {"maxent.iterations": 900, "trajectory.iterations": 3}
    experiment = irl.load_experiment("book-3x4").with_settings(**both)
    assert experiment.with_settings(method="maxent").settings()["iterations"] == 900
    assert experiment.with_settings(method="trajectory").settings()["iterations"] == 3
