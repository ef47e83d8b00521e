"""Array types, and value semantics for the immutable objects that hold arrays."""

from dataclasses import fields
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]
Bools: TypeAlias = NDArray[np.bool_]
Bytes: TypeAlias = NDArray[np.uint8]
Sparse: TypeAlias = sparse.csr_array


def frozen(values: Any, dtype: type) -> NDArray[Any]:
    """A read-only array that nobody else can write to, shared if it already is one."""
    if isinstance(values, np.ndarray) and values.dtype == dtype and not values.flags.writeable:
        return values
    array: NDArray[Any] = np.array(values, dtype=dtype, order="C")
    array.flags.writeable = False
    return array


def same(first: Any, second: Any) -> bool:
    """Equality that also answers for arrays."""
    if first is second:
        return True
    if isinstance(first, np.ndarray) or isinstance(second, np.ndarray):
        return np.array_equal(first, second)
    if isinstance(first, tuple) and first and isinstance(first[0], np.ndarray):
        return len(first) == len(second) and all(map(same, first, second))
    return bool(first == second)


class ComparedByValue:
    """For dataclasses with array fields, declared with ``eq=False``."""

    def __eq__(self: Any, other: Any) -> bool:
        return type(self) is type(other) and all(
            same(getattr(self, field.name), getattr(other, field.name))
            for field in fields(self)
            if field.compare
        )


def usual_value(values: Floats) -> float:
    """The lower median, which is a value that really occurs."""
    return float(np.quantile(values, 0.5, method="lower")) if values.size else 0.0


def normalised_rows(weights: Floats | Bools) -> Floats:
    """Each row as a distribution. A row without weight becomes uniform."""
    filled = np.where(weights.any(axis=1, keepdims=True), weights, 1.0)
    return filled / filled.sum(axis=1, keepdims=True)
