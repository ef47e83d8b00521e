import itertools
import subprocess
import sys
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QSysInfo

import irl_engine as irl
from irl_gui.model import autosave
from irl_gui.model.document import Document
from irl_gui.model.open_lesson import OpenLesson
from tests.samples import grid

KILLED = """
import os, sys, pathlib, irl_engine
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from irl_gui.model.session import Session

app, home = QApplication([]), pathlib.Path(sys.argv[1])
session = Session(irl_engine.load_experiment("paper-5x5"), home)
session.document.set("slip", 0.77)
watch = QTimer(interval=20)
watch.timeout.connect(lambda: any(home.rglob("*.json")) and os.kill(os.getpid(), 9))
watch.start()
app.exec()
"""


def test_work_survives_a_kill_and_a_living_windows_work_is_left_alone(user, launch, tmp_path):
    subprocess.run([sys.executable, "-c", KILLED, tmp_path / "home"], timeout=60)
    user.drag((1, 1))
    user.until(lambda: len(list(tmp_path.rglob("*.json"))) == 2)
    second = launch(irl.Experiment(grid("..")))
    with second.answering("Restore"):
        second.window.files.offer_recovery()
    assert (second.world.slip, second.document.modified) == (0.77, True)
    assert not list(second.session.autosave.orphans())


@pytest.mark.parametrize(
    ("lock", "doubt"),
    [
        ("", "its lock cannot be read"),
        ("4242\npython\nlab-7\nanother-machine\nanother-boot\n", "another computer, “lab-7”"),
        (f"4242\npython\n{QSysInfo.machineHostName()}\nnamesake\n", "another computer"),
    ],
    ids=["blank", "another host", "a host of the same name"],
)
def test_a_copy_in_doubt_is_offered_and_stays_until_discarded(user, tmp_path, lock, doubt):
    if "namesake" in lock and QSysInfo.machineUniqueId().isEmpty():
        pytest.skip("this computer is known only by its name")
    (folder := tmp_path / "home" / "recovery").mkdir(parents=True, exist_ok=True)
    irl.save_world(grid("..."), copy := folder / "theirs.json")
    copy.with_suffix(".lock").write_text(lock)
    with user.answering("Restore") as texts:
        user.window.files.offer_recovery()
    assert doubt in texts[0]
    assert (user.world, copy.exists()) == (grid("..."), True)
    with user.answering("Discard"):
        user.window.files.offer_recovery()
    assert not copy.exists()


@pytest.mark.usefixtures("qapp")
@pytest.mark.parametrize("how", ["open", "edit"])
def test_only_a_huge_world_waits_longer_for_its_copy(tmp_path, monkeypatch, how):
    clock = itertools.count(step=0.3)
    monkeypatch.setattr(autosave, "time", SimpleNamespace(perf_counter=lambda: next(clock)))
    document = Document(irl.Experiment(irl.GridWorld.blank(100, 100)))
    keeper = autosave.Autosave(document, OpenLesson(document), tmp_path)
    small = irl.Experiment(grid("..."))
    document.set("slip", 0.5)
    keeper._timer.stop()
    keeper.write()
    document.set("slip", 0.6)
    assert keeper._timer.interval() == 15_000
    if how == "open":
        document.open(small, unsaved=True)
    else:
        document.edit("Resize", lambda _: small)
    assert (keeper._timer.isActive(), keeper._timer.interval()) == (True, 1000)
    keeper.close()
