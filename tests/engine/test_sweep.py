import csv
from concurrent.futures import ThreadPoolExecutor

import pytest

import irl_engine as irl
from irl_engine.cli.main import main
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
