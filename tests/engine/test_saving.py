"""Files out: nothing is lost, whatever goes wrong."""

import csv
import errno
import os
import subprocess
import sys

import mdptoolbox.mdp
import numpy as np
import pytest
from hypothesis import given

import irl_engine as irl
from tests.samples import DATA, grid, outcome_of, reference, worlds


@pytest.fixture
def saved(tmp_path):
    irl.save_world(grid("S.T"), tmp_path / "a.json")
    return tmp_path / "a.json"


@given(world=worlds(scales=(1e-9, 1 / 3, 1e9)))
def test_a_world_comes_back_exactly(tmp_path_factory, world):
    path = tmp_path_factory.getbasetemp() / "round.json"
    irl.save_world(world, path)
    assert irl.load_world(path) == world


def test_a_version_1_file_opens_whole(saved):
    experiment = irl.load_experiment(DATA / "version-1.json")
    irl.save_experiment(experiment, saved)
    assert saved.read_bytes() == (DATA / "version-1.json").read_bytes()
    assert irl.run(experiment).fit.reward.tolist() == [0, 0, 0, 0.5, 0, 0, 0]


def test_a_full_disk_leaves_the_old_file(saved, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space left.*a\.json"):
        irl.save_world(grid(".."), saved)
    assert irl.load_world(saved) == grid("S.T")
    assert list(saved.parent.iterdir()) == [saved]


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
@pytest.mark.parametrize(
    "mishap",
    [
        "os.fsync = lambda _: os.kill(os.getpid(), 9)",
        # Root may write anywhere, so give that up first.
        "os.chmod('.', 0o555); os.getuid() or os.setuid(65534)",
    ],
    ids=["killed", "read-only folder"],
)
def test_a_mishap_in_mid_save_leaves_the_old_file(saved, mishap):
    script = (
        f"import os, irl_engine as i; {mishap}; i.save_world(i.GridWorld.blank(2, 2), 'a.json')"
    )
    ended = subprocess.run([sys.executable, "-c", script], cwd=saved.parent, capture_output=True)
    assert ended.returncode == -9 or b"Permission denied" in ended.stderr
    assert irl.load_world(saved) == grid("S.T")


@pytest.mark.skipif(os.name == "nt", reason="POSIX locks")
def test_a_draft_stays_while_its_save_lives_and_goes_once_it_is_killed(saved):
    script = (
        "import os, irl_engine as i; os.fsync = lambda _: input('paused\\n'); "
        "i.save_world(i.GridWorld.blank(2, 2), 'b.json')"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], cwd=saved.parent, **pipes) as other:
        other.stdout.readline()
        (draft,) = saved.parent.glob(".*")
        os.utime(draft, (0, 0))
        irl.save_world(grid(".."), saved)
        assert draft.exists()
        os.utime(draft)
        other.kill()
        other.wait()
    irl.save_world(grid(".."), saved)
    assert list(saved.parent.iterdir()) == [saved]


def test_an_empty_draft_is_removed_only_when_old(saved):
    draft = saved.with_name(".irl-draft-0123456789abcdef.tmp")
    draft.touch()
    irl.save_world(grid(".."), saved)
    assert draft.exists()
    os.utime(draft, (0, 0))
    irl.save_world(grid(".."), saved)
    assert not draft.exists()


@pytest.mark.parametrize("name", [".0123456789abcdef.tmp", ".irl-draft-notes.tmp", "a.json.tmp"])
def test_other_temporary_files_are_left_alone(saved, name):
    saved.with_name(name).write_text("theirs")
    os.utime(saved.with_name(name), (0, 0))
    irl.save_world(grid(".."), saved)
    assert saved.with_name(name).exists()


def test_demonstrations_come_back_exactly(tmp_path):
    experiment = irl.load_experiment("footprints")
    irl.save_demonstrations(experiment.demonstrations, tmp_path / "a.csv")
    assert (
        irl.load_demonstrations(tmp_path / "a.csv", experiment.world) == experiment.demonstrations
    )


def test_the_csv_has_a_row_for_each_state(tmp_path):
    irl.export_numbers(outcome_of(grid("#..T", (0, 3, 1), slip=0)), tmp_path / "a.csv")
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    assert [row["col"] for row in rows] == ["1", "2", "3"]
    assert (float(rows[0]["true_value"]), rows[0]["expert_actions"]) == (0.81, "right")


def test_pymdptoolbox_solves_the_npz(tmp_path):
    irl.export_numbers(outcome_of(reference("rooms-6x9")), tmp_path / "a.npz")
    with np.load(tmp_path / "a.npz") as file:
        peer = mdptoolbox.mdp.PolicyIteration(file["transitions"], file["reward"], file["gamma"])
        peer.run()
        assert peer.V[:-1] == pytest.approx(file["true_value"])


@pytest.mark.filterwarnings("ignore::scipy.sparse.SparseEfficiencyWarning")
@pytest.mark.parametrize("solver", [mdptoolbox.mdp.ValueIteration, mdptoolbox.mdp.PolicyIteration])
def test_pymdptoolbox_solves_the_transitions_with_a_sink(solver):
    world = reference("book-3x4")
    mdp, reward = world.mdp(), world.state_rewards()
    peer = solver(irl.transitions_with_sink(mdp), np.append(reward, 0), mdp.gamma)
    peer.run()
    optimal = irl.value_iteration(mdp, reward).optimal_actions
    assert optimal[range(mdp.n_states), peer.policy[:-1]].all()
