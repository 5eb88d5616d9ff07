"""Train independent networks together: one Keras model and one optimiser step serve them all."""

import os
import threading
import zlib
from collections.abc import Sequence

import numpy as np
import pandas as pd

from uarchlab.localize.paper.networks import Networks, NetworkSettings, layer_shapes, logits, standardise
from uarchlab.support.errors import InputError

os.environ["KERAS_BACKEND"] = "tensorflow"
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")

import keras
import tensorflow as tf

tf.get_logger().setLevel("ERROR")
_this_thread = threading.local()


def train_networks(
    traces: np.ndarray, positive: np.ndarray, names: Sequence[str], settings: NetworkSettings, seed: int
) -> Networks:
    """A network for each column of `positive` (designs, networks), on `traces` (designs, steps, channels).

    Each starts from weights that its name and the seed decide, its loss reaches only its own weights, and
    Adam treats each weight alone. So it ends the same whichever others are trained with it.
    """
    centre, scale = fit_scaling(traces)
    inputs = standardise(traces, centre, scale)
    start = initial_weights(layer_shapes(settings, *traces.shape[1:]), names, seed)
    random = np.random.default_rng(seed)
    batch = min(settings.batch, len(inputs))
    order = np.concatenate([random.permutation(len(inputs)) for _ in range(settings.epochs)])
    batches = order[: len(order) // batch * batch].reshape(-1, batch)

    # Compiling takes seconds, so a thread keeps its graph for the next networks of the same shape.
    key = ([array.shape for array in start], settings)
    if getattr(_this_thread, "key", None) != key:
        _this_thread.key, _this_thread.model = key, BatchedNetworks(*key)
    targets = positive * (1 - settings.smoothing) + settings.smoothing / 2
    weights = _this_thread.model.train_from(start, inputs, targets, batches, seed)
    if not all(np.isfinite(array).all() for array in weights):
        raise InputError(f"the networks diverged; try a learning_rate below {settings.learning_rate:g}")
    return Networks(weights=weights, convolutions=len(settings.filters), centre=centre, scale=scale)


def fit_scaling(traces: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The median at each step and channel, and each channel's mean distance from it; infinite if it has none."""
    designs = pd.DataFrame(traces.reshape(len(traces), -1))
    centre = designs.median().to_numpy().reshape(traces.shape[1:])
    scale = pd.DataFrame(np.abs(traces - centre).reshape(-1, traces.shape[2])).mean().to_numpy()
    return centre, np.where(scale > 1e-12, scale, np.inf)


def initial_weights(shapes: Sequence[tuple[int, int]], names: Sequence[str], seed: int) -> list[np.ndarray]:
    """Glorot-uniform kernels and zero biases, as in Keras's own layers."""
    streams = [np.random.default_rng([seed, zlib.crc32(name.encode())]) for name in names]
    weights = []
    for shape in shapes:
        limit = np.sqrt(6 / sum(shape))
        weights.append(np.array([stream.uniform(-limit, limit, shape) for stream in streams], dtype=np.float32))
        weights.append(np.zeros((len(names), 1, shape[1]), dtype=np.float32))
    return weights


class BatchedNetworks(keras.Model):
    """Its output is (networks, designs). The whole of training is one graph, with no Python between steps."""

    def __init__(self, shapes: list[tuple[int, ...]], settings: NetworkSettings) -> None:
        super().__init__()
        self.settings = settings
        self.stacks = [self.add_weight(shape=shape, initializer="zeros") for shape in shapes]
        self.optimizer = keras.optimizers.Adam(settings.learning_rate)
        self.optimizer.build(self.stacks)
        self.built = True

    def call(self, traces: tf.Tensor) -> tf.Tensor:
        return logits(keras.ops, self.stacks, traces, len(self.settings.filters))

    def train_from(
        self, start: list[np.ndarray], inputs: np.ndarray, positive: np.ndarray, batches: np.ndarray, seed: int
    ) -> list[np.ndarray]:
        self.set_weights(start)
        self.optimizer.set_weights([np.zeros(variable.shape) for variable in self.optimizer.variables])
        self._run(tf.constant(inputs, tf.float32), tf.constant(positive, tf.float32), tf.constant(batches), seed)
        return self.get_weights()

    @tf.function
    def _run(self, inputs: tf.Tensor, positive: tf.Tensor, batches: tf.Tensor, seed: int) -> None:
        for step in tf.range(len(batches)):
            remaining = 1 - tf.cast(step, tf.float32) / len(batches)
            self.optimizer.learning_rate = self.settings.learning_rate * remaining
            self._step(tf.gather(inputs, batches[step]), tf.gather(positive, batches[step]), tf.stack([seed, step]))

    @tf.function(jit_compile=True)
    def _step(self, traces: tf.Tensor, positive: tf.Tensor, seed: tf.Tensor) -> None:
        if self.settings.channel_dropout:
            draws = tf.random.stateless_uniform((traces.shape[0], 1, traces.shape[2]), seed)
            traces = tf.where(draws < self.settings.channel_dropout, 0.0, traces)
        with tf.GradientTape() as tape:
            losses = keras.ops.binary_crossentropy(tf.transpose(positive), self(traces), from_logits=True)
            loss = keras.ops.sum(keras.ops.mean(losses, axis=1))
        self.optimizer.apply(tape.gradient(loss, self.stacks), self.stacks)
