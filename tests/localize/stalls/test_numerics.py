"""The fast numerical routines beside plain ones."""

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from uarchlab.localize.stalls.signatures import SignatureFit
from uarchlab.localize.stalls.statistics import quantile


def test_leaving_designs_out_of_the_signatures_equals_fitting_without_them():
    random = np.random.default_rng(0)
    features, types, used = random.normal(size=(30, 3, 4)), random.random((30, 2)), np.arange(30) % 3 > 0
    table = ((features - features.mean(0)) / (features.std(0) + 1e-3)).reshape(30, -1)
    gram = table @ table.T / (table**2).sum(1).mean() + 1
    plain = gram[~used][:, used] @ np.linalg.solve(gram[used][:, used] + 0.2 * np.eye(20), types[used])
    np.testing.assert_allclose(SignatureFit(features, types).match_after_fitting(used, ~used), plain, atol=1e-7)


@given(arrays(float, st.tuples(st.integers(1, 6), st.just(3)), elements=st.sampled_from([np.nan, -2, 0, 1, 7.5])))
def test_quantiles_agree_with_pandas(values):
    np.testing.assert_allclose(quantile(values, 0.8), pd.DataFrame(values).quantile(0.8), atol=1e-12)
