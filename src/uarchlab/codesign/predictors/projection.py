"""The counters of the baseline run, reduced to two principal components (section 5.2)."""

from typing import Self

import numpy as np

from uarchlab.codesign.predictors.features import Features
from uarchlab.codesign.tables.program_runs import ProgramRuns
from uarchlab.support.settings import Settings
from uarchlab.support.stored import Array

_COMPONENTS = 2


class Projection(Settings):
    features: Features
    axes: Array

    @classmethod
    def fit(cls, runs: ProgramRuns) -> Self:
        features = Features.fit(runs, "table_iii")
        return cls(features=features, axes=np.linalg.svd(features.of(runs), full_matrices=False).Vh[:_COMPONENTS].T)

    def of(self, runs: ProgramRuns) -> np.ndarray:
        return self.features.of(runs) @ self.axes
