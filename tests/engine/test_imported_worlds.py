"""Grids and maps as other programs save them, and as people type them."""

import numpy as np
import pytest

import irl_engine as irl
from tests.samples import DATA, grid, rows_of

REWARDS = [[0, 0, 0, 1], [0, 0, 0, -1], [0, 0, 0, 0]]
LAKE = ["SFFF", "FHFH", "FFFH", "HFFG"]


@pytest.fixture
def load(tmp_path):
    def load(name, text=None):
        if text is None:
            return irl.load_world(DATA / "cases" / name)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return irl.load_world(tmp_path / name)

    return load


def table(header=None, index=None, form=float):
    rows = [",".join(str(form(value)) for value in row) for row in REWARDS]
    if index:
        rows = [f"{label},{row}" for label, row in zip(index.split(), rows, strict=True)]
    return "\n".join([header, *rows] if header else rows)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pandas-labels.csv", None),
        ("pandas-header.csv", None),
        ("integers.csv", table(",0,1,2,3", "0 1 2", int)),
        ("index-only.csv", table(index="0 1 2")),
        ("named-index.csv", table("row,0,1,2,3", "0 1 2")),
        ("string-labels.csv", table(",a,b,c,d", "x y z")),
        ("string-index.csv", table(",0,1,2,3", "top middle bottom")),
        ("string-index-only.csv", table(index="r0 r1 r2", form=int)),
        ("from-one.csv", "Title\n" + table(",1,2,3,4", "1 2 3", int)),
        ("r.csv", table('"","V1","V2","V3","V4"', '"1" "2" "3"', int)),
        ("r-without-row-names.csv", table('"V1","V2","V3","V4"', form=int)),
        ("offset.csv", ",,,,,\n," + table(",0,1,2,3", "0 1 2").replace("\n", "\n,")),
    ],
)
def test_labels_are_not_rewards(load, name, text):
    assert load(name, text).rewards.tolist() == REWARDS


@pytest.mark.parametrize("options", [{}, {"delimiter": ","}, {"fmt": "%5.3f", "header": "Mine"}])
def test_numpy_savetxt(tmp_path, options):
    np.savetxt(tmp_path / "a.csv", REWARDS, **options)
    assert irl.load_world(tmp_path / "a.csv").rewards.tolist() == REWARDS


@pytest.mark.parametrize(
    ("text", "rewards"),
    [
        ("0,1\n0,0", [[0, 1], [0, 0]]),
        ("1,2,3\n4,5,6", [[1, 2, 3], [4, 5, 6]]),
        ("0,1,2,3", [[0, 1, 2, 3]]),
        ("0.0,1,2\n0,0,0", [[0, 1, 2], [0, 0, 0]]),
        ("0,1\nS,1.0", [[0, 1], [0, 1]]),
        (",1\n1,", [[0, 1], [1, 0]]),
        ("0,1.000", [[0, 1]]),
        ("0.5;1.000", [[0.5, 1]]),
        ("0;1,125", [[0, 1.125]]),
        ("sep=;\n1,5\n2,5", [[1.5], [2.5]]),
        ('"sep=:"\n1:2', [[1, 2]]),
        ("0\n\n0\n\n1\n\n", [[0], [0], [1]]),
    ],
)
def test_rewards_that_only_resemble_something_else(load, text, rewards):
    assert load("a.csv", text).rewards.tolist() == rewards


def test_empty_lines_in_one_column_are_floor(load):
    assert load("one-column.csv") == grid("S . . . T", (4, 0, 1), name="one-column")


