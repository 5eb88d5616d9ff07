"""McFadden's conditional logit: one set of weights scores every alternative from that alternative's own features."""

from typing import Self

import numpy as np

from uarchlab.support.stored import Array, Stored


class ConditionalLogit(Stored):
    """Throughout, `features` is cases x alternatives x features."""

    weights: Array

    @classmethod
    def fit(
        cls,
        features: np.ndarray,
        right: np.ndarray,
        prior: np.ndarray,
        prior_sigma: float,
        sample_weight: np.ndarray | None = None,
    ) -> Self:
        """The maximum a posteriori weights under a normal prior. None is negative: more evidence for an alternative
        never counts against it.

        `right` (cases x alternatives) marks one or more in each case; the likelihood is that of choosing any of them.
        """
        from scipy.optimize import minimize
        from scipy.special import logsumexp, softmax

        case_weights = np.ones(len(features)) if sample_weight is None else sample_weight

        def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
            logits = features @ weights
            right_logits = np.where(right, logits, -np.inf)
            misfit = logsumexp(logits, 1) - logsumexp(right_logits, 1)
            slopes = np.einsum("ca,caf->cf", softmax(logits, 1) - softmax(right_logits, 1), features)
            pull = (weights - prior) / prior_sigma**2
            return case_weights @ misfit + pull @ (weights - prior) / 2, case_weights @ slopes + pull

        bounds = [(0, None)] * len(prior)
        return cls(weights=minimize(loss_and_gradient, prior, jac=True, method="L-BFGS-B", bounds=bounds).x)

    def logits(self, features: np.ndarray) -> np.ndarray:
        return features @ self.weights

    def probabilities(self, features: np.ndarray) -> np.ndarray:
        """Cases x alternatives. Written out, since answering does not wait for SciPy's import."""
        logits = self.logits(features)
        odds = np.exp(logits - logits.max(1, keepdims=True))
        return odds / odds.sum(1, keepdims=True)
