"""Worlds for the tests."""

import json
from pathlib import Path

import numpy as np
from hypothesis import strategies as st

import irl_engine as irl

DATA = Path(__file__).parent / "data"
EXPECTED = json.loads((DATA / "reference" / "expected.json").read_text())


def reference(name):
    return irl.load_world(DATA / "reference" / f"{name}.json")


def grid(text, *rewards, **settings):
    return irl.GridWorld.from_rows(text.split(), rewards, **settings)


def rows_of(world):
    return [row.tobytes().decode() for row in world.layout]


def solved(world):
    mdp = world.mdp()
    return mdp, irl.value_iteration(mdp, world.state_rewards())


def outcome_of(world, **settings):
    return irl.run(irl.Experiment(world).with_settings(**settings))


@st.composite
def worlds(draw, slips=(0, 0.1, 0.3, 0.8), gammas=(0.5, 0.9, 0.95), scales=(1,), side=6):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    shape = draw(st.integers(1, side)), draw(st.integers(2, side))
    layout = rng.choice(list(b".#TS"), shape, p=[0.7, 0.17, 0.08, 0.05])
    layout[0, 0] = ord(".")
    painted = (rng.random(shape) < 0.25) & (layout != ord("#"))
    scale = draw(st.sampled_from(scales))
    return irl.GridWorld(
        layout,
        painted * rng.uniform(-1, 1, shape).round(2) * scale,
        slip=draw(st.sampled_from(slips)),
        slip_model=draw(st.sampled_from(["uniform", "sideways"])),
        gamma=draw(st.sampled_from(gammas)),
        step_reward=draw(st.sampled_from([0, -0.04])) * scale,
        stay_action=draw(st.booleans()),
    )


def random_mdp(seed, size=8, n_actions=3, gamma=0.9):
    rng = np.random.default_rng(seed)
    chances = rng.dirichlet(np.full(size + 1, 0.3), (n_actions, size))[..., :size]
    return irl.MDP(chances, gamma), rng.normal(size=size)
