import irl_engine as irl
from irl_engine.support.bundled import RESOURCES
from tests.engine.test_walkers import wanderers

STATION = [RESOURCES / "samples" / f"station.{kind}" for kind in ("csv", "png")]


def test_from_dropped_files_to_a_held_out_score_and_a_forecast(user):
    def place(dialog):
        user.type_into(dialog.placement.fields["x_max"].control, 18)
        user.type_into(dialog.placement.fields["cell"].control, 1)
        user.until(lambda: dialog.imported)
        seen.append((dialog.summary.text(), dialog.preview.picture.tiles.shape))
        user.reply(dialog, "Import")

    seen = []
    with user.answering(place):
        user.drop(*STATION)
    user.until(lambda: user.world.site)
    ((summary, shape),) = seen
    assert ("in 120 tracks" in summary, shape, user.document.modified) == (True, (12, 18), True)
    loss = user.settled().results.final.scores.log_loss
    assert user.space.scores.values["Log loss"].text() == f"{loss:.3f}"
    user.drag((6, 2), card=3)
    passes = user.settled().cards[3].view.picture.values
    assert passes[6, 2] == 1 > passes[4, 8] > passes[11, 16]


def test_one_group_is_compared_with_another(launch):
    user = launch(wanderers(6)).settled()
    subjects = user.space.setup.observation.fields["subjects"].control
    user.type_into(subjects, "0-2")
    user.settled().click(user.space.scores.pin)
    user.type_into(subjects, "3-5")
    user.choose(user.cards[3].chooser, "change")
    assert len(user.settled().results.final.evidence.trajectories) == 24
    assert user.cards[3].view.picture.values[0].any()


def test_eight_moves_are_switched_on_and_driven(launch):
    user = launch(irl.Experiment(irl.GridWorld.from_rows(["...", "S.."], slip=0))).settled()
    tick = user.space.setup.world.fields["diagonals"]
    assert not tick.isVisible()
    user.press("Ctrl+Shift+D Ctrl+Shift+R PgUp")
    assert tick.isVisible()
    assert user.document.experiment.demonstrations[0].actions[0] == 5
