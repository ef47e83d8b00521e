"""The inverse methods. A registered one has a form, flags and a place in the world file."""

from typing import TypeVar

from irl_engine.methods.base import Method
from irl_engine.methods.basis import Basis
from irl_engine.methods.linear.method import Linear
from irl_engine.methods.maxent.method import MaxEnt
from irl_engine.methods.sparse.method import Sparse
from irl_engine.methods.trajectory import Trajectory
from irl_engine.support.registry import Registry

METHODS = Registry[Method](Method, Linear, Sparse, Basis, Trajectory, MaxEnt)
M = TypeVar("M", bound=Method)


def register_method(method: type[M]) -> type[M]:
    """Add the class ``method`` to those that can be chosen by name. Use it as a decorator."""
    METHODS.add(method)
    return method
