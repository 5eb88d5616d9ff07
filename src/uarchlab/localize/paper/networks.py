"""One-vs-all 1D-CNNs. Keras trains them; answering needs only NumPy, so it never waits for TensorFlow."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from pydantic import Field, PositiveInt

from uarchlab.support.settings import Settings
from uarchlab.support.stored import Array, Stored

_DESIGNS_AT_ONCE = 256


class NetworkSettings(Settings):
    """The default layers are the paper's (section V-A); it does not give the rest."""

    filters: list[PositiveInt] = Field([100, 100], description="of each convolution")
    dense: list[PositiveInt] = Field([300, 100, 50], description="the neurons of each dense layer")
    kernel: int = Field(3, ge=1, description="the time steps that a filter spans")
    epochs: int = Field(30, ge=1)
    batch: int = Field(32, ge=1)
    learning_rate: float = Field(0.002, gt=0)
    smoothing: float = Field(0.0, ge=0, lt=1, description="moves the targets this share of the way to one half")
    channel_dropout: float = Field(0.1, ge=0, lt=1, description="the share of channels hidden at each training step")


def layer_shapes(settings: NetworkSettings, steps: int, channels: int) -> list[tuple[int, int]]:
    """Each layer's (inputs, outputs). Convolutions are unpadded, and no wider than the trace they see."""
    shapes = []
    for filters in settings.filters:
        kernel = min(settings.kernel, steps)
        shapes.append((kernel * channels, filters))
        steps, channels = steps - kernel + 1, filters
    widths = [steps * channels, *settings.dense, 1]
    return shapes + list(pairwise(widths))


def logits(ops: Any, weights: Sequence[Any], traces: Any, convolutions: int) -> Any:
    """Run several networks on the same traces (designs, steps, channels); gives (networks, designs).

    `ops` is NumPy or `keras.ops`. `weights` alternates kernels (networks, inputs, outputs) and biases
    (networks, 1, outputs), so that a layer of all the networks is one batched matrix product.
    """
    designs = traces.shape[0]
    hidden = ops.expand_dims(traces, 0)
    for layer, (kernel, bias) in enumerate(zip(weights[::2], weights[1::2], strict=True)):
        inputs, outputs = kernel.shape[1:]
        if layer < convolutions:
            span = inputs // hidden.shape[-1]
            steps = hidden.shape[2] - span + 1
            hidden = ops.concatenate([hidden[:, :, shift : shift + steps] for shift in range(span)], -1)
        hidden = ops.matmul(ops.reshape(hidden, (hidden.shape[0], -1, inputs)), kernel) + bias
        hidden = ops.reshape(hidden, (kernel.shape[0], designs, -1, outputs))
        if 2 * layer + 2 < len(weights):
            hidden = ops.maximum(hidden, 0)
    return hidden[:, :, 0, 0]


class Networks(Stored):
    """Trained networks that read the same traces, and how those are standardised."""

    weights: list[Array]
    convolutions: int
    centre: Array
    scale: Array

    def predict(self, traces: np.ndarray) -> np.ndarray:
        """Confidence, as (designs, networks)."""
        # Worked in double precision and then rounded, so that the size of the batch leaves no mark.
        weights = [array.astype(np.float64) for array in self.weights]
        inputs = standardise(traces, self.centre, self.scale)
        parts = np.array_split(inputs, -(-len(inputs) // _DESIGNS_AT_ONCE))
        values = np.hstack([logits(np, weights, part, self.convolutions) for part in parts])
        return np.exp(-np.logaddexp(0, -values.T)).astype(np.float32)


def standardise(traces: np.ndarray, centre: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """What was not measured takes the centre's value. `arcsinh` tames outliers and keeps their order."""
    return np.arcsinh(np.nan_to_num((traces - centre) / scale))