@pytest.mark.parametrize("title", ["Goal room", "4x4", "v1.2", "迷路です"])
def test_a_title_in_a_row_of_its_own(load, title):
    assert load("a.csv", f"{title},,\n0,0,1").name == title


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("first-row.csv", None, "line 1, cell 1: 'T=1'"),
        ("a.csv", "Goal,,\n,,S", "line 1, cell 1: 'Goal'"),
        ("a.csv", "10%,,\n,,S", "line 1, cell 1: '10%'"),
        ("a.csv", "#REF!,,\n,,S", "line 1, cell 1: '#REF!'"),
        ("a.csv", "T=1,0\nT=2,0", "line 1, cell 1: 'T=1'"),
        ("thousands.csv", None, "line 1: 1.000 could be a fraction or a thousand"),
        ("a.csv", "0;1,000", "fraction or a thousand"),
        ("a.csv", "0\t2.500", "fraction or a thousand"),
        ("a.csv", "0\n1.000", "fraction or a thousand"),
        ("a.csv", table("0,1,2,3", form=int), "line 1 .* could be labels or rewards"),
        ("a.csv", table(index="0 1 2", form=int), "first column .* could be labels or rewards"),
        ("a.csv", table(",0.5,1.5,2.5,3.5", "20 10 0"), "could be labels or rewards"),
        ("a.csv", table(",0,1,2,3", "3 5 9"), "could be labels or rewards"),
        ("a.csv", ",row,col,reward\n0,0,3,1\n1,1,3,-1", "a table, not a grid"),
        ("a.txt", "0 0 1\n0 1 0", "extension .csv"),
        ("a.txt", '["SFFF", "FHF"]', "has 3 cells"),
        ("a.txt", '["SFFF", "FXFF"]', "'X' is not a cell"),
        ("a.txt", 'a = ["SF", "FG"]\nb = ["SH", "FG"]', "line 2 begins a second map"),
        ("a.txt", 'env = make(name, desc=["SFFF",\n"FHFH",\n"FFFG"])', "line 1: 'e' is not"),
        ("a.txt", "#####\n#S G\n#####", "line 2 has 4 cells"),
        ("a.txt", "####\n#SX#\n####", "line 2: 'X' is not a cell; use # . S G T"),
    ],
)
def test_doubtful_files_are_refused(load, name, text, cause):
    with pytest.raises(irl.InputError, match=cause):
        load(name, text)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("lake-list.txt", None),
        ("lake-assigned.txt", None),
        ("tuple.txt", f"desc = {tuple(LAKE)}"),
        ("two-to-a-line.txt", 'desc = [\n "SFFF", "FHFH",  # top\n "FFFH", "HFFG",\n]'),
        ("nested.txt", str([list(row) for row in LAKE])),
        ("printed-array.txt", str(np.asarray(LAKE, dtype="c"))),
        ("one-string.txt", repr("\n".join(LAKE))),
        ("long-string.txt", 'lake = """' + "\n".join(LAKE) + '"""'),
        ("words.txt", " ".join(LAKE)),
        ("spaced.txt", "\n".join(map(" ".join, LAKE))),
    ],
)
def test_lakes_copied_from_programs(load, name, text):
    world = load(name, text)
    assert rows_of(world) == ["S...", ".T.T", "...T", "T..T"]
    assert (world.name, world.slip_model) == (name.removesuffix(".txt"), "sideways")


def test_a_maze_has_walls_a_start_and_a_goal(load):
    assert load("maze.txt") == grid("#### #ST# ####", (1, 2, 1), name="maze")


@pytest.mark.parametrize(
    "text",
    [
        "#S#.\n....\n#T.G",
        "My maze\n\n  #S# \n      \n  #T G  \n\n",
        "# S # .\n. . . .\n# T . G",
        'maze = ["#S# ", "    ", "#T G"]',
    ],
)
def test_mazes_as_people_draw_them(load, text):
    world = load("a.txt", text)
    assert rows_of(world) == ["#S#.", "....", "#T.T"]
    assert np.argwhere(world.rewards).tolist() == [[2, 3]]


def test_a_long_warehouse_map_opens(tmp_path):
    rows = ["E.T" * 600] * 530
    (tmp_path / "a.map").write_text("type octile\nheight 530\nwidth 1800\nmap\n" + "\n".join(rows))
    assert irl.load_world(tmp_path / "a.map").n_states == 530 * 1200


def test_what_could_not_be_opened_again_is_not_saved(tmp_path, monkeypatch):
    monkeypatch.setattr("irl_engine.formats.json_fields.MAX_BYTES", 1000)
    with pytest.raises(irl.InputError, match="could not be opened again"):
        irl.save_world(irl.GridWorld.blank(40, 40), tmp_path / "a.json")
    assert not list(tmp_path.iterdir())
