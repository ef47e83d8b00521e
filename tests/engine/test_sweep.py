import csv
import os
import re
import subprocess
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import irl_engine as irl
from irl_engine.support.errors import InputError, SolverError
from irl_engine.sweep import sweep, workers
from irl_engine.sweep.keys import KeyReader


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
        worlds = {"=SUM(A1)": irl.Experiment(irl.GridWorld.blank(101, 100))}
        sweep(worlds, {"method": ["sparse"]}, tmp_path / "a.csv", executor)
    (row,) = table(tmp_path / "a.csv")
    assert row["world"] == "'=SUM(A1)"
    assert "handles up to 10,000 states" in row["error"]


def test_a_sweep_runs_on_a_dask_cluster(command, tmp_path):
    from distributed import LocalCluster

    with LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as cluster:
        command(f"sweep paper-5x5 -o a.csv --slip 0.1 0.3 --dask {cluster.scheduler_address}")
    rows = {row["slip"]: float(row["correlation"]) for row in table(tmp_path / "a.csv")}
    assert len(rows) == 2
    assert rows["0.3"] == pytest.approx(
        irl.run(irl.load_experiment("paper-5x5")).scores.correlation
    )


GRID = {"slip": [0.0, 1e-05, 0.1 + 0.2, 1 / 3], "stay_action": [True, False]}


def small_sweep(path, settings=GRID, threads=1, **options):
    with ThreadPoolExecutor(threads) as executor:
        return sweep({"-a": irl.load_experiment("book-3x4")}, settings, path, executor, **options)


def continental(text):
    return re.sub(r"(?<=\d)\.(?=\d)", ",", text.replace(",", ";"))


RESAVINGS = {
    "whole numbers": lambda text: text.replace(",0.0,", ",0,"),
    "capitals": lambda text: text.replace("True", "TRUE").replace("1e-05", "1.00E-05"),
    "15 digits": lambda text: text.replace("0.30000000000000004", "0.3"),
    "digits as shown": lambda text: text.replace("0.3333333333333333", "0.333333333"),
    "no apostrophe": lambda text: text.replace("'-a", "-a"),
    "mark and CRLF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "semicolons": continental,
    "sep line": lambda text: "sep=;\n" + continental(text),
    "no final newline": lambda text: text.rstrip("\n"),
    "no empty last cells": lambda text: text.replace(",,\n", "\n"),
}


@pytest.mark.parametrize("resave", RESAVINGS.values(), ids=RESAVINGS)
def test_a_table_that_a_spreadsheet_saved_is_complete_and_untouched(tmp_path, resave):
    small_sweep(path := tmp_path / "a.csv")
    original = path.read_text(encoding="utf-8")
    resaved = resave(original)
    assert resaved != original
    path.write_bytes(resaved.encode())
    assert small_sweep(path).added == 0
    assert path.read_bytes().rstrip(b"\n") == resaved.encode().rstrip(b"\n")


def test_new_rows_take_the_style_of_the_table(tmp_path):
    small_sweep(path := tmp_path / "a.csv", {"slip": [0.2]})
    text = continental(path.read_text(encoding="utf-8"))
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    small_sweep(path, {"slip": [0.1, 0.2]})
    header, new, old, _ = path.read_bytes().decode().split("\r\n")
    assert f"{header}\n{old}\n" == "\ufeff" + text
    assert new.split(";")[3] == "0,1"
    assert not re.search(r"\d\.\d", new)


def test_close_values_are_still_different_runs():
    key_of = KeyReader([("0.3333333333333333",), ("0.1000001",), ("01",), ("1.0",)])
    for cell in ("0.333", "0.1", "1"):
        assert key_of([cell]) == (cell,)


