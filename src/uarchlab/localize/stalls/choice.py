"""A conditional logit: one set of weights scores every alternative from that alternative's own features."""

import numpy as np

# The inverse of the prior's variance.
_PULL = 0.25


def probabilities(features: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """`features` is cases x alternatives x features."""
    logits = features @ weights
    shares = np.exp(logits - logits.max(1, keepdims=True))
    return shares / shares.sum(1, keepdims=True)


def fit_weights(features: np.ndarray, chosen: np.ndarray, importance: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """The most probable weights near `prior`. None is negative: more evidence never clears a suspect."""
    from scipy.optimize import minimize

    rows = np.arange(len(features))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        shares = probabilities(features, weights)
        surplus = np.einsum("ca,caf->cf", shares, features) - features[rows, chosen]
        misfit = -importance @ np.log(shares[rows, chosen] + 1e-300)
        return misfit + _PULL * ((weights - prior) ** 2).sum() / 2, importance @ surplus + _PULL * (weights - prior)

    return minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=[(0, None)] * len(prior)).x
