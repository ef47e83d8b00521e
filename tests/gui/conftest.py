import gc
import multiprocessing

import pytest

import irl_engine as irl
from tests.gui.user import User
from tests.samples import grid


@pytest.fixture
def launch(qtbot, qapp, tmp_path, monkeypatch):
    """Opens windows that share one private home. Afterwards, nothing of them may be left."""
    monkeypatch.chdir(tmp_path)
    qapp.setStyle("Fusion")
    # As in the program itself, the worker's thread must never collect widgets.
    gc.disable()
    users = []

    def launch(experiment):
        users.append(User(qtbot, experiment, tmp_path / "home"))
        return users[-1]

    yield launch
    for user in users:
        user.quit()
    assert not multiprocessing.active_children()
    gc.enable()


@pytest.fixture
def user(launch):
    """In front of a solved 6×9 world with one goal. It is not square, to catch swapped axes."""
    world = grid("........T " + "......... " * 5, (0, 8, 1))
    return launch(irl.Experiment(world)).settled()
