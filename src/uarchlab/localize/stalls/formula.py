"""A signal of a description, tied to one dataset's counters and parameters."""

from collections.abc import Mapping, Sequence

import numpy as np

from uarchlab.localize.stalls.description import Signal, matching, split_factor
from uarchlab.localize.stalls.parameters import Parameter
from uarchlab.localize.stalls.rates import Rates
from uarchlab.localize.stalls.regression import Problem
from uarchlab.support.stored import Stored

# Events per instruction that are as good as none, on the ratio scale: one per kilo-instruction, the unit of miss rates.
_NEGLIGIBLE = 1e-3
# A sum is an identity that holds in every workload, so its slopes are pooled far more than a ratio's. Set by hand.
_POOLING = {"sum": 1.0, "ratio": 0.03, "bound": 0}


class Term(Stored):
    counters: list[int]
    parameter: Parameter | None = None
    power: int = 1
    less: int = 0
    # What the count is multiplied by in a bound, beside `factor`.
    weight: float = 1

    def factor(self, rates: Rates) -> np.ndarray | int:
        """By design, and about 1 for a usual one."""
        if not self.parameter:
            return 1
        size = np.exp(self.parameter.encode(rates.parameters)) - self.less / (self.parameter.usual or 1)
        return np.maximum(size, 1e-3) ** self.power

    def loosest(self) -> "Term":
        if not self.parameter:
            return self
        sizes = np.maximum([self.parameter.lowest - self.less, self.parameter.highest - self.less], 1e-3)
        return Term(counters=self.counters, weight=(sizes**self.power).max())


class Formula(Stored):
    signal: Signal
    counters: list[int]
    causes: list[Term]
    parameters: list[Parameter]

    @classmethod
    def of(cls, signal: Signal, counters: Sequence[str], known: Mapping[str, Parameter]) -> "Formula":
        """Counters and parameters that the data lacks are left out."""
        causes, unsized = [], False
        for text in signal.given:
            count, name, power, less = split_factor(text)
            cause = Term(counters=matching(count, counters))
            if (parameter := known.get(name or "")) and not parameter.choices:
                weight = (parameter.usual or 1) ** power
                cause = Term(counters=cause.counters, parameter=parameter, power=power, less=less, weight=weight)
            elif name:
                unsized = True
            if cause.counters and cause not in causes:
                causes.append(cause)
        parameters = [known[name.lower()] for name in signal.parameters if name.lower() in known]
        if signal.scale == "bound":
            causes, parameters = [] if unsized else causes, []
        return cls(signal=signal, counters=matching(signal.count, counters), causes=causes, parameters=parameters)

    def without_parameters(self) -> "Formula":
        """For designs that declare none. A bound is then the loosest that any training design has."""
        causes = [cause.loosest() for cause in self.causes]
        if self.signal.scale != "bound":
            causes = [Term(counters=list(each)) for each in dict.fromkeys(tuple(cause.counters) for cause in causes)]
        return self.model_copy(update={"causes": causes, "parameters": []})

    @property
    def bound(self) -> np.ndarray:
        """The coefficients that add the causes up as they are written; NaN where the data lacks a part of them."""
        return np.array([0 if self.causes else np.nan, *(cause.weight for cause in self.causes)])

    @property
    def is_ratio(self) -> bool:
        return self.signal.scale == "ratio"

    def wrong_side(self, errors: np.ndarray) -> np.ndarray:
        """Errors as excesses. To stay under a bound is no error."""
        errors = errors if self.signal.too == "high" else -errors
        return np.maximum(errors, 0) if self.signal.scale == "bound" else errors

    @property
    def declared(self) -> list[Parameter]:
        return [*self.parameters, *(cause.parameter for cause in self.causes if cause.parameter)]

    def problem(self, rates: Rates) -> Problem:
        target = self.to_scale(rates.values[..., self.counters].sum(2))
        columns = [np.ones_like(target)]
        for cause in self.causes:
            columns.append(self.to_scale(rates.values[..., cause.counters].sum(2) * cause.factor(rates)))
        for parameter in self.parameters:
            columns += [column[:, None] * columns[0] for column in parameter.encode(rates.parameters).T]
        return Problem(target, np.stack(columns, 2), len(self.causes), _POOLING[self.signal.scale])

    def proportions(self, rates: Rates) -> np.ndarray:
        """Designs x columns: the logarithm of the first size, alone and over each of the other sizes."""
        sizes = [parameter.encode(rates.parameters) for parameter in self.parameters if not parameter.choices]
        columns = sizes[:1] + [sizes[0] - other for other in sizes[1:]]
        return np.hstack([np.empty((len(rates.values), 0)), *columns])

    def to_scale(self, rate: np.ndarray) -> np.ndarray:
        return np.log(rate + _NEGLIGIBLE) if self.is_ratio else rate

    def observed_and_expected(self, values: np.ndarray, excess: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The count per instruction, and what it would be without the excess."""
        observed = values[..., self.counters].sum(-1)
        scaled = self.to_scale(observed) - (excess if self.signal.too == "high" else -excess)
        return observed, np.maximum(np.exp(scaled) - _NEGLIGIBLE if self.is_ratio else scaled, 0)
