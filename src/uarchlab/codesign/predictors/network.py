"""The network of Vaswani et al. (section 6.4): predict every setting on an architecture, and take the best."""

import warnings
from typing import Self

import numpy as np

from uarchlab.codesign.metrics import BASELINE
from uarchlab.codesign.predictors.base import ProgramPredictor, Training, conformal_margin
from uarchlab.codesign.predictors.features import Features
from uarchlab.codesign.tables.program_runs import ProgramRuns
from uarchlab.support.errors import InputError
from uarchlab.support.settings import Settings
from uarchlab.support.stored import Array

_HIDDEN_UNITS = 16
_ITERATIONS = 80
_WEIGHT_DECAY = 0.3
_HELD_OUT_EVERY = 3


class _Layers(Settings):
    """A table names its settings and not their flags, so each setting is an input of its own."""

    from_parameters: Array
    from_setting: Array
    output: Array
    bias: float

    @classmethod
    def fit(cls, parameters: np.ndarray, values: np.ndarray, seed: int) -> Self:
        from scipy import sparse
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPRegressor

        rows, settings = np.nonzero(~np.isnan(values))
        targets = values[rows, settings]
        centre, spread = targets.mean(), targets.std() or 1.0
        network = MLPRegressor(
            hidden_layer_sizes=[_HIDDEN_UNITS],
            activation="tanh",
            solver="lbfgs",
            alpha=_WEIGHT_DECAY,
            max_iter=_ITERATIONS,
            random_state=seed,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            chosen = sparse.eye_array(values.shape[1], format="csr")[settings]
            inputs = sparse.hstack([sparse.csr_array(parameters[rows]), chosen], format="csr")
            network.fit(inputs, (targets - centre) / spread)
        (hidden, output), (hidden_bias, output_bias) = network.coefs_, network.intercepts_
        from_parameters, from_setting = np.split(hidden, [parameters.shape[1]])
        return cls(
            from_parameters=from_parameters,
            from_setting=from_setting[np.unique(settings)] + hidden_bias,
            output=spread * output.ravel(),
            bias=spread * output_bias.item() + centre,
        )

    def best(self, parameters: np.ndarray) -> np.ndarray:
        hidden = parameters @ self.from_parameters
        return np.min([np.tanh(hidden + setting) @ self.output for setting in self.from_setting], axis=0) + self.bias


class Network(ProgramPredictor):
    """It learns the log of the metric itself from the parameters, and reads no counters."""

    features: Features
    layers: _Layers
    metric: str
    margin: float

    @classmethod
    def fit(cls, training: Training, seed: int) -> Self:
        runs = training.runs
        features = Features.fit(runs, "parameters")
        if not features.names:
            raise InputError(f"{runs}: the network needs the parameters; give a folder with an architectures table")
        parameters = features.of(runs)[training.tuned]
        values = np.log(runs.values(training.metric).to_numpy()[training.tuned])
        aside = np.arange(len(values)) % _HELD_OUT_EVERY == 0
        trial = _Layers.fit(parameters[~aside], values[~aside], seed)
        margin = conformal_margin(trial.best(parameters[aside]) - np.nanmin(values[aside], axis=1))
        layers = _Layers.fit(parameters, values, seed)
        return cls(features=features, layers=layers, metric=training.metric, margin=margin)

    def gain(self, runs: ProgramRuns) -> tuple[np.ndarray, float]:
        baseline = runs.values(self.metric)[BASELINE].to_numpy()
        return self.layers.best(self.features.of(runs)) - np.log(baseline), self.margin
