import csv
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import irl_engine as irl
from irl_engine.cli.main import main
from irl_engine.support.bundled import example_files
from irl_engine.sweep import sweep


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line, code=0):
        assert main(line.split()) == code
        output = capsys.readouterr()
        return output.err if code else output.out

    return run


def table(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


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
        ("solve footprints --method sparse", "use Algorithm 1"),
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
    _, *rows = command("compare paper-5x5").splitlines()
    for row, entry in zip(rows, irl.compare_methods(irl.load_experiment("paper-5x5")), strict=True):
        assert f"{entry.scores.correlation:.3f}" in row
    assert [line.split()[0] for line in command("examples").splitlines()] == list(example_files())


def test_the_engine_never_loads_qt():
    script = "import sys, irl_engine.cli.main; sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_sweep_is_tidy_and_resumes(command, tmp_path):
    line = "sweep paper-5x5 book-3x4 -o a.csv --method linear basis --lam 0 auto --seeds 2"
    assert "Added 12 runs" in command(line + " --workers 2")
    whole = table(tmp_path / "a.csv")
    lines = (tmp_path / "a.csv").read_bytes().splitlines(keepends=True)
    (tmp_path / "a.csv").write_bytes(b"".join(lines[:9]) + lines[9][:20])
    assert "Added 4 runs" in command(line + " --workers 1")
    first, second = (
        [str(row | {"seconds": 0}) for row in rows] for rows in (whole, table(tmp_path / "a.csv"))
    )
    assert first == second
    assert "not from a sweep over the same" in command("sweep paper-5x5 -o a.csv", code=1)


def test_a_sweep_records_failures_and_keeps_names_as_text(tmp_path):
    with ThreadPoolExecutor(1) as executor:
        worlds = {"=SUM(A1)": irl.load_experiment("footprints")}
        sweep(worlds, {"method": ["sparse"]}, tmp_path / "a.csv", executor)
    (row,) = table(tmp_path / "a.csv")
    assert row["world"] == "'=SUM(A1)"
    assert "needs an optimal expert" in row["error"]


def test_a_sweep_runs_on_a_dask_cluster(command, tmp_path):
    from distributed import LocalCluster

    with LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as cluster:
        command(f"sweep paper-5x5 -o a.csv --slip 0.1 0.3 --dask {cluster.scheduler_address}")
    rows = {row["slip"]: float(row["correlation"]) for row in table(tmp_path / "a.csv")}
    assert len(rows) == 2
    assert rows["0.3"] == pytest.approx(
        irl.run(irl.load_experiment("paper-5x5")).scores.correlation
    )
