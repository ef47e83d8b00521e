"""Episodes from other people's logs, and from lists in Python."""

import gymnasium
import numpy as np
import pytest

import irl_engine as irl
from tests.samples import DATA, grid

CASES = DATA / "cases"
LAKE = irl.load_world(CASES / "lake.txt")
UP, RIGHT, DOWN, LEFT, NONE = 0, 1, 2, 3, -1
INTO_THE_HOLE = [[0, 0, DOWN], [1, 0, RIGHT], [1, 1, NONE]]
CORRIDOR = grid("...T", slip=0).mdp()


@pytest.fixture
def notices():
    return []


@pytest.fixture
def load(tmp_path, notices):
    def load(source, world=LAKE):
        if isinstance(source, str):
            (tmp_path / "a.csv").write_text(source)
            source = tmp_path / "a.csv"
        episodes = irl.load_demonstrations(source, world, notices.append)
        return [each.steps.tolist() for each in episodes]

    return load


def test_a_plural_heading(load):
    assert load(CASES / "lake-plural-header.csv") == [[[0, 0, DOWN], [1, 0, DOWN], [2, 0, NONE]]]


@pytest.mark.parametrize(
    "source",
    [
        CASES / "lake-transitions.csv",
        "obs,action,next obs,terminated,truncated\n0,down,4,0,0\n4,right,5,1.0,0",
        ",Episode,t,State,Action\n0,1,1,0,down\n1,1,2,4,right\n2,1,3,5,",
        "episode,row,col,action,next_row,next_col\n0,0,0,down,1,0\n0,1,0,right,1,1",
        "# episode,step,row,col,action\n0,0,0,0,down\n0,1.0e+00,1.0e+00,0,right\n0,2,1,1,nan",
        "episode,step,t,row,col,state,action,done\n"
        "0,0,0.5,0,0,calm,down,0\n0,1,0.7,1,0,calm,right,1\n0,2,0.9,1,1,wet,,1",
    ],
)
def test_logs_of_one_episode(load, notices, source):
    assert load(source) == [INTO_THE_HOLE]
    assert not notices


@pytest.mark.parametrize("is_slippery", [True, False])
def test_a_log_of_the_real_frozen_lake(load, notices, is_slippery):
    env = gymnasium.make("FrozenLake-v1", is_slippery=is_slippery, max_episode_steps=5)
    rng, lines, expected = np.random.default_rng(0), [], []
    for seed in range(20):
        state, ended, steps = env.reset(seed=seed)[0], False, []
        while not ended:
            action = rng.integers(1, 3)
            following, _, terminated, truncated, _ = env.step(action)
            lines.append(f"{state},{action},{following},{terminated},{truncated}")
            steps.append([*divmod(state, 4), [LEFT, DOWN, RIGHT, UP][action]])
            state, ended = following, terminated or truncated
        expected.append([*steps, [*divmod(state, 4), NONE]])
    assert load("state,action,next_state,terminated,truncated\n" + "\n".join(lines)) == expected
    assert "read in the numbering of gymnasium" in notices[0]


def test_numbers_that_fit_both_numberings_are_ours_with_a_warning():
    with pytest.warns(UserWarning, match="numbering .* ours .* gymnasium"):
        (episode,) = irl.load_demonstrations(CASES / "lake-numbered-actions.csv", LAKE)
    assert episode.actions.tolist() == [DOWN, RIGHT, NONE]


@pytest.mark.parametrize(("third", "warnings"), [(RIGHT, 0), (DOWN, 1)])
def test_a_walk_on_ice_is_beyond_doubt_only_without_slips(load, notices, third, warnings):
    load(f"episode,row,col,action\n0,0,0,1\n0,0,1,1\n0,0,2,{third}\n0,0,3,")
    assert len(notices) == warnings


def test_numbers_that_fit_only_the_lakes_numbering_are_converted(load, notices):
    assert load("episode,step,row,col,action\n0,0,0,0,3\n0,1,0,1,") == [[[0, 0, UP], [0, 1, NONE]]]
    assert "only that fits" in notices[0]


def test_what_we_saved_on_a_lake_comes_back_unchanged(load, tmp_path):
    sampling = irl.Sampling(episodes=40, length=3)
    for episode in irl.sample_demonstrations(irl.Experiment(LAKE), sampling):
        irl.save_demonstrations([episode], tmp_path / "ours.csv")
        assert load(tmp_path / "ours.csv") == [episode.steps.tolist()]


