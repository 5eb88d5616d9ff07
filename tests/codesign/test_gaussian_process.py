from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import Matern

from uarchlab.codesign.gaussian_process import GaussianProcess, matern_kernel
from uarchlab.codesign.search.structures import AdditivePrior

NOISE = 0.1


def reference(points, targets):
    return GaussianProcessRegressor(Matern(1.5 * np.sqrt(2), nu=1.5), alpha=NOISE, optimizer=None).fit(points, targets)


def test_the_posterior_is_scikit_learns():
    points, new, targets = np.split(np.random.default_rng(0).standard_normal((24, 2)), 3)
    process = GaussianProcess(matern_kernel(points, points) + NOISE * np.eye(len(points)), targets[:, :1])
    mean, covariance = reference(points, targets[:, 0]).predict(new, return_cov=True)
    cross = matern_kernel(new, points)
    assert process.mean(cross).ravel() == pytest.approx(mean)
    assert process.covariance(cross, matern_kernel(new, new)) == pytest.approx(covariance)
    assert process.variance(cross, 1.0) == pytest.approx(covariance.diagonal())

    (mean,), (deviation,) = reference(points[1:], targets[1:, 0]).predict(points[:1], return_std=True)
    residuals, variances = process.leave_one_out()
    assert (residuals[0, 0], variances[0]) == pytest.approx((targets[0, 0] - mean, deviation**2 + NOISE))


@pytest.mark.parametrize("kept", [1100, 300])
def test_the_lowest_design_is_that_of_adding_up_all(kept):
    random = np.random.default_rng(0)
    grid = pd.DataFrame(product(range(11), range(10), range(10)), columns=["icache", "dcache", "btb"])
    prior = AdditivePrior.of(grid).only(random.permutation(len(grid))[:kept])
    for effects in random.standard_normal((20, len(prior.root))):
        assert prior.lowest(effects) == prior.total(effects).argmin()
