"""A design space as independent structures, such as two caches and a branch table, each with a few shapes."""

from dataclasses import dataclass, replace
from functools import reduce
from itertools import accumulate, pairwise
from typing import Self

import numpy as np
import pandas as pd
from scipy.linalg import block_diag

from uarchlab.codesign.gaussian_process import matern_kernel
from uarchlab.codesign.predictors.features import encode_parameters
from uarchlab.support.errors import InputError

MOST_SHAPES = 1024
_LENGTH_SCALE = 0.8


@dataclass(frozen=True)
class AdditivePrior:
    """A function of the design is modelled as a sum of one *effect* for each structure's shape.

    `shapes` has a row for each structure and a column for each design, and indexes the vector of effects.
    `covariance` is that vector's prior, and `root` its Cholesky factor. `ends` divides it among the structures.
    """

    shapes: np.ndarray
    covariance: np.ndarray
    root: np.ndarray
    ends: list[int]

    @classmethod
    def of(cls, parameters: pd.DataFrame) -> Self:
        """Columns with the same word before their first `_` are one structure."""
        features = encode_parameters(parameters)
        features = ((features - features.mean()) / features.std(ddof=0)).loc[:, features.nunique() > 1].fillna(0.0)
        prefixes = [name.split("_")[0] for name in features]
        groups = [features.loc[:, [other == prefix for other in prefixes]] for prefix in dict.fromkeys(prefixes)]
        if len(features) <= MOST_SHAPES:  # few enough designs to give each an effect of its own, for interactions
            groups.append(features.assign(constant=0.0))
        if not groups:
            raise InputError("the designs have no parameter that tells them apart")
        parts = [part for group in groups for part in _shapes(group)]
        ends = list(accumulate(len(shapes) for _, shapes in parts))
        blocks = [matern_kernel(shapes, shapes, _LENGTH_SCALE) + 1e-4 * np.eye(len(shapes)) for _, shapes in parts]
        covariance = block_diag(*blocks)
        numbers = np.array([start + codes for start, (codes, _) in zip([0, *ends], parts, strict=False)])
        return cls(numbers, covariance, np.linalg.cholesky(covariance), ends)

    def only(self, designs: np.ndarray) -> Self:
        return replace(self, shapes=self.shapes[:, designs])

    def total(self, effects: np.ndarray, designs: np.ndarray | slice | int = slice(None)) -> np.ndarray:
        """The sum of each design's effects, which lie along the last axis."""
        return reduce(np.add, (effects.take(shapes[designs], axis=-1) for shapes in self.shapes))

    def lowest(self, effects: np.ndarray) -> int:
        """The design with the lowest total. If one has the best shape of every structure, no others need adding up."""
        best = [start + effects[start:end].argmin() for start, end in pairwise([0, *self.ends])]
        designs = np.flatnonzero(self.shapes[0] == best[0])
        designs = designs[np.equal(self.shapes[:, designs].T, best).all(axis=1)]
        return int(designs[0] if len(designs) else self.total(effects).argmin())

    def variance(self, covariance: np.ndarray) -> np.ndarray:
        """Of every design's total, if the effects have this covariance."""
        return reduce(np.add, (covariance[first, second] for first in self.shapes for second in self.shapes))


def _shapes(group: pd.DataFrame) -> list[tuple[np.ndarray, np.ndarray]]:
    """Each design's shape and the shapes' features. A structure with too many is taken parameter by parameter."""
    shapes = group.groupby(list(group))
    if shapes.ngroups <= MOST_SHAPES:
        return [(shapes.ngroup().to_numpy(), shapes.size().index.to_frame().to_numpy())]
    return [part for name in group for part in _shapes(group[[name]].round(1))]
