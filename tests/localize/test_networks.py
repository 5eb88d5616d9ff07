import numpy as np
import pandas as pd
import pytest

from uarchlab.localize.paper.cbc_cnn import stretches
from uarchlab.localize.paper.network_training import keras, train_networks
from uarchlab.localize.paper.networks import NetworkSettings, layer_shapes, standardise
from uarchlab.support.errors import InputError

SETTINGS = NetworkSettings(filters=[4, 3], dense=[5], epochs=60, batch=16, learning_rate=0.02)
TRACES = np.random.default_rng(0).normal(size=(48, 6, 3))
POSITIVE = TRACES.mean(axis=1) > 0
NAMES = ["a", "b", "c"]


@pytest.fixture(scope="module")
def together():
    return train_networks(TRACES, POSITIVE, NAMES, SETTINGS, seed=1)


def test_the_default_layers_are_the_papers():
    shapes = layer_shapes(NetworkSettings(), steps=8, channels=7)
    assert shapes == [(21, 100), (300, 100), (400, 300), (300, 100), (100, 50), (50, 1)]


def test_each_network_learns_its_own_target(together):
    assert (((together.predict(TRACES) > 0.5) == POSITIVE).mean(axis=0) > 0.8).all()


def test_one_networks_labels_do_not_reach_the_others(together):
    changed = train_networks(TRACES, POSITIVE ^ np.array([False, False, True]), NAMES, SETTINGS, seed=1)
    for ours, theirs in zip(together.weights, changed.weights, strict=True):
        assert np.array_equal(ours[:2], theirs[:2])
        assert not np.array_equal(ours[2], theirs[2])


def test_a_network_trained_alone_ends_as_it_does_in_a_batch(together):
    alone = train_networks(TRACES, POSITIVE[:, 1:2], ["b"], SETTINGS, seed=1)
    assert alone.predict(TRACES)[:, 0] == pytest.approx(together.predict(TRACES)[:, 1], abs=1e-3)


def test_each_is_the_network_that_keras_layers_make(together):
    layers = keras.layers
    plain = keras.Sequential(
        [
            keras.Input((6, 3)),
            layers.Conv1D(4, 3, activation="relu"),
            layers.Conv1D(3, 3, activation="relu"),
            layers.Flatten(),
            layers.Dense(5, activation="relu"),
            layers.Dense(1, activation="sigmoid"),
        ]
    )
    pairs = zip(together.weights, plain.weights, strict=True)
    plain.set_weights([stack[2].reshape(variable.shape) for stack, variable in pairs])
    expected = np.asarray(plain(standardise(TRACES, together.centre, together.scale)))[:, 0]
    assert together.predict(TRACES)[:, 2] == pytest.approx(expected, abs=1e-5)


def test_stretches_hold_equal_instructions_and_skip_what_was_not_measured():
    windows = pd.DataFrame(
        {"design": "d", "workload": "w", "instructions": [100, 300], "a": [50, 30], "b": [np.nan, 60], "c": np.nan}
    )
    expected = [[[(50 + 10) / 200, 0.2, np.nan], [0.1, 0.2, np.nan]]]
    np.testing.assert_allclose(stretches(windows, ["a", "b", "c"], steps=2), expected)


def test_networks_that_diverge_are_refused():
    with pytest.raises(InputError, match="diverged"):
        train_networks(TRACES, POSITIVE, NAMES, SETTINGS.model_copy(update={"learning_rate": 1e30}), seed=1)
