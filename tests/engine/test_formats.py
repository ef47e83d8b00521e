"""Files in: each gives the right world, or a refusal that names the cause."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import irl_engine as irl
from irl_engine.editing.canvas import Canvas
from irl_engine.formats.grid_table import format_cells, parse_cells
from irl_engine.formats.lesson_file import load_lesson, save_lesson
from tests.samples import DATA, grid, rows_of, solved, worlds

LAKE = "SFFF\nFHFH\nFFFH\nHFFG\n"
MAP = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n"
WORLD = {"format": "irl-world", "version": 1, "layout": ["..T"], "rewards": [[0, 2, 1]]}
EPISODES = "episode,step,row,col,action\n0,0,0,0,1\n0,1,0,1,1\n0,2,0,2,\n"


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")

    def write(name, content):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder / name

    return write


def world_file(**changes):
    return json.dumps(WORLD | changes)


def test_a_minimal_world_file_takes_the_defaults(write):
    world = irl.load_world(write("a.JSON", "\ufeff" + world_file()))
    assert world == grid(
        "..T",
        (0, 2, 1),
        slip=0.3,
        slip_model="uniform",
        gamma=0.9,
        step_reward=0,
        stay_action=False,
    )


@pytest.mark.parametrize(
    "text",
    [LAKE, LAKE.lower(), "\ufeff" + LAKE.replace("\n", "\r\n\r\n"), "My lake\n\n" + LAKE.strip()],
)
def test_frozen_lake_text(write, text):
    world = irl.load_world(write("lake.TXT", text))
    assert rows_of(world) == ["S...", ".T.T", "...T", "T..T"]
    assert solved(world)[1].values[0] == pytest.approx(0.536606, abs=1e-6)


def test_moving_ai_maps(write):
    assert rows_of(irl.load_world(write("a.map", MAP))) == ["...#", "###."]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("0,#,1.5\n,,-2\n", "a"),
        ("0;#;1,5\r\n;;-2", "a"),
        ("\ufeffMy maze\n\n0\t#\t1,5\n\t\t−2\n\n", "My maze"),
        ('Maze,,\n"0","#","1,5"\n0, 0 ,-2\n,,\n', "Maze"),
        (",0,#,1.5,\n,0,0,-2,\n", "a"),
        ("sep=;\n0;#;1.5\n0;0;-2e0\n", "a"),
    ],
)
def test_csv_grids_as_people_save_them(write, text, name):
    expected = grid(".#. ...", (0, 2, 1.5), (1, 2, -2), name=name)
    assert irl.load_world(write("a.csv", text)) == expected


def test_an_empty_row_inside_a_grid_is_floor(write):
    assert irl.load_world(write("a.csv", "0,0,1\n,,\n0,0,0\n")).shape == (3, 3)


@given(worlds(scales=(1e-9, 1, 12.34, 1e9)))
def test_cells_survive_the_clipboard(world):
    canvas = Canvas.of(irl.Experiment(world))
    assert parse_cells(format_cells(canvas), pasted=True)[0] == canvas


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", world_file(version=3), "version 3 file, from a newer"),
        ("a.json", world_file()[:-9], "line 1.*cut short"),
        ("a.json", "[1]", "not a world file"),
        ("a.json", world_file(layout=["..", "..."]), "row 1 has 3 cells"),
        ("a.json", world_file(layout=["..x"]), "'x' is not a cell"),
        ("a.json", world_file(rewards=[[0, 0, float("nan")]]), "not a finite"),
        ("a.json", world_file(gamma=1), "gamma must be"),
        ("a.json", world_file(gama=0.5), 'did you mean "gamma"'),
        ("a.json", world_file(lam=2), "belongs inside"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.json", b"\x89PNG\xff", "not UTF-8"),
        ("a.txt", "SFF\nFF\n", "line 2 has 2 cells"),
        ("a.txt", "SFF\nFXF\n", "line 2: 'X'"),
        ("a.txt", "S...\nFHFH\nFFFG\n", "line 1: '.'"),
        ("a.csv", ",,G\n,#,\nS,,\n", "line 1, cell 3"),
        ("a.txt", "", "no cells"),
        ("a.txt", "F\n" * 8193, "limit is 1024×1024"),
        ("a.map", MAP[:-5], "line 5: the map is cut short"),
        ("a.map", MAP.replace("2", "9999"), "limit is 1024×1024"),
        ("a.map", LAKE, "not a MovingAI map"),
        ("a.csv", "1,2\n3\n", "line 2 has 1 cell"),
        ("a.csv", "1,2\n3,x\n", "line 2, cell 2"),
        ("a.csv", "0\t1,234\n0\t0\n", "fraction or a thousand"),
        ("a.csv", EPISODES, "not a grid"),
        ("a.csv", "0," * 9000, "1024×1024"),
        ("a.csv", "0," * 8192 + "0", "1024×1024"),
        ("a.csv", "0\n" + "\n" * 9000 + "1", "1024×1024"),
        ("a.xls", "", "must be a .json"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_refusals(write, name, content, cause):
    with pytest.raises(irl.InputError, match=f"{name}: .*{cause}"):
        irl.load_world(write(name, content))


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.txt", lambda: "SF\n" * 40_000, "map is too large"),
        ("a.txt", lambda: "F" * 9_000_000, "map is too large"),
        ("a.txt", lambda: '"SF",' * 40_000, "map is too large"),
        ("a.map", lambda: MAP + "....\n" * 40_000, "map is too large"),
        ("a.csv", lambda: "\n" * 2_200_000 + "0", "too many lines"),
        ("a.csv", lambda: "," * 25_000_001, "too many cells"),
        ("a.csv", lambda: "," * 200_000, "line 1: the row is longer"),
        ("a.csv", lambda: '"\n",' * 50_000, "the row is longer"),
        ("a.json", lambda: "[" + "[]," * 2_400_000, "too many values"),
        ("a.json", lambda: "[" + "0," * 7_100_000, "too many values"),
        ("a.json", lambda: "{" + '"a":0,' * 700_000, "too many values"),
        ("a.json", lambda: world_file(**{f"k{n}": 0 for n in range(1000)}), "1,004 keys"),
        ("a.json", lambda: world_file(layout=[0] * 8193), '"layout" has 8,193 rows'),
        ("a.json", lambda: world_file(rewards=[0] * 1_100_000), '"rewards" has 1,100,000'),
        ("a.json", lambda: world_file(arrows=[0] * 1_100_000), '"arrows" has 1,100,000'),
        ("a.json", lambda: world_file(kept_reward=[0] * 1_100_000), '"kept_reward" has 1,100,000'),
        ("a.json", lambda: world_file(demonstrations=[[]] * 100_001), "100,001 demonstrations"),
    ],
)
def test_oversized_files_are_refused_before_their_parts_are_read(write, name, make, cause):
    with pytest.raises(irl.InputError, match=cause):
        irl.load_world(write(name, make()))


def test_too_many_steps_are_refused_before_they_are_read(write):
    with pytest.raises(irl.InputError, match="too many steps"):
        irl.load_demonstrations(write("a.csv", EPISODES + "x\n" * 999_998), grid("..T"))


@pytest.mark.parametrize(
    "text",
    [
        EPISODES,
        EPISODES.replace("\n0,1,", "\n0.0,1,"),
        "\ufeffMy walks\r\n\r\n" + EPISODES.upper().replace(",", ";").replace("\n", "\r\n"),
        "Action\tCol\tRow\tStep\tEpisode\n\t2\t0\t3\tx\nRight\t0\t0\t1\tx\n1.0\t1\t0\t2\tx\n",
    ],
)
def test_demonstrations_as_people_save_them(write, text):
    (episode,) = irl.load_demonstrations(write("a.csv", text), grid("..T"))
    assert episode.steps.tolist() == [[0, 0, 1], [0, 1, 1], [0, 2, -1]]


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ("7,0,0,0\n7,1,1,0", r"line 3: episode 7, step 1: \(1, 0\) is a wall"),
        ("7,0,0,0\n7,1,0,2", "step 1: no action leads"),
        ("7,0,0,2\n7,1,0,1", "after the terminal"),
        ("7,0,0,0\n7,2,0,1", "step 1 is missing"),
        ("7,0,0,0\n7,0,0,1", "given twice"),
        ("7,0,0,0.5", "col must be a whole number"),
    ],
)
def test_impossible_demonstrations_are_refused(write, steps, cause):
    with pytest.raises(irl.InputError, match=cause):
        irl.load_demonstrations(write("a.csv", "episode,step,row,col\n" + steps), grid("..T #.."))


SAMPLES = {
    "a.json": (DATA / "version-1.json").read_text(encoding="utf-8"),
    "terrain.json": (DATA / "version-2.json").read_text(encoding="utf-8"),
    "site.json": (DATA / "version-2-site.json").read_text(encoding="utf-8"),
    "a.lesson": (DATA / "every-key.lesson").read_text(encoding="utf-8"),
    "tracks.csv": "id,time,x,y\nA,0,0.1,0\nA,1,0.9,0.1\nA,2,2,0\nB,0,1,0\nB,1,0,0\n",
    "a.txt": LAKE,
    "list.txt": 'lake = [\n  "SF",\n  "HG"]',
    "maze.txt": "Maze\n#####\n#S G#\n#####\n",
    "a.map": MAP,
    "labels.csv": ",0,1,2\n0,0.0,0.0,1.0\n1,0.0,0.0,0.0\n",
    "episodes.log.csv": "state,action,next_state,terminated\n0,1,1,False\n1,1,2,True\n",
    "a.csv": "Title\n0;#;1,5\nS;;T -2\n",
    "episodes.csv": EPISODES,
}
SCRAPS = st.binary(max_size=3) | st.sampled_from(
    b'" , ; \n \0 [] {} null true -1 1e999 NaN 99999999999999999999 0.5 "x" #'.split(b" ")
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(".#STa", max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=6,
)


def check_loads_or_is_refused(path):
    with suppress(irl.InputError):
        if path.stem.startswith("episodes"):
            assert irl.load_demonstrations(path, grid("..T"), notify=print)
        elif path.stem == "tracks":
            assert irl.load_tracks(path, grid("..T")).summary
        elif path.suffix == ".lesson":
            save_lesson(lesson := load_lesson(path), path.with_name("again.lesson"))
            assert load_lesson(path.with_name("again.lesson")) == lesson
        else:
            experiment = irl.load_experiment(path)
            irl.save_experiment(experiment, path.with_name("again.json"))
            assert irl.load_world(path.with_name("again.json")) == experiment.world
            assert experiment.world.mdp().n_states


@pytest.mark.parametrize("name", SAMPLES)
@given(edits=st.lists(st.tuples(st.floats(0, 1), st.integers(0, 6), SCRAPS), max_size=3))
def test_damaged_files_load_or_are_refused(write, name, edits):
    content = bytearray(SAMPLES[name].encode())
    for share, length, scrap in edits:
        place = int(share * len(content))
        content[place : place + length] = scrap
    check_loads_or_is_refused(write(name, content))


@pytest.mark.parametrize("name", ["a.json", "terrain.json", "site.json", "a.lesson"])
@given(data=st.data())
def test_any_value_anywhere_in_a_file_loads_or_is_refused(write, name, data):
    document = node = json.loads(SAMPLES[name])
    while True:
        key = data.draw(st.sampled_from(list(node if isinstance(node, dict) else range(len(node)))))
        if not (node[key] and isinstance(node[key], list | dict)) or data.draw(st.booleans()):
            break
        node = node[key]
    node[key] = data.draw(JSON)
    check_loads_or_is_refused(write(name, json.dumps(document)))
