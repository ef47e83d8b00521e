"""Floor plans and x, y tracks."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

import irl_engine as irl
from irl_engine.cli.main import main
from irl_engine.editing import arranging
from irl_engine.editing.shapes import Region, connected
from irl_engine.editing.turns import Turn
from irl_engine.formats.world_file import format_experiment, parse_experiment
from irl_engine.support.bundled import RESOURCES
from tests.samples import DATA, grid, solved

STATION = RESOURCES / "samples" / "station"
HALL = grid("........ ........ ..####.. ........", slip=0, diagonals=True)


@pytest.fixture
def imported(tmp_path):
    def load(text, world=HALL, **columns):
        (tmp_path / "a.csv").write_bytes(text.encode())
        return irl.load_tracks(tmp_path / "a.csv", world, **columns)

    return load


def track(*points):
    return "x,y\n" + "".join(f"{x},{y}\n" for x, y in points)


def walked(found):
    return [list(map(tuple, each.cells[:, ::-1].tolist())) for each in found.demonstrations]


@given(st.integers(30, 170), st.integers(30, 170), st.integers(20, 170), st.sampled_from([9, 20]))
def test_a_thin_wall_stays_shut_and_a_narrow_door_open(tmp_path_factory, top, bottom, door, cell):
    def sides_are_joined(image):
        image.save(path := tmp_path_factory.getbasetemp() / "plan.png")
        return connected(irl.load_floor_plan(path, cell=cell).layout != ord("#"), (0, 0))[0, -1]

    image = Image.new("L", (200, 200), 255)
    ImageDraw.Draw(image).line([(top, 0), (bottom, 199)], fill=0)
    assert not sides_are_joined(image)
    ImageDraw.Draw(image).rectangle([(0, door), (199, door + cell * 0.6)], fill=255)
    assert sides_are_joined(image)


def test_a_narrow_door_in_a_thick_wall_stays_open(tmp_path):
    pixels = np.zeros((50, 70, 4), np.uint8)
    pixels[:, 20:50, 3] = 255
    pixels[21:25, :, 3] = 0
    Image.fromarray(pixels).save(tmp_path / "a.png")
    walls = irl.load_floor_plan(tmp_path / "a.png", cell=10).layout == ord("#")
    assert walls.sum(axis=1).tolist() == [3, 3, 0, 3, 3]


def test_a_sixteen_bit_plan_has_the_same_walls(tmp_path):
    pixels = np.full((20, 30), 0xF000, np.uint16)
    pixels[:, 10:20] = 0x10FF
    Image.fromarray(pixels).save(tmp_path / "a.png")
    walls = irl.load_floor_plan(tmp_path / "a.png", cell=10).layout == ord("#")
    assert walls.tolist() == [[False, True, False]] * 2


def test_a_long_silence_ends_an_episode_if_the_walker_has_moved_on(imported):
    text = "t,x,y\n0,0,0\n1,1,0\n2,2,0\n{},6.8,0\n{},7,1\n"
    assert len(imported(text.format(6, 7)).demonstrations) == 1
    assert len(imported(text.format(600, 601)).demonstrations) == 2


def test_what_is_no_picture_or_too_fine_is_refused(tmp_path):
    (tmp_path / "a.png").write_text("x,y")
    with pytest.raises(irl.InputError, match="cannot be read as a floor plan"):
        irl.load_floor_plan(tmp_path / "a.png")
    with pytest.raises(irl.InputError, match="the limit is"):
        irl.load_floor_plan(f"{STATION}.png", cell=1e-6)


@pytest.mark.parametrize(("y_points", "row"), [("up", 11), ("down", 0)])
def test_tracks_land_where_the_extent_says(imported, y_points, row):
    world = irl.load_floor_plan(
        f"{STATION}.png", x_min=-8, x_max=10, y_min=5, cell=1, y_points=y_points
    )
    free = irl.GridWorld.blank(*world.shape, site=world.site)
    assert walked(imported(track((-7.5, 5.5), (-6.5, 5.5)), free)) == [[(0, row), (1, row)]]


@pytest.mark.parametrize("turn", Turn)
def test_a_site_keeps_its_coordinates_through_edits_and_files(turn):
    experiment = irl.load_experiment("station")
    moved = arranging.reframe(arranging.turn_world(experiment, turn), Region(-1, -2, 40, 40))
    assert parse_experiment(format_experiment(moved)) == moved
    again = irl.load_tracks(f"{STATION}.csv", moved.world).demonstrations
    starts = np.array([[each.cells[0] for each in both] for both in (again, moved.demonstrations)])
    assert np.abs(starts[0] - starts[1]).max() <= 1


@pytest.mark.parametrize(
    ("points", "episodes", "counts"),
    [
        ([(0, 0), (0.45, 0), (0.55, 0), (0.45, 0), (1, 0)], [[(0, 0), (1, 0)]], {"still": 3}),
        ([(0, 0), (1, 1), (4, 1)], [[(0, 0), *((x, 1) for x in range(1, 5))]], {"filled": 1}),
        ([(2, 1), (1, 2)], [[(2, 1), (1, 1), (1, 2)]], {"filled": 1}),
        ([(2, 1), (3, 2.2), (4, 1)], [[(2, 1), (3, 1), (4, 1)]], {"moved": 1}),
        (
            [(0, 0), (1, 0), (99, 0), ("", 0), (2, 0)],
            [[(0, 0), (1, 0), (2, 0)]],
            {"outside": 1, "blank": 1},
        ),
        (
            [(0, 0), (1, 0), (7, 3), (1, 1), (0, 1), (0, 2)],
            [[(0, 0), (1, 0), (1, 1), (0, 1), (0, 2)]],
            {"stray": 1},
        ),
        ([(0, 0), (1, 0), (7, 0), (7, 1)], [[(0, 0), (1, 0)], [(7, 0), (7, 1)]], {"gaps": 1}),
        ([(3, 0), (3, 1), (3, 3), (4, 3)], [[(3, 0), (3, 1)], [(3, 3), (4, 3)]], {"walls": 1}),
        ([(0, 0), (0.1, 0)], [], {"short": 2}),
    ],
    ids=[
        "pause",
        "sparse",
        "corner",
        "in-wall",
        "unusable",
        "stray",
        "gap",
        "through-wall",
        "standing",
    ],
)
def test_odd_tracks_are_mended_and_accounted_for(imported, points, episodes, counts):
    found = imported(track(*points))
    assert (walked(found), found.counts) == (episodes, counts)
    assert len(found.summary) > len(counts)
    assert not irl.run(irl.with_demonstrations(irl.Experiment(HALL), found.demonstrations)).faults


def test_with_four_moves_a_diagonal_is_two_and_a_terminal_is_the_end(imported):
    found = imported(track((0, 0), (1, 1), (2, 1), (2, 0)), grid(".#. ..T"))
    assert (walked(found), found.counts["late"]) == ([[(0, 0), (0, 1), (1, 1), (2, 1)]], 1)


@pytest.mark.parametrize(
    "text",
    [
        "id,t,x,y\n-,s,m,m\n7,1,0.1,0\n8,1,5,0\n7,10,2,0\n8,2,6,0\n7,2,1,0\n",
        "\ufeffWalks\r\n\r\nPerson ID;Time (s);X [m];Y [m]\r\n"
        "7;1;0,1;0\r\n7,0;2;1;0\r\n7;3;2;0\r\n8;1;5;0\r\n8;2;6;0",
        "y\tx\tsubject\ttime\n0\t2\t7\t10:00:00\n0\t0\t7\t9:59:58\n0\t1\t7\t9:59:59\n0\t5\t8\t0:01\n0\t6\t8\t0:02",
        "user,timestamp,x,y\n7,2020-01-02 00:00,2,0\n7,2020-01-01T23:58Z,0,0\n"
        "7,2020-01-01 23:59,1,0\n8,2020-01-01,5,0\n8,2020-01-02,6,0",
    ],
    ids=["interleaved", "european", "clock", "dates"],
)
def test_tables_as_people_save_them(imported, text):
    found = imported(text)
    assert walked(found) == [[(0, 0), (1, 0), (2, 0)], [(5, 0), (6, 0)]]
    assert [each.subject for each in found.demonstrations] == ["7", "8"]


def test_columns_can_be_named_or_counted(imported):
    nameless = "780 1 0.0 0.0\n786 1 1.0 0.0\n"
    assert walked(imported(nameless, time="1", subject="2", x="3", y="4")) == [[(0, 0), (1, 0)]]
    with pytest.raises(irl.InputError, match="say which column is x: one of 1, 2, 3, 4"):
        imported(nameless)
    with pytest.raises(irl.InputError, match="'who' does not hold x"):
        imported("who,a,y\nAda,1,2\nAda,2,2", x="who")


def test_from_files_to_a_forecast_on_the_command_line(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    placed = ["--x-max", "18", "--cell", "1", "-o", "a.json"]
    assert not main(["tracks", f"{STATION}.csv", "--plan", f"{STATION}.png", *placed])
    assert "in 120 tracks gave 12" in capsys.readouterr().out
    assert main(["tracks", f"{STATION}.csv", "-o", "a.json"]) == 1
    assert not main(["solve", "a.json", "--json", "--forecast", "6", "2", "--subjects", "1-30"])
    report = json.loads(capsys.readouterr().out)
    assert report["log_loss"] < report["counting_loss"]
    assert report["forecast"][report["cells"].index([6, 2])] == 1


@pytest.mark.parametrize("gamma", [0.5, 0.95])
def test_a_diagonal_costs_its_length_and_cuts_no_corner(gamma):
    world = grid("T.. ... .#.", (0, 0, 1), slip=0, gamma=gamma, step_reward=-0.01, diagonals=True)
    lengths = np.array([0, 1, 2, 1, 2**0.5, 1 + 2**0.5, 2, 2 + 2**0.5])
    expected = gamma**lengths - 0.01 * (1 - gamma**lengths) / (1 - gamma)
    _, plan = solved(world)
    assert plan.values == pytest.approx(expected)
    assert not plan.optimal_actions[:, 4].any()


def test_a_saved_site_opens_whole():
    text = (DATA / "version-2-site.json").read_text(encoding="utf-8")
    experiment = parse_experiment(text)
    world = experiment.world
    assert (format_experiment(experiment), experiment.extras) == (text, {})
    assert (world.diagonals, world.axes[0].high, world.site.backdrop.max()) == (True, 3, 255)
