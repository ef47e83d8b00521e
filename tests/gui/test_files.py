import json
import os
import sys
from xml.etree import ElementTree

import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QFileDialog
from tqdm import tqdm

import irl_engine as irl
from irl_engine.cli import output
from irl_engine.cli.main import main
from irl_gui import app
from irl_gui.startup import ErrorReporter
from tests.samples import grid


def test_a_saved_world_reopens_and_scores_the_same_on_the_command_line(user, tmp_path, capsys):
    user.press("W")
    user.drag((2, 2), (2, 6))
    with user.answering(tmp_path / "mine"):
        user.press("Ctrl+S")
    saved = user.document.experiment
    user.press("Ctrl+N")
    user.window.files.recent.aboutToShow.emit()
    user.window.files.recent.actions()[0].trigger()
    assert user.document.experiment == saved
    main(["solve", str(tmp_path / "mine.json"), "--json"])
    scores = user.settled().results.final.scores
    assert json.loads(capsys.readouterr().out)["correlation"] == scores.correlation


def test_unsaved_work_prompts(user):
    user.drag((1, 1))
    with user.answering("Cancel", "Cancel", "Discard"):
        assert not user.window.close()
        user.press("Ctrl+N")
        assert user.world.rewards[1, 1] == 1
        user.press("Ctrl+N")
    assert user.world.shape == (10, 10)


def test_a_value_that_is_still_being_typed_counts_as_work(user):
    user.press("Down 7")
    with user.answering("Cancel"):
        assert not user.window.close()
    assert user.world.rewards[0, 0] == 7


def test_shortcuts_work_from_a_number_box(user):
    user.type_into(user.space.setup.lam.box, 0.5)
    user.type_into(user.space.setup.lam.box, "auto")
    assert user.settled().document.experiment.method.lam is None
    with user.answering("Cancel"):
        user.press("Ctrl+E")


def test_a_bad_file_leaves_the_world_alone(user, tmp_path):
    (tmp_path / "new.json").write_text('{"format": "irl-world", "version": 9}')
    user.drag((1, 1))
    before = user.document.experiment
    with user.answering(tmp_path / "new.json", "OK") as texts:
        user.press("Ctrl+O")
    assert "newer IRL Workbench" in texts[0]
    assert user.document.experiment is before


def test_a_failed_save_keeps_the_work_unsaved(user, tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    user.drag((1, 1))
    monkeypatch.setattr(os, "fsync", full)
    with user.answering("Save", tmp_path / "a.json", "OK") as texts:
        assert not user.window.close()
    assert "No space left" in texts[1]
    assert user.document.modified


def test_a_file_changed_elsewhere_is_not_silently_overwritten(user, tmp_path):
    irl.save_world(grid("..."), path := tmp_path / "a.json")
    user.window.files.open(path)
    os.utime(path, (0, 0))
    user.drag((0, 0))
    with user.answering("Cancel"):
        user.press("Ctrl+S")
    assert irl.load_world(path) == grid("...")


@pytest.mark.parametrize(("keys", "name"), [("Ctrl+S", "a.json"), ("Ctrl+E", "slip-0.3.pdf")])
def test_replacing_a_file_is_asked_once_with_or_without_its_extension(user, tmp_path, keys, name):
    (path := tmp_path / name).write_text("mine")
    bare, first = tmp_path / path.stem, ["Export…"] * (keys == "Ctrl+E")
    with user.answering(*first, bare, lambda box: box.defaultButton().click(), "Cancel") as texts:
        user.press(keys)
    assert path.read_text() == "mine"
    assert name in texts[0]
    for typed, consent in ((bare, "Replace"), (path, "Yes")):
        path.write_text("mine")
        with user.answering(*first, typed, consent):
            user.press(keys.replace("+S", "+Shift+S"))
        assert path.read_bytes() != b"mine"


def test_a_dialog_may_report_a_kind_that_was_not_offered(user, tmp_path, monkeypatch):
    def as_gnome_does(dialog):
        dialog.filterSelected.emit("")
        user.reply(dialog, tmp_path / "a")

    monkeypatch.setattr(QFileDialog, "selectedNameFilter", lambda _: "")
    with user.answering("Export…", as_gnome_does):
        user.press("Ctrl+E")
    assert (tmp_path / "a.pdf").exists()


def test_the_chosen_kind_gives_the_extension(user, tmp_path):
    def choose_svg(dialog):
        dialog.selectNameFilter("SVG (*.svg)")
        user.reply(dialog, tmp_path / "a")

    with user.answering("Export…", choose_svg):
        user.press("Ctrl+E")
    assert (tmp_path / "a.svg").exists()


def test_dropping_a_map_and_its_demonstrations(user, tmp_path):
    (tmp_path / "walks.csv").write_text("episode,step,row,col\n0,0,0,0\n0,1,0,1\n")
    (tmp_path / "lake.txt").write_text("SFG\nFHF\n")
    user.drop(tmp_path / "walks.csv", tmp_path / "lake.txt")
    user.until(lambda: user.document.experiment.demonstrations)
    assert (user.rows, user.document.path) == (["S.T", ".T."], None)


def test_exports_from_the_window(user, tmp_path):
    with user.answering("Export…", tmp_path / "a.png"):
        user.press("Ctrl+E")
    with user.answering(tmp_path / "a.csv"):
        user.press("Ctrl+Shift+E")
    user.press("Ctrl+Shift+C")
    assert QApplication.clipboard().image().size() == QImage(str(tmp_path / "a.png")).size()
    assert len((tmp_path / "a.csv").read_text().splitlines()) == 55


@pytest.mark.usefixtures("qapp")
def test_vector_figures_from_the_command_line(tmp_path):
    for name in ("a.svg", "a.pdf"):
        assert app.main(["book-3x4", "--export", str(tmp_path / name), "--maps", "true-value"]) == 0
    svg = ElementTree.parse(tmp_path / "a.svg")
    assert {"True value", ".91"} <= {text.text for text in svg.iterfind(".//{*}text")}
    assert svg.find(".//{*}image") is None
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.usefixtures("qapp")
def test_a_figure_is_exported_without_a_console(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    # The progress bar draws only once the work has taken a moment.
    monkeypatch.setattr(output, "tqdm", lambda **options: tqdm(**options | {"delay": 0}))
    assert app.main(["book-3x4", "--export", str(tmp_path / "a.png")]) == 0
    assert (tmp_path / "a.png").exists()
    assert app.main(["nowhere", "--export", str(tmp_path / "a.png")]) == 1


def test_an_unexpected_error_offers_its_details_and_keeps_the_work(user):
    user.drag((1, 1))
    with user.answering("Copy Details"):
        ErrorReporter(user.window)(KeyError, KeyError("surprise"), None)
    assert "surprise" in QApplication.clipboard().text()
    assert user.world.rewards[1, 1] == 1
