import numpy as np
from scipy.special import softmax

from uarchlab.localize.conditional_logit import ConditionalLogit


def test_the_weights_behind_the_choices_are_recovered_and_none_is_negative():
    random = np.random.default_rng(0)
    features = random.normal(size=(4000, 4, 3))
    right = random.multinomial(1, softmax(features @ [2.0, 0.5, -1.0], 1)).astype(bool)
    features[..., 2] *= 0.01
    flipped = ConditionalLogit.fit(features, right, np.ones(3), prior_sigma=10)
    assert flipped.weights[2] == 0

    right = random.multinomial(1, softmax(features[..., :2] @ [2.0, 0.5], 1)).astype(bool)
    fitted = ConditionalLogit.fit(features[..., :2], right, np.ones(2), prior_sigma=10)
    np.testing.assert_allclose(fitted.weights, [2.0, 0.5], atol=0.1)
    np.testing.assert_allclose(fitted.probabilities(features[..., :2]), softmax(features[..., :2] @ fitted.weights, 1))


def test_cases_in_which_every_alternative_is_right_teach_nothing():
    features = np.random.default_rng(0).normal(size=(50, 3, 2))
    fitted = ConditionalLogit.fit(features, np.ones((50, 3), dtype=bool), np.array([1.0, 3.0]), prior_sigma=2)
    np.testing.assert_allclose(fitted.weights, [1.0, 3.0])