def test_a_table_cut_anywhere_in_a_row_resumes(tmp_path):
    small_sweep(path := tmp_path / "a.csv", {"lam": [0.0, 1000.0]})
    whole = path.read_bytes()
    for cut in (5, whole.rindex(b"'-a") + 2, whole.rindex("λ".encode()) + 1):
        path.write_bytes(whole[:cut])
        small_sweep(path, {"lam": [0.0, 1000.0]})
        assert [row["lam"] for row in table(path)] == ["0.0", "1000.0"]
        assert "λ" in table(path)[1]["message"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda old: old.replace(b",seconds", b""), r"result columns \(no seconds\).*version"),
        (lambda old: old.replace(b",error", b",error,notes"), "an extra 'notes'"),
        (lambda old: old.replace(b",slip", b",gamma"), "same settings.*gamma"),
        (lambda old: old.replace(b"\n", b"\nnote\n", 1), "1 cells in line 2"),
        (lambda old: old.replace(b"-a", b"caf\xe9"), "not UTF-8"),
        (lambda old: b"my notes\nwithout an end", "not a sweep's table"),
    ],
)
def test_another_table_is_refused_untouched(tmp_path, change, cause):
    small_sweep(path := tmp_path / "a.csv", {"slip": [0.1]})
    path.write_bytes(before := change(path.read_bytes()) + b"cut,short")
    with pytest.raises(InputError, match=cause):
        small_sweep(path, {"slip": [0.1, 0.2]})
    assert path.read_bytes() == before


def test_a_second_sweep_on_the_same_table_is_refused(tmp_path):
    path, others = tmp_path / "a.csv", []

    def start_another(_):
        if not others:
            line = [sys.executable, "-m", "irl_engine", "sweep", "book-3x4", "-o", path]
            others.append(subprocess.run([*line, "--slip", "0.5"], capture_output=True))

    small_sweep(path, {"slip": [0.1, 0.2]}, progress=start_another)
    assert b"another sweep is writing" in others[0].stderr
    assert [row["slip"] for row in table(path)] == ["0.1", "0.2"]


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot replace an open file")
def test_a_table_that_is_saved_over_during_the_sweep_loses_no_row(tmp_path):
    path, copy = tmp_path / "a.csv", tmp_path / "copy"

    def save_over(_):
        copy.write_bytes(path.read_bytes())
        copy.replace(path)

    small_sweep(path, progress=save_over)
    assert len(table(path)) == 8


def test_a_missing_folder_is_not_made(command, tmp_path):
    assert "missing" in command("sweep book-3x4 -o missing/a.csv", code=1)
    assert not (tmp_path / "missing").exists()


def test_overlapping_runs_leave_the_callers_blas_as_it_was(tmp_path, monkeypatch):
    def threads():
        return {pool["num_threads"] for pool in threadpool_info()}

    both_began, first_ended, seen = threading.Barrier(2, timeout=60), threading.Event(), []
    arrivals = iter((True, False))

    def overlapping(experiment):
        first = next(arrivals)
        both_began.wait()
        assert first or first_ended.wait(60)
        seen.append(threads())
        return irl.run(experiment)

    monkeypatch.setattr(workers, "run", overlapping)
    with threadpool_limits(2):
        before = threads()
        path, settings = tmp_path / "a.csv", {"slip": [0.1, 0.2]}
        small_sweep(path, settings, threads=2, progress=lambda _: first_ended.set())
        assert (seen, threads()) == ([{1}, {1}], before)


def test_a_lost_dask_worker_is_one_line_and_the_other_rows_are_kept(tmp_path):
    from distributed import KilledWorker

    class Cluster(ThreadPoolExecutor):
        def submit(self, work, job, *more):
            if job.settings["slip"] != 0.1:
                return super().submit(work, job, *more)
            (future := Future()).set_exception(KilledWorker("run", None, 3))
            return future

    worlds, path = {"a": irl.load_experiment("book-3x4")}, tmp_path / "a.csv"
    with Cluster(1) as cluster, pytest.raises(SolverError, match="a worker ended"):
        sweep(worlds, {"slip": [0.1, 0.2, 0.3]}, path, cluster)
    assert {row["slip"] for row in table(path)} == {"0.2", "0.3"}


def test_a_malformed_dask_address_is_one_line(command):
    assert "not a scheduler's address" in command("sweep book-3x4 -o a.csv --dask no://where", 1)


def test_windows_gets_no_more_workers_than_it_allows(command, monkeypatch):
    from irl_engine.cli import sweep as module

    asked = []

    def pool(count, *_):
        asked.append(count)
        return ThreadPoolExecutor(1)

    monkeypatch.setattr(module, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(module, "ProcessPoolExecutor", pool)
    command("sweep book-3x4 -o a.csv --workers 64")
    assert asked == [61]