@pytest.mark.parametrize(
    ("text", "world", "cause"),
    [
        ("episode,step,row,col,action_id\n0,0,0,0,1", LAKE, "'action_id' would not be used"),
        ("episode,step,row,col,key\n0,0,0,0,down", LAKE, "'key' would not be used"),
        ("episode,step,x,y\n0,0,0,0", LAKE, "needs 'row' and 'col' columns, or 'state'"),
        ("episode,step,state\n#REF!,0,0\n0,1,4", LAKE, "line 2: the episode '#REF!' is no number"),
        ("state,action,done\n0,down,True", LAKE, "needs an 'episode' column"),
        ("step,row,col\n0,0,0", LAKE, "needs an 'episode' column"),
        ("episode,state\n0,16", LAKE, "line 2: state must be from 0 to 15"),
        ("episode,state\n0,1", grid("#.."), "may or may not count this world's walls"),
        ("episode,state,next_state\n0,0,4\n0,1,2", LAKE, r"line 3.*before it ended at \(1, 0\)"),
        ("episode,state,next_state,done\n0,0,4,1\n0,4,8,0", LAKE, "line 3.*ended the episode"),
        ("state,next_state,terminated\n0,4,True", LAKE, r"\(1, 0\), which is no terminal"),
        ("state,next_state,done\n0,4,maybe", LAKE, "done must be true or false"),
        ("episode,state,next_state\n0,0,8", LAKE, "line 2: episode 0, step 1: no action leads"),
        ("episode,row,col,action\n0,0,0,2\n0,0,1,", grid("..", slip=0), "numbering of gymnasium"),
    ],
)
def test_doubtful_logs_are_refused(load, text, world, cause):
    with pytest.raises(irl.InputError, match=cause):
        load(text, world)


@pytest.mark.parametrize(
    "make",
    [
        lambda: irl.Trajectories([2, 3, 0, 1, 2], [1, 1, 1], [2, 3], [False, True]),
        lambda: irl.Trajectories(
            np.array([2.0, 3, 0, 1, 2]), [1, None, 1, 1, np.nan], [2, 3], [0, 1]
        ),
        lambda: irl.Trajectories.from_episodes(CORRIDOR, [[2, 3], range(3)], [[1, -1], [1, 1]]),
    ],
)
def test_trajectories_from_plain_lists(make):
    run = make()
    assert (run.states.tolist(), run.actions.tolist()) == ([2, 3, 0, 1, 2], [1, -1, 1, 1, -1])
    assert run.truncated.tolist() == [False, True]
    assert irl.maxent_irl(CORRIDOR, run).reward.any()


@pytest.mark.parametrize(
    ("states", "actions", "cause"),
    [
        ([0, 4], [1], "episode 1, step 1: there is no state 4"),
        ([0, -1], [1], "episode 1, step 1: there is no state -1"),
        ([0, 1], [4], "episode 1, step 0: there is no action 4"),
        ([0, 1], [-2], "episode 1, step 0: there is no action -2"),
        ([0, 0.5], [1], "episode 1, step 1: the state must be a whole number, not 0.5"),
        ([0, 1], ["right"], "episode 1, step 0: the action must be a whole number"),
        ([0, 1], [3], "episode 1, step 1: action 3 never leads from state 0 to state 1"),
        ([0, 2], [None], "episode 1, step 1: no action leads"),
        ([3, 3], [1], "episode 1, step 1: it goes on after the terminal state 3"),
        ([0, 1, 2], [1], "episode 1 has 3 states and 1 actions"),
        ([], [], "episode 1 has no states"),
        (0, 1, "one list per episode"),
    ],
)
@pytest.mark.parametrize("fit", [irl.maxent_irl, irl.trajectory_irl])
def test_impossible_trajectories_are_refused(fit, states, actions, cause):
    episodes = [[0, 1], states], [[1], actions]
    with pytest.raises(irl.InputError, match=cause):
        fit(CORRIDOR, irl.Trajectories.from_episodes(CORRIDOR, *episodes), features=np.eye(4))


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        (([0, 1, 2], [1, 1], [2], [True]), "lengths add up to 2, not to the 3 states"),
        (([0, 1, 2], [1], [3], [True]), "there are 1 actions"),
        (([0, 1, 2], [1], [1.5, 1.5], [True, True]), "episode 0: the length 1.5"),
        (([0, 1], [1], [2], []), "truncated needs"),
        (([[0, 1], [0]], [1], [2, 1], [True, True]), "from_episodes takes a list per episode"),
    ],
)
def test_parts_that_do_not_add_up_are_refused(parts, cause):
    with pytest.raises(irl.InputError, match=cause):
        irl.Trajectories(*parts)


def test_an_estimate_does_not_rule_out_what_was_seen():
    jump = irl.Trajectories.from_episodes(CORRIDOR, [[0, 2, 3]], [[RIGHT, RIGHT]])
    assert irl.estimate_from_trajectories(CORRIDOR, jump).mdp.transitions[RIGHT][0, 2] == 1
    assert irl.maxent_irl(irl.estimate_by_sampling(CORRIDOR, 1).mdp, jump).reward.any()
