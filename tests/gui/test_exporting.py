"""Figures, tables and animations, from the command line and from the dialog."""

import csv
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QImage, QImageReader

import irl_engine as irl
from irl_engine.formats.table_file import save_table
from irl_engine.support.bundled import LESSON
from irl_engine.support.table import Table
from irl_gui.app import main
from tests.gui.drawn import pixels_of
from tests.samples import grid


@pytest.fixture
def export(qapp, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def export(name, arguments):
        assert main([*arguments.split(), "--export", name]) == 0
        return Path(name)

    return export


def texts(path):
    return [each.text or "" for each in ElementTree.parse(path).iterfind(".//{*}text")]


def test_figures_have_the_size_of_their_place(export):
    column, page, slide = (
        QImage(str(export("a.png", f"book-3x4 --size {size}")))
        for size in ("column", "page", "slide")
    )
    assert (column.width(), page.width()) == (3.25 * 300, 6.75 * 300)
    assert slide.size().toTuple() == (1920, 1080)
    assert b"/MediaBox [0 0 234" in export("a.pdf", "book-3x4 --size column").read_bytes()


def test_marks_the_key_and_the_caption_can_be_chosen(export):
    world = "hidden-pit --slip 0 --gamma 0.875 --maps true-reward true-value"
    full = " ".join(texts(export("a.svg", world + " --caption")))
    bare = " ".join(texts(export("a.svg", world + " --no-numbers --no-key")))
    for text in (".88", "makes no difference", "Algorithm 1", "0.875", "Correlation"):
        assert (text in full, text in bare) == (True, False), text
    plain = pixels_of(QImage(str(export("a.png", world + " --no-numbers --no-arrows"))))
    arrowed = pixels_of(QImage(str(export("a.png", world + " --no-numbers"))))
    assert (arrowed != plain).any(axis=2).mean() > 0.01


def test_charts_keep_their_words_and_tables_their_digits(export):
    figure = export("a.svg", "mud-and-road --what terrain-weights")
    assert {"mud", "true", "reward per step"} <= set(map(str.strip, texts(figure)))
    assert "<image" not in export("a.svg", "book-3x4 --what lambda-path").read_text("utf-8")
    table = export("a.csv", "book-3x4 --what lambda-path").read_text("utf-8")
    row = list(csv.DictReader(table.splitlines()))[10]
    alone = irl.run(irl.load_experiment("book-3x4").with_settings(lam=float(row["λ"])))
    assert float(row["Correlation"]) == pytest.approx(alone.scores.correlation, abs=1e-5)


def test_a_table_keeps_a_users_text_as_text(tmp_path):
    table = Table(("Name", "λ"), (("=50% \\input{x}", -0.25), ("[b]", None)), frozenset({(0, 1)}))
    save_table(table, tmp_path / "a.tex")
    save_table(table, tmp_path / "a.csv")
    lines = (tmp_path / "a.tex").read_text().splitlines()
    assert lines[5:7] == [
        r"=50\% \textbackslash{}input\{x\} & $\mathbf{-0.250}$ \\",
        r"{[}b] & -- \\",
    ]
    assert "\n'=50%" in (tmp_path / "a.csv").read_text("utf-8")


@pytest.mark.parametrize(
    ("what", "count"), [("value-iteration", 5), ("walk", 4), ("lambda-sweep", 24)]
)
def test_an_animation_has_a_frame_for_each_step(export, what, count):
    irl.save_world(grid("S..T", (0, 3, 1), slip=0), "hall.json")
    reader = QImageReader(str(export("a.gif", f"hall.json --what {what}")))
    frames = [pixels_of(reader.read()) for _ in range(reader.imageCount())]
    assert len(frames) == count
    maps = np.s_[: len(frames[0]) * 3 // 4]
    assert (frames[0][maps] != frames[-1][maps]).any(axis=2).mean() > 0.005


def test_a_scene_is_exported_with_its_own_maps(export):
    assert main([str(LESSON), "--scene", "5", "--export", "a.svg"]) == 0
    assert "Shaped reward" in texts("a.svg")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("courtyard --what walk --export a.pdf", "must be a .gif"),
        ("courtyard --what terrain-weights --export a.pdf", "nothing to show"),
        ("a.csv --what compare --export a.csv", "also an input"),
    ],
)
def test_an_impossible_export_says_why(export, capsys, arguments, cause):
    assert main(arguments.split()) == 1
    assert cause in capsys.readouterr().err


def test_the_dialog_offers_what_is_on_show_and_previews_each_choice(launch, tmp_path):
    user = launch(irl.Experiment(grid("...T ....", (0, 3, 1), slip=0.2))).settled()
    user.press("Ctrl+2")

    def choose(dialog):
        assert (dialog.subject.name, dialog.what.findData("terrain-weights")) == ("lambda-path", -1)
        wide = dialog.preview.pixmap().size()
        dialog.form.fields["size"].take("column")
        narrow = dialog.preview.pixmap().size()
        assert wide.width() / wide.height() > 1 > narrow.width() / narrow.height()
        user.reply(dialog, "Export…")

    with user.answering(choose, tmp_path / "a.png"):
        user.settled().press("Ctrl+E")
    assert QImage("a.png").width() == 975
