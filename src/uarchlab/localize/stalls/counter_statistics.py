"""What the training designs' counters look like: to tell whether a run is like them."""

import numpy as np

from uarchlab.localize.stalls.cases import Cases
from uarchlab.localize.stalls.rates import Rates
from uarchlab.localize.stalls.statistics import mean, quantile, spread
from uarchlab.support.stored import Array, Stored
from uarchlab.traces.dataset import TOTALS

# Events per instruction. A trace of 100,000 instructions then has a thousand, and an event more or less is 0.1%.
COMMON = 0.01
# A counter is fixed by the program if it is common, and no architecture or bug moves it by more than this:
# three such events at the trace's ends.
_FIXED_WITHIN = 0.003
# A rate is an outlier this far outside the training range. Set by hand, with the share of them that is unfamiliar.
_OUTLIER_FACTOR = 1.5


class CounterStatistics(Stored):
    """`lengths` has each workload's instructions, where the designs agree on them; the rest are workloads x
    counters. `floor` is the rate below which differences mean nothing."""

    lengths: Array
    healthy: Array
    floor: Array
    lowest: Array
    highest: Array
    fixed: Array

    @classmethod
    def fit(cls, rates: Rates, is_healthy: np.ndarray) -> "CounterStatistics":
        values = rates.values
        usual, lowest, highest = mean(values, 0), np.fmin.reduce(values, 0), np.fmax.reduce(values, 0)
        fixed = (usual > COMMON) & (highest - lowest < _FIXED_WITHIN * usual)
        fixed[:, : len(TOTALS)] = False
        healthy = mean(values[is_healthy], 0) if is_healthy.any() else usual
        lengths = quantile(rates.lengths, 0.5)
        lengths[spread(rates.lengths / lengths - 1) > _FIXED_WITHIN] = np.nan
        floor = 0.01 * usual + 1e-5
        return cls(lengths=lengths, healthy=healthy, floor=floor, lowest=lowest, highest=highest, fixed=fixed)

    def logarithms(self, values: np.ndarray) -> np.ndarray:
        return np.log(values + self.floor)

    def outlier_share(self, rates: Rates) -> np.ndarray:
        """By design, the share of the counts that differ between training designs and lie well outside their range."""
        values = rates.values + self.floor
        low, high = (self.lowest + self.floor) / _OUTLIER_FACTOR, (self.highest + self.floor) * _OUTLIER_FACTOR
        counted = ~np.isnan(values) & ~self.fixed & (self.highest > 0)
        return mean(np.where(counted, (values < low) | (values > high), np.nan), (1, 2))

    def features(self, cases: Cases) -> np.ndarray:
        """What the signatures see: each rate, or its change beyond the noise for each lost cycle."""
        features = self.logarithms(cases.rates.values)
        if cases.references is None:
            return features
        change = features - self.logarithms(cases.references.values)
        change -= change.clip(-2 * cases.seen_noise[..., None], 2 * cases.seen_noise[..., None])
        return np.arcsinh(change / cases.change[:, None, None])
