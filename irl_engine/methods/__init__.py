"""The inverse methods. Listing one here gives it a form, flags and a place in the world file."""

from irl_engine.methods.base import Method
from irl_engine.methods.basis import Basis
from irl_engine.methods.linear.method import Linear
from irl_engine.methods.maxent.method import MaxEnt
from irl_engine.methods.sparse.method import Sparse
from irl_engine.methods.trajectory import Trajectory

METHODS: dict[str, type[Method]] = {
    method.name: method for method in (Linear, Sparse, Basis, Trajectory, MaxEnt)
}
